// Calls script functions whose signatures are known only at run time. raw.h has the values and
// types, and Engine::find_function is the typed form.
#pragma once

#include <span>
#include <string_view>

#include "ccscript/engine.h"

namespace ccs::raw {

// What a call returns.
struct Value {
  Word word = 0;
  Object object{};  // Keeps the result alive, if that is a handle.
};

// As a ScriptFunction, it is cheap to copy, and gives "stale-handle" once its module is gone.
class Function {
 public:
  // As Engine::find_function. With `is_method`, as find_method: the first argument of each call is
  // then the object, which the signature leaves out.
  static Result<Function> find(Engine& engine, ModuleId module, std::string_view name,
                               const Signature& signature, bool is_method = false);

  // The caller keeps the arguments alive. Throws std::invalid_argument unless there is one for each
  // parameter of the signature.
  Result<Value> operator()(std::span<const Word> arguments) const;
  // Calls it as a task: see tasks.h.
  Result<Progress<Value>> start(std::span<const Word> arguments) const;

 private:
  Function() = default;
  void check_count(std::size_t count) const;

  detail::Target target_{};
  ScriptType result_{};
  std::size_t argument_count_ = 0;
  std::uint64_t handles_ = 0;  // Bit k says that argument k is a handle.
};

// As Engine::resume. `type` is that of the value, and `result` that of the task's own function.
// Either may be Void, which suits any task.
Result<Progress<Value>> resume(Engine& engine, TaskId task, Word value, ScriptType type,
                               ScriptType result);

}  // namespace ccs::raw
