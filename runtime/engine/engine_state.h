// All that an Engine owns, and the order in which that ends.
#pragma once

#include <functional>
#include <vector>

#include "ccscript/engine.h"
#include "runtime/binding/context.h"
#include "runtime/engine/extensions.h"
#include "runtime/engine/schedule.h"
#include "runtime/library/library.h"
#include "vm/machine/machine.h"

namespace ccs {

// In detail, as engine.h has to name it, and hosts have classes of this name too.
using detail::EngineState;

class detail::EngineState {
 public:
  static EngineState& of(Engine& engine) { return *engine.state_; }

  explicit EngineState(EngineOptions options);
  EngineState(const EngineState&) = delete;
  EngineState& operator=(const EngineState&) = delete;
  ~EngineState();

  // Collects all garbage first.
  std::vector<HeapUsage> heap_usage();

  Machine machine;
  Environment& env = machine.environment();
  BindingContext context{machine};
  Library library;
  Schedule schedule{machine.tasks()};
  Extensions extensions;

 private:
  void release_everything();

  std::function<void(const std::vector<HeapUsage>&)> report_leaks_;
};

}  // namespace ccs
