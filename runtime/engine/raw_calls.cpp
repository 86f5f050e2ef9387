#include "ccscript/raw_calls.h"

#include <fmt/core.h>

#include <stdexcept>

#include "support/diagnostics.h"
#include "support/ids.h"

namespace ccs::raw {
namespace {

Value value_of(Context& context, Word word, ScriptType type) {
  if (type.kind == ScriptType::Kind::Void) return {};
  return {word, Object(type.is_handle() ? context.control_block(word, nullptr) : nullptr)};
}

Progress<Value> progress_of(Context& context, const detail::RawProgress& raw, ScriptType result) {
  Progress<Value> progress{detail::progress_as<void>(context, raw)};
  if (progress.is_finished()) progress.result = value_of(context, raw.result, result);
  return progress;
}

}  // namespace

Result<Function> Function::find(Engine& engine, ModuleId module, std::string_view name,
                                const Signature& signature, bool is_method) {
  if (signature.is_variadic) throw std::invalid_argument("a script function is never variadic");
  return as_result([&] {
    Function function;
    function.target_ =
        detail::find_function(engine.context(), number_of(module), name, signature, is_method);
    function.result_ = signature.result;
    std::uint64_t bit = 1;
    if (is_method) function.handles_ = std::exchange(bit, 2);
    for (const ScriptType parameter : signature.parameters) {
      if (parameter.is_handle()) function.handles_ |= bit;
      bit <<= 1U;
    }
    function.argument_count_ = signature.parameters.size() + (is_method ? 1 : 0);
    return function;
  });
}

void Function::check_count(std::size_t count) const {
  if (count == argument_count_) return;
  throw std::invalid_argument(
      fmt::format("the call has {} arguments, but its signature has {}", count, argument_count_));
}

Result<Value> Function::operator()(std::span<const Word> arguments) const {
  check_count(arguments.size());
  return as_result([&] {
    const detail::CallScope scope(target_.lifetime.get());
    return value_of(scope.context(), detail::call(scope.context(), target_, arguments), result_);
  });
}

Result<Progress<Value>> Function::start(std::span<const Word> arguments) const {
  check_count(arguments.size());
  return as_result([&] {
    const detail::CallScope scope(target_.lifetime.get());
    Context& context = scope.context();
    return progress_of(context, detail::start(context, target_, arguments, handles_), result_);
  });
}

Result<Progress<Value>> resume(Engine& engine, TaskId task, Word value, ScriptType type,
                               ScriptType result) {
  return as_result([&] {
    Context& context = engine.context();
    const detail::CallScope scope(context);
    check_fits(value, type);
    return progress_of(context, detail::resume(context, task, value, type, result), result);
  });
}

}  // namespace ccs::raw
