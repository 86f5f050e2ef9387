// An engine links script modules and runs them. It owns all the memory that they can reach, and
// shares nothing with other engines. One thread at a time may use it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"

namespace ccs {

// How bytecode is executed. All kinds give the same results and the same errors.
enum class EngineKind {
  Interpreter,  // Translates each function when it is first called. The fast one.
  Reference,    // Runs the bytecode as it stands. The definition of what is right.
};

struct EngineOptions {
  EngineKind kind = EngineKind::Interpreter;
  // Loop iterations allowed in one call from the host or from another module, outside
  // `noloopcheck` functions. 0 means no limit; AGS uses 150,000.
  std::uint32_t loop_limit = 0;
  // Gets the text of each Display call, without a newline. If unset, the text is dropped.
  std::function<void(std::string_view)> display{};
  // Gets what the library warns of while a script goes on. If unset, warnings are dropped.
  std::function<void(const Diagnostic&)> warn{};
};

// Names a linked module in the engine that linked it.
enum class ModuleId : std::uint32_t {};

class Engine {
 public:
  explicit Engine(EngineOptions options = {});
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  // Verifies the scripts and links them against each other, the modules linked before and the
  // standard library. Gives their ids in order, or every error, and then nothing has changed.
  Result<std::vector<ModuleId>> link(std::vector<Script> scripts);

  // Whether the module exports a function of this name, given without its "$N".
  bool has_function(ModuleId module, std::string_view name) const;

  // Calls a function that takes no arguments, and gives its result. A script error comes with its
  // place and call stack, and leaves the engine usable.
  Result<std::int32_t> call(ModuleId module, std::string_view name);

  // For people to read: where each module lies, and what each import resolved to.
  std::string link_map() const;

  // Collects garbage, and counts the managed objects that are left.
  std::size_t count_live_objects();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ccs
