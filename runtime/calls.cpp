// Finds what scripts export, checks it against what the host expects, and calls it.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/host.h"
#include "runtime/host_error.h"
#include "runtime/script_records.h"
#include "support/nearest_name.h"
#include "support/wording.h"

namespace ccs::detail {
namespace {

struct DeclaredType {
  ValueKind kind = ValueKind::None;  // Also if it is not known.
  std::uint32_t size = 0;
  std::string_view name{};
};

DeclaredType declared_type(const Script& script, std::uint32_t id, std::uint32_t field_flags) {
  const Rtti::Type* type = script.rtti ? find_type(*script.rtti, id) : nullptr;
  if (type == nullptr) return {};
  const std::string_view name = script.rtti->names.at(type->name);
  if ((field_flags & Rtti::Field::kPointer) != 0 || (type->flags & Rtti::Type::kManaged) != 0 ||
      name.ends_with("string")) {
    return {ValueKind::Handle, kWordSize, name};
  }
  if (name == "void") return {};
  return {name == "float" ? ValueKind::Float : ValueKind::Integer, type->size, name};
}

std::string describe_exactly(ScriptType type) {
  const std::string text(describe(kind_of(type)));
  return kind_of(type) == ValueKind::Integer ? fmt::format("{} of {} bits", text, type.size() * 8)
                                             : text;
}

void check_type(const Module& module, std::string_view what, DeclaredType declared, ScriptType used,
                bool must_match_size = false) {
  if (declared.kind == ValueKind::None || kind_of(used) == ValueKind::None) return;
  if (declared.kind == kind_of(used) && (!must_match_size || declared.size == used.size())) return;
  throw_error(HostError::WrongType,
              fmt::format("{} is of type {}, but the host expects {}", what, declared.name,
                          describe_exactly(used)),
              module.script.name);
}

void check_signature(const Module& module, std::uint32_t entry, std::string_view name,
                     const Signature& signature) {
  const Script& script = module.script;
  if (!script.sctoc) return;
  const ScriptToc::Function* function = find_declaration(*script.sctoc, entry);
  if (function == nullptr) return;

  check_type(module, fmt::format("the result of '{}'", name),
             declared_type(script, function->return_type_id, function->return_field_flags),
             signature.result);
  const auto parameters = parameters_of(*script.sctoc, *function);
  for (std::size_t i = 0; i < std::min(parameters.size(), signature.parameters.size()); ++i) {
    check_type(module, fmt::format("parameter {} of '{}'", i + 1, name),
               declared_type(script, parameters[i].type_id, parameters[i].flags),
               signature.parameters[i]);
  }
}

// Out of line, so that a call which does not fail needs no frame for the message.
[[noreturn, gnu::noinline]] void refuse_call(const Host& host) {
  if (host.is_in_hook)
    throw_error(HostError::CallInHook, "of the hooks, only on_line can call script");
  throw_error(HostError::CallInDisposal, "a manager cannot call script while it disposes");
}

[[noreturn, gnu::noinline]] void throw_stale_handle() {
  throw_error(HostError::StaleHandle, "the handle is empty, or its module or engine is gone");
}

// A method takes its object on trust.
[[gnu::noinline]] Address checked_object(const Host& host, Address object) {
  const Heap& heap = host.env.heap;
  if (heap.is_unusable(object)) with_faults_as_errors([&] { heap.raise_unusable(object); });
  return object;
}

// Out of line, so that the call of a plain function needs no frame.
[[gnu::noinline]] Word call_on_object(Host& host, Word function, std::span<const Word> arguments) {
  if (function == Target::kCallsDelegate) return host.delegates.call(arguments);
  return host.machine.call(FunctionId{function}, arguments.subspan(1),
                           checked_object(host, arguments[0]));
}

}  // namespace

std::string_view describe(ValueKind kind) {
  if (kind == ValueKind::Handle) return "a String, a pointer or an array";
  return kind == ValueKind::Float ? "a float" : "an integer";
}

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
    throw_error(HostError::NoSuchFunction,
                fmt::format("the module exports no function '{}'{}", name, nearest.as_question()),
                owner.script.name);
  }
  const auto [id, arity] = found->second;
  if (arity && arity->parameters > signature.parameters.size()) {
    throw_error(HostError::MissingArguments,
                fmt::format("'{}' needs {}, but is called with {}", name,
                            count_of(arity->parameters, "argument"), signature.parameters.size()),
                owner.script.name);
  }
  check_signature(owner, host.env.program.function(id).entry, name, signature);
  return {host.link_of(&owner), number_of(id)};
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
    throw_error(HostError::NoSuchVariable,
                fmt::format("{} variable '{}'",
                            module ? "the module exports no" : "no module exports a", name));
  }
  const Module& owner = *entry->symbol->owner;
  if (const std::optional<ScriptToc>& toc = owner.script.sctoc) {
    for (const ScriptToc::Variable& global : toc->globals) {
      if (toc->names.at(global.name) != name) continue;
      DeclaredType declared = declared_type(owner.script, global.type_id, global.field_flags);
      declared.size *= std::max(global.element_count, 1U);
      check_type(owner, fmt::format("'{}'", name), declared, type, true);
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
  return function.is_method ? call_on_object(host, function.id, arguments)
                            : host.machine.call(FunctionId{function.id}, arguments);
}

RawProgress start(Host& host, const Target& function, std::span<const Word> arguments,
                  std::uint64_t handles) {
  const FunctionId id{function.id};
  if (!function.is_method) return host.machine.start(id, arguments, 0, handles);
  if (function.id == Target::kCallsDelegate) return host.delegates.start(arguments, handles);
  return host.machine.start(id, arguments.subspan(1), checked_object(host, arguments[0]),
                            handles >> 1);
}

}  // namespace ccs::detail
