// Finds what scripts export, checks it against what the host expects, and calls it.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/host.h"
#include "runtime/host_error.h"
#include "support/nearest_name.h"

namespace ccs::detail {
namespace {

// What two types must have in common for a value to pass from one to the other unharmed.
enum class Sort { Unknown, Integer, Float, Handle };

struct DeclaredType {
  Sort sort = Sort::Unknown;
  std::uint32_t size = 0;
  std::string_view name{};
};

Sort sort_of(ScriptType type) {
  if (type.kind == ScriptType::Kind::Void) return Sort::Unknown;
  if (type.is_handle()) return Sort::Handle;
  return type.kind == ScriptType::Kind::Float ? Sort::Float : Sort::Integer;
}

DeclaredType declared_type(const Script& script, std::uint32_t id, std::uint32_t field_flags) {
  if (!script.rtti) return {};
  const auto type = std::ranges::find(script.rtti->types, id, &Rtti::Type::id);
  if (id == 0 || type == script.rtti->types.end()) return {};
  const std::string_view name = script.rtti->names.at(type->name);
  if ((field_flags & Rtti::Field::kPointer) != 0 || (type->flags & Rtti::Type::kManaged) != 0 ||
      name.ends_with("string")) {
    return {Sort::Handle, kWordSize, name};
  }
  if (name == "void") return {};
  return {name == "float" ? Sort::Float : Sort::Integer, type->size, name};
}

std::string describe(ScriptType type) {
  if (sort_of(type) == Sort::Handle) return "a String, a pointer or an array";
  return sort_of(type) == Sort::Float ? "a float"
                                      : fmt::format("an integer of {} bits", type.size() * 8);
}

void check_type(const Module& module, std::string_view what, DeclaredType declared, ScriptType used,
                bool must_match_size = false) {
  if (declared.sort == Sort::Unknown || sort_of(used) == Sort::Unknown) return;
  if (declared.sort == sort_of(used) && (!must_match_size || declared.size == used.size())) return;
  throw_error(
      HostError::WrongType,
      fmt::format("{} is of type {}, but the host expects {}", what, declared.name, describe(used)),
      module.script.name);
}

void check_signature(const Module& module, std::uint32_t entry, std::string_view name,
                     const Signature& signature) {
  const Script& script = module.script;
  if (!script.sctoc) return;
  const ScriptToc& toc = *script.sctoc;
  const auto function = std::ranges::find_if(toc.functions, [&](const ScriptToc::Function& f) {
    return f.scope_begin == entry && (f.flags & ScriptToc::Function::kImported) == 0;
  });
  if (function == toc.functions.end()) return;

  check_type(module, fmt::format("the result of '{}'", name),
             declared_type(script, function->return_type_id, function->return_field_flags),
             signature.result);
  for (std::size_t i = 0; i < function->parameter_count && i < signature.parameters.size(); ++i) {
    if (function->first_parameter + i >= toc.parameters.size()) break;
    const ScriptToc::Parameter& parameter = toc.parameters[function->first_parameter + i];
    check_type(module, fmt::format("parameter {} of '{}'", i + 1, name),
               declared_type(script, parameter.type_id, parameter.flags), signature.parameters[i]);
  }
}

// Out of line, so that a call which does not fail needs no frame for the message.
[[noreturn, gnu::noinline]] void throw_call_in_disposal() {
  throw_error(HostError::CallInDisposal, "a manager cannot call script while it disposes");
}

[[noreturn, gnu::noinline]] void throw_stale_handle() {
  throw_error(HostError::StaleHandle, "the handle is empty, or its module or engine is gone");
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
    throw_error(
        HostError::NoSuchFunction,
        fmt::format("the module exports no function '{}'{}", name,
                    nearest.best().empty() ? "" : "; did you mean '" + nearest.best() + "'?"),
        owner.script.name);
  }
  const auto [id, arity] = found->second;
  if (arity && arity->parameters > signature.parameters.size()) {
    throw_error(
        HostError::MissingArguments,
        fmt::format("'{}' needs {} {}, but is called with {}", name, arity->parameters,
                    arity->parameters == 1 ? "argument" : "arguments", signature.parameters.size()),
        owner.script.name);
  }
  check_signature(owner, host.env.program.function(id).entry, name, signature);
  return {host.link_of(&owner), number_of(id)};
}

Target find_variable(Host& host, std::string_view name, ScriptType type) {
  const auto entry = host.env.program.resolve(name);
  if (!entry || entry->symbol->kind != Symbol::Kind::Variable || entry->symbol->owner == nullptr) {
    throw_error(HostError::NoSuchVariable, fmt::format("no module exports a variable '{}'", name));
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

CallScope::CallScope(const Link* link) : host_(host_of(link)) {
  if (host_.disposal_depth != 0) throw_call_in_disposal();
  ++host_.call_depth;
}

CallScope::~CallScope() {
  if (!host_.kept_until_return.empty() && host_.call_depth == 1) let_go(host_.kept_until_return);
  --host_.call_depth;
  host_.dispose_of_the_unreferenced();
}

Word call(Host& host, Word function, std::span<const Word> arguments) {
  return host.machine.call(FunctionId{function}, arguments);
}

}  // namespace ccs::detail
