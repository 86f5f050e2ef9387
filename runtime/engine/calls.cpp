// Finds what scripts export, checks it against what the host expects, and calls it.
#include <fmt/core.h>

#include <algorithm>

#include "ccscript/delegate.h"
#include "runtime/binding/context.h"
#include "runtime/binding/faults.h"
#include "support/nearest_name.h"
#include "support/wording.h"

namespace ccs::detail {
namespace {

[[noreturn]] void throw_wrong_type(const BindingContext& context, const Module& module,
                                   std::string_view what, const DeclaredType& declared,
                                   ScriptType used) {
  throw_error(Problem::WrongType,
              fmt::format("{} is of type {}, but the host expects {}", what, declared.name,
                          describe(context.declarations(), used)),
              module.script.name);
}

// Says whether an argument may be too great for its parameter.
bool check_signature(BindingContext& context, const Function& function, std::string_view name,
                     const Signature& signature) {
  const DeclaredFunction& declared = context.modules.declaration_of(function);
  if (!declared.result.suits(context.declarations(), signature.result)) {
    throw_wrong_type(context, *function.module, fmt::format("the result of '{}'", name),
                     declared.result, signature.result);
  }
  bool may_overflow = false;
  for (std::size_t i = 0; i < std::min(declared.parameters.size(), signature.parameters.size());
       ++i) {
    const DeclaredType& parameter = declared.parameters[i];
    const ScriptType used = signature.parameters[i];
    if (!parameter.suits(context.declarations(), used)) {
      throw_wrong_type(context, *function.module, fmt::format("parameter {} of '{}'", i + 1, name),
                       parameter, used);
    }
    may_overflow |= parameter.type && parameter.type->size() < used.size();
  }
  return may_overflow;
}

[[gnu::noinline]] void check_arguments(BindingContext& context, const Target& function,
                                       std::span<const Word> arguments) {
  context.modules.declaration_of(context.env.program.function(FunctionId{function.id}))
      .check_arguments(arguments.subspan(function.is_method ? 1 : 0));
}

// Out of line, so that a call which does not fail needs no frame for the message.
[[noreturn, gnu::noinline]] void refuse_call(const BindingContext& context) {
  if (context.calls.is_in_hook)
    throw_error(Problem::CallInHook, "of the hooks, only on_line can call script");
  throw_error(Problem::CallInDisposal, "a manager cannot call script while it disposes");
}

Context& context_of(const Lifetime* lifetime) {
  if (lifetime == nullptr || lifetime->context == nullptr) refuse_stale_function();
  return *lifetime->context;
}

// A method takes its object on trust.
[[gnu::noinline]] Address checked_object(const BindingContext& context, Address object) {
  const Heap& heap = context.env.heap;
  if (heap.is_unusable(object)) with_faults_as_errors([&] { heap.raise_unusable(object); });
  return object;
}

// Out of line, so that the call of a plain function needs no frame.
[[gnu::noinline]] Word call_with_checks(BindingContext& context, const Target& function,
                                        std::span<const Word> arguments) {
  if (function.id == Target::kCallsDelegate) return context.delegates.call(arguments);
  if (function.has_narrow_parameter) check_arguments(context, function, arguments);
  const Address object = function.is_method ? checked_object(context, arguments[0]) : 0;
  return context.machine.call(FunctionId{function.id},
                              arguments.subspan(function.is_method ? 1 : 0), object);
}

RawProgress start_task(BindingContext& context, const Target& function,
                       std::span<const Word> arguments, std::uint64_t handles) {
  const FunctionId id{function.id};
  if (!function.is_method) return context.machine.start(id, arguments, 0, handles);
  if (function.id == Target::kCallsDelegate) return context.delegates.start(arguments, handles);
  return context.machine.start(id, arguments.subspan(1), checked_object(context, arguments[0]),
                               handles >> 1);
}

[[gnu::noinline]] void announce_task(BindingContext& context, TaskId task, const Target& function,
                                     std::span<const Word> arguments) {
  const bool has_object = function.is_method && !context.env.heap.is_unusable(arguments[0]);
  const Object object(has_object ? context.control_block(arguments[0], nullptr) : nullptr);
  if (function.id == Target::kCallsDelegate) {
    return context.calls.on_task_started(task, module_of_delegate(object),
                                         object_of_delegate(object));
  }
  const Module& module = *context.env.program.function(FunctionId{function.id}).module;
  context.calls.on_task_started(task, ModuleId{module.index}, object);
}

}  // namespace

Target find_function(Context& engine, std::uint32_t module, std::string_view name,
                     const Signature& signature, bool is_method) {
  BindingContext& context = BindingContext::of(engine);
  const Module& owner = context.modules.at(module);
  const auto found = owner.functions.find(name);
  if (found == owner.functions.end()) {
    NearestName nearest(name);
    for (const auto& [other, function] : owner.functions) nearest.consider(other);
    throw_error(Problem::NoSuchFunction,
                fmt::format("the module exports no function '{}'{}", name, nearest.as_question()),
                owner.script.name);
  }
  const auto [id, arity] = found->second;
  if (arity && arity->parameters > signature.parameters.size()) {
    throw_error(Problem::MissingArguments,
                fmt::format("'{}' needs {}, but is called with {}", name,
                            count_of(arity->parameters, "argument"), signature.parameters.size()),
                owner.script.name);
  }
  const bool may_overflow =
      check_signature(context, context.env.program.function(id), name, signature);
  return {context.modules.lifetime_of(&owner), number_of(id), is_method, may_overflow};
}

Global find_variable(Context& engine, std::optional<std::uint32_t> module, std::string_view name,
                     ScriptType type) {
  BindingContext& context = BindingContext::of(engine);
  SymbolTable own_exports;
  if (module) context.modules.at(*module).publish_exports(own_exports);
  const auto entry = module ? own_exports.resolve(name) : context.env.program.resolve(name);
  if (!entry || entry->symbol->kind != Symbol::Kind::Variable || entry->symbol->owner == nullptr) {
    throw_error(Problem::NoSuchVariable,
                fmt::format("{} variable '{}'",
                            module ? "the module exports no" : "no module exports a", name));
  }
  const Module& owner = *entry->symbol->owner;
  if (const std::optional<ScriptToc>& toc = owner.script.sctoc) {
    for (const ScriptToc::Variable& global : toc->globals) {
      if (toc->names.at(global.name) != name) continue;
      const DeclaredType declared =
          declared_type(context.declarations(), owner.script, global.type_id, global.field_flags);
      const std::uint32_t size = declared.size * std::max(global.element_count, 1U);
      if (declared.type && (!declared.suits(context.declarations(), type) || size != type.size())) {
        throw_wrong_type(context, owner, fmt::format("'{}'", name), declared, type);
      }
    }
  }
  return {context.modules.lifetime_of(&owner), entry->symbol->value};
}

[[gnu::noinline]] void refuse_stale_function() {
  throw_error(Problem::StaleHandle, "the handle is empty, or its module or engine is gone");
}

CallScope::CallScope(const Lifetime* lifetime) : CallScope(context_of(lifetime)) {}

CallScope::CallScope(Context& context) : context_(context) {
  CallState& calls = BindingContext::of(context).calls;
  if (calls.refusals != 0) refuse_call(BindingContext::of(context));
  ++calls.depth;
}

CallScope::~CallScope() {
  BindingContext& context = BindingContext::of(context_);
  CallState& calls = context.calls;
  if (!calls.kept_until_return.empty() && calls.depth == 1) let_go(calls.kept_until_return);
  --calls.depth;
  context.dispose_of_the_unreferenced();
}

Word call(Context& engine, const Target& function, std::span<const Word> arguments) {
  BindingContext& context = BindingContext::of(engine);
  return function.is_method || function.has_narrow_parameter
             ? call_with_checks(context, function, arguments)
             : context.machine.call(FunctionId{function.id}, arguments);
}

[[gnu::flatten]] Word call_with_numbers(Context& engine, const Target& function,
                                        std::span<const Word> arguments) {
  const CallScope scope(engine);
  return call(engine, function, arguments);
}

RawProgress start(Context& engine, const Target& function, std::span<const Word> arguments,
                  std::uint64_t handles) {
  BindingContext& context = BindingContext::of(engine);
  if (function.has_narrow_parameter) check_arguments(context, function, arguments);
  const RawProgress progress = start_task(context, function, arguments, handles);
  if (progress.task == TaskId::None) return progress;
  if (context.calls.tell_of_task) context.calls.tell_of_task(progress.task);
  if (context.calls.on_task_started) announce_task(context, progress.task, function, arguments);
  return progress;
}

}  // namespace ccs::detail
