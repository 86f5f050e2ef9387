// An engine links script modules and runs them. It owns all the memory that they can reach, and
// shares nothing with other engines. One thread at a time may use it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/library.h"
#include "ccscript/script.h"

namespace ccs {

// How bytecode is executed. All kinds give the same results and the same errors.
enum class EngineKind {
  Interpreter,  // Translates each function when it is first called. The fast one.
  Reference,    // Runs the bytecode as it stands. The definition of what is right.
};

// What the library takes a character to be.
enum class TextMode {
  Utf8,
  Bytes,  // For a game in a Windows code page. Only ASCII letters have case.
};

struct EngineOptions {
  static constexpr std::size_t kLeastMemoryLimit = std::size_t{1} << 20;
  static constexpr std::size_t kGreatestMemoryLimit = std::size_t{1} << 30;

  EngineKind kind = EngineKind::Interpreter;
  TextMode text = TextMode::Utf8;
  // In bytes, for the stack, globals, literals and managed objects together. It is brought into the
  // range above. The system is asked for the addresses at once, and for memory as it gets used.
  std::size_t memory_limit = std::size_t{256} << 20;
  // In bytes, and at most a quarter of the memory limit. A call takes 4, and its arguments and
  // locals.
  std::size_t stack_size = std::size_t{4} << 20;
  // Loop iterations allowed in one call from the host or from another module, outside
  // `noloopcheck` functions. 0 means no limit; AGS uses 150,000.
  std::uint32_t loop_limit = 0;
  // One seed gives the same random numbers on every platform. If unset, it comes from the clock.
  std::optional<std::uint64_t> random_seed{};
  LibraryOptions library{};
  // Gets the text of each Display call, without a newline. If unset, the text is dropped.
  std::function<void(std::string_view)> display{};
  // Gets what the library warns of while a script goes on. If unset, warnings are dropped.
  std::function<void(const Diagnostic&)> warn{};
};

// Names a linked module in the engine that linked it.
enum class ModuleId : std::uint32_t {};

class Engine {
 public:
  // Throws std::bad_alloc if the system has no room for the memory limit.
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

  // Stops the running call with the error "interrupted", or the next one if none is running. Unlike
  // all else, this may be used from any thread, and from a signal handler.
  void interrupt();

  // For people to read: where each module lies, and what each import resolved to.
  std::string link_map() const;

  // For people to read: what the interpreter makes of each function of the module.
  std::string list_translations(ModuleId module) const;

  // Collects garbage, and counts the managed objects that are left.
  std::size_t count_live_objects();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ccs
