// Finds what scripts export, checks it against what the host expects, and calls it.
#include <fmt/core.h>

#include <algorithm>

#include "ccscript/delegate.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"
#include "support/nearest_name.h"
#include "support/wording.h"

namespace ccs::detail {
namespace {

[[noreturn]] void throw_wrong_type(const Host& host, const Module& module, std::string_view what,
                                   const DeclaredType& declared, ScriptType used) {
  throw_error(Problem::WrongType,
              fmt::format("{} is of type {}, but the host expects {}", what, declared.name,
                          describe(host.declarations, used)),
              module.script.name);
}

// Says whether an argument may be too great for its parameter.
bool check_signature(Host& host, const Function& function, std::string_view name,
                     const Signature& signature) {
  const DeclaredFunction& declared = host.declared_functions.of(function);
  if (!declared.result.suits(host.declarations, signature.result)) {
    throw_wrong_type(host, *function.module, fmt::format("the result of '{}'", name),
                     declared.result, signature.result);
  }
  bool may_overflow = false;
  for (std::size_t i = 0; i < std::min(declared.parameters.size(), signature.parameters.size());
       ++i) {
    const DeclaredType& parameter = declared.parameters[i];
    const ScriptType used = signature.parameters[i];
    if (!parameter.suits(host.declarations, used)) {
      throw_wrong_type(host, *function.module, fmt::format("parameter {} of '{}'", i + 1, name),
                       parameter, used);
    }
    may_overflow |= parameter.type && parameter.type->size() < used.size();
  }
  return may_overflow;
}

[[gnu::noinline]] void check_arguments(Host& host, const Target& function,
                                       std::span<const Word> arguments) {
  host.declared_functions.of(host.env.program.function(FunctionId{function.id}))
      .check_arguments(arguments.subspan(function.is_method ? 1 : 0));
}

// Out of line, so that a call which does not fail needs no frame for the message.
[[noreturn, gnu::noinline]] void refuse_call(const Host& host) {
  if (host.is_in_hook)
    throw_error(Problem::CallInHook, "of the hooks, only on_line can call script");
  throw_error(Problem::CallInDisposal, "a manager cannot call script while it disposes");
}

[[noreturn, gnu::noinline]] void throw_stale_handle() {
  throw_error(Problem::StaleHandle, "the handle is empty, or its module or engine is gone");
}

// A method takes its object on trust.
[[gnu::noinline]] Address checked_object(const Host& host, Address object) {
  const Heap& heap = host.env.heap;
  if (heap.is_unusable(object)) with_faults_as_errors([&] { heap.raise_unusable(object); });
  return object;
}

// Out of line, so that the call of a plain function needs no frame.
[[gnu::noinline]] Word call_with_checks(Host& host, const Target& function,
                                        std::span<const Word> arguments) {
  if (function.id == Target::kCallsDelegate) return host.delegates.call(arguments);
  if (function.has_narrow_parameter) check_arguments(host, function, arguments);
  const FunctionId id{function.id};
  if (!function.is_method) return host.machine.call(id, arguments);
  return host.machine.call(id, arguments.subspan(1), checked_object(host, arguments[0]));
}

RawProgress start_task(Host& host, const Target& function, std::span<const Word> arguments,
                       std::uint64_t handles) {
  const FunctionId id{function.id};
  if (!function.is_method) return host.machine.start(id, arguments, 0, handles);
  if (function.id == Target::kCallsDelegate) return host.delegates.start(arguments, handles);
  return host.machine.start(id, arguments.subspan(1), checked_object(host, arguments[0]),
                            handles >> 1);
}

[[gnu::noinline]] void announce_task(Host& host, TaskId task, const Target& function,
                                     std::span<const Word> arguments) {
  const bool has_object = function.is_method && !host.env.heap.is_unusable(arguments[0]);
  const Object object(has_object ? anchor_at(host, arguments[0], nullptr) : nullptr);
  if (function.id == Target::kCallsDelegate) {
    return host.on_task_started(task, module_of_delegate(object), object_of_delegate(object));
  }
  const Module& module = *host.env.program.function(FunctionId{function.id}).module;
  host.on_task_started(task, ModuleId{module.index}, object);
}

}  // namespace

Host& host_of(const Link* link) {
  if (link == nullptr || link->host == nullptr) throw_stale_handle();
  return *link->host;
}

Target find_function(Host& host, std::uint32_t module, std::string_view name,
                     const Signature& signature) {
  const Module& owner = host.module(module);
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
  const bool may_overflow = check_signature(host, host.env.program.function(id), name, signature);
  return {host.link_of(&owner), number_of(id), false, may_overflow};
}

Target find_method(Host& host, std::uint32_t module, std::string_view name,
                   const Signature& signature) {
  Target target = find_function(host, module, name, signature);
  target.is_method = true;
  return target;
}

Target find_variable(Host& host, std::optional<std::uint32_t> module, std::string_view name,
                     ScriptType type) {
  SymbolTable own_exports;
  if (module) host.module(*module).publish_exports(own_exports);
  const auto entry = module ? own_exports.resolve(name) : host.env.program.resolve(name);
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
          declared_type(host.declarations, owner.script, global.type_id, global.field_flags);
      const std::uint32_t size = declared.size * std::max(global.element_count, 1U);
      if (declared.type && (!declared.suits(host.declarations, type) || size != type.size())) {
        throw_wrong_type(host, owner, fmt::format("'{}'", name), declared, type);
      }
    }
  }
  return {host.link_of(&owner), entry->symbol->value};
}

CallScope::CallScope(const Link* link) : CallScope(host_of(link)) {}

CallScope::CallScope(Host& host) : host_(host) {
  if (host_.disposal_depth != 0) refuse_call(host_);
  ++host_.call_depth;
}

CallScope::~CallScope() {
  if (!host_.kept_until_return.empty() && host_.call_depth == 1) let_go(host_.kept_until_return);
  --host_.call_depth;
  host_.dispose_of_the_unreferenced();
}

Word call(Host& host, const Target& function, std::span<const Word> arguments) {
  return function.is_method || function.has_narrow_parameter
             ? call_with_checks(host, function, arguments)
             : host.machine.call(FunctionId{function.id}, arguments);
}

RawProgress start(Host& host, const Target& function, std::span<const Word> arguments,
                  std::uint64_t handles) {
  if (function.has_narrow_parameter) check_arguments(host, function, arguments);
  const RawProgress progress = start_task(host, function, arguments, handles);
  if (progress.task != TaskId::None && host.on_task_started) {
    announce_task(host, progress.task, function, arguments);
  }
  return progress;
}

}  // namespace ccs::detail
