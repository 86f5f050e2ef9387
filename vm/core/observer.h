// Hears what the reference tier does, step by step. The other tiers have no such calls, so a
// machine runs on that one whatever is to be observed.
#pragma once

#include <cstdint>

#include "ccscript/diagnostic.h"
#include "vm/core/environment.h"

namespace ccs {

enum class Attention {
  Everything,
  SomeLines,  // The observer hears of no call and no allocation, and says which lines it needs.
};

class Observer {
 public:
  // Each entry has its leaving, also after an error. A task leaves its functions when it is
  // suspended, and enters them again when it is resumed.
  virtual void enter(const Function& function, bool is_resumed) = 0;
  virtual void enter(const Native& native) = 0;
  virtual void leave() noexcept = 0;

  // A LINENUM is run.
  virtual void begin_line(const Function& function, std::uint32_t position) = 0;
  // An object is about to be made.
  virtual void allocate(const ManagedType& type, std::uint32_t bytes) = 0;
  // The frames are still there.
  virtual void fail(Diagnostic& error) = 0;
  // The module is about to be removed or replaced.
  virtual void forget(const Module& module) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace ccs
