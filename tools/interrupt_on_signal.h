// While one of these exists, Ctrl-C interrupts the engine, which then says where the script was. A
// second Ctrl-C ends the process as usual.
#pragma once

#include "ccscript/engine.h"

namespace ccs::tools {

class InterruptOnSignal {
 public:
  explicit InterruptOnSignal(Engine& engine);
  InterruptOnSignal(const InterruptOnSignal&) = delete;
  InterruptOnSignal& operator=(const InterruptOnSignal&) = delete;
  ~InterruptOnSignal();

 private:
  void (*previous_handler_)(int);
};

}  // namespace ccs::tools
