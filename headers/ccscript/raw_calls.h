// Calls script functions whose signatures are known only at run time. raw.h has the values and
// types, and Engine::find_function is the typed form.
#pragma once

#include <span>
#include <string_view>

#include "ccscript/engine.h"

namespace ccs::raw {

// The result of a call. It is 0 for a void function.
struct Value {
  Word word = 0;
  Object object{};  // Keeps the result alive, if that is a handle.
};

// A script function that has been looked up: the untyped form of ScriptFunction. It is cheap to
// copy. Once its module is gone, calls fail with "stale-handle".
class Function {
 public:
  // As Engine::find_function. With `is_method`, as find_method: the first argument of each call is
  // then the object, which the signature leaves out.
  static Result<Function> find(Engine& engine, ModuleId module, std::string_view name,
                               const Signature& signature, bool is_method = false);

  // Calls the function. The caller must keep handle arguments alive, as with Rooted. Throws
  // std::invalid_argument unless there is one argument for each parameter, after a method's object.
  Result<Value> operator()(std::span<const Word> arguments) const;
  // As operator(), but calls the function as a task: see tasks.h.
  Result<Progress<Value>> start(std::span<const Word> arguments) const;

 private:
  Function() = default;
  void check_count(std::size_t count) const;

  detail::Target target_{};
  ScriptType result_{};
  std::size_t argument_count_ = 0;
  std::uint64_t handles_ = 0;  // Bit k says that argument k is a handle.
};

// As Engine::resume. `type` is the type of `value`, and `result` the result type of the task's own
// function. Any task accepts Void for either: `value` then counts as 0, or the result is dropped.
Result<Progress<Value>> resume(Engine& engine, TaskId task, Word value, ScriptType type,
                               ScriptType result);

}  // namespace ccs::raw
