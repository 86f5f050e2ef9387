#include "framework/entries/handlers.h"

#include <fmt/core.h>

#include <algorithm>

#include "ccscript/opcodes.h"
#include "support/diagnostics.h"
#include "support/script_records.h"

namespace ccs::framework {
namespace {

// Empty for an array, which no handler takes.
std::string_view type_name(const Rtti& rtti, std::uint32_t id, std::uint32_t field_flags) {
  const Rtti::Type* type = find_type(rtti, id);
  if (type == nullptr || (field_flags & Rtti::Field::kArray) != 0) return {};
  return rtti.names.at(type->name);
}

bool has_signature(const Script& script, const ScriptToc::Function& function,
                   std::span<const std::string_view> parameters) {
  const std::string_view result =
      type_name(*script.rtti, function.return_type_id, function.return_field_flags);
  const auto is_of_type = [&](const ScriptToc::Parameter& parameter, std::string_view wanted) {
    return type_name(*script.rtti, parameter.type_id, parameter.flags) == wanted;
  };
  return (result == "void" || result == "int") &&
         (function.flags & ScriptToc::Function::kVariadic) == 0 &&
         std::ranges::equal(parameters_of(*script.sctoc, function), parameters, is_of_type);
}

// A function's code starts with the number of its line.
Place place_of(const Script& script, const ScriptToc::Function& function) {
  const std::size_t start = function.scope_begin;
  const auto after = std::ranges::upper_bound(script.sections, start, {}, &Section::offset);
  Place place{after != script.sections.begin() ? std::prev(after)->name : script.name};
  if (start + 1 < script.code.size() &&
      static_cast<Opcode>(script.code[start]) == Opcode::LineNum) {
    place.line = static_cast<std::uint32_t>(script.code[start + 1]);
  }
  return place;
}

template <typename... Parameters>
void find_handler(const Engine& engine, const Entry& entry, std::string_view name,
                  Handler<Parameters...>& handler) {
  if (const std::optional<MethodName> method = locate_method(engine, entry, name)) {
    handler.method = *engine.find_method<void(const Object&, const Parameters&...)>(method->module,
                                                                                    method->name);
  } else if (!entry.manifest.is_executor && engine.has_function(*entry.module, name)) {
    handler.function = *engine.find_function<void(const Parameters&...)>(*entry.module, name);
  }
}

}  // namespace

std::vector<std::string> find_classes(const Manifest& manifest, const Script& script) {
  if (manifest.class_name.empty()) return {};
  std::vector<std::string> classes{manifest.class_name};
  if (!script.rtti) return classes;
  const Rtti& rtti = *script.rtti;
  const auto own = std::ranges::find(rtti.types, manifest.class_name, [&](const Rtti::Type& type) {
    return rtti.names.at(type.name);
  });
  const Rtti::Type* type = own != rtti.types.end() ? find_type(rtti, own->parent_id) : nullptr;
  for (; type != nullptr && classes.size() < rtti.types.size();
       type = find_type(rtti, type->parent_id)) {
    classes.emplace_back(rtti.names.at(type->name));
  }
  return classes;
}

Diagnostics check_handlers(const Manifest& manifest, const Script& script) {
  static constexpr std::array<std::string_view, 2> kParameters = {"ScriptMessage", "ScriptContext"};
  if (!script.rtti || !script.sctoc) return {};
  const std::vector<std::string> classes = find_classes(manifest, script);
  Diagnostics errors;
  for (const ScriptToc::Function& function : script.sctoc->functions) {
    const std::string_view full_name = script.sctoc->names.at(function.name);
    const std::size_t colons = full_name.find("::");
    const bool is_method = colons != std::string_view::npos;
    const std::string_view name = is_method ? full_name.substr(colons + 2) : full_name;
    const bool takes_message = name == kOnMessage;
    const bool is_called = manifest.is_executor
                               ? takes_message && is_method
                               : takes_message || std::ranges::count(kPhaseNames, name) != 0;
    if (!is_called || (function.flags & ScriptToc::Function::kImported) != 0) continue;
    if (is_method && std::ranges::count(classes, full_name.substr(0, colons)) == 0) continue;
    if (has_signature(script, function, std::span(kParameters).last(takes_message ? 2 : 1)))
      continue;
    errors.push_back(diagnose(
        Problem::WrongSignature,
        fmt::format("'{0}' has the wrong signature; it must be 'void {0}({1}ScriptContext* ctx)'",
                    full_name, takes_message ? "ScriptMessage* msg, " : ""),
        place_of(script, function)));
  }
  return errors;
}

std::optional<MethodName> locate_method(const Engine& engine, const Entry& entry,
                                        std::string_view name) {
  for (const std::string& type : entry.provenance.classes) {
    const std::string full_name = fmt::format("{}::{}", type, name);
    if (engine.has_function(*entry.module, full_name)) return MethodName{*entry.module, full_name};
    for (const Entry* dependency : entry.provenance.visible) {
      if (engine.has_function(*dependency->module, full_name)) {
        return MethodName{*dependency->module, full_name};
      }
    }
  }
  return std::nullopt;
}

Result<Handlers> find_handlers(const Engine& engine, const Entry& entry) {
  return as_result([&] {
    Handlers handlers;
    find_handler(engine, entry, kOnMessage, handlers.on_message);
    for (std::size_t i = 0; i < kPhaseNames.size() && !entry.manifest.is_executor; ++i) {
      find_handler(engine, entry, kPhaseNames[i], handlers.phases[i]);
    }
    return handlers;
  });
}

}  // namespace ccs::framework
