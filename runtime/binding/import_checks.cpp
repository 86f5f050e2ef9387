#include "runtime/binding/import_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "support/diagnostics.h"
#include "support/script_records.h"

namespace ccs {
namespace {

class ImportChecker {
 public:
  ImportChecker(const BindingContext& context, const Script& script, Diagnostics& errors)
      : context_(context),
        declarations_(context.declarations()),
        script_(script),
        errors_(errors) {}

  void run() {
    check_functions();
    if (!script_.rtti) return;
    for (const TypeDeclaration& type : declarations_.types) check_fields(type);
    if (!script_.sctoc) return;
    // Each name once, so that a forged table cannot ask for a search of the types in each entry.
    std::set<std::string_view> seen;
    for (const ScriptToc::Variable& global : script_.sctoc->globals) {
      const std::string_view name = script_.sctoc->names.at(global.name);
      if ((global.flags & ScriptToc::Variable::kImported) == 0 || !seen.insert(name).second)
        continue;
      const auto bound =
          std::ranges::find(declarations_.variables, name, &VariableDeclaration::name);
      if (bound != declarations_.variables.end()) check_variable(global, *bound);
    }
  }

 private:
  void report(std::string message) {
    errors_.push_back(
        diagnose(Problem::MismatchedImport, std::move(message), {.file = script_.name}));
  }

  // Bindings may come in any order, so this is the first moment at which a class is missing.
  void check_classes(std::string_view name, raw::ScriptType type) {
    if (type.kind == raw::ScriptType::Kind::Entity &&
        declarations_.type_or_null(type.key) == nullptr) {
      report(fmt::format("the host's '{}' uses a C++ class that was not given to bind_type", name));
    }
  }

  void check_functions() {
    for (const std::string& import : script_.imports) {
      const NativeDetails* bound = context_.bindings.find_function(import);
      if (bound == nullptr) continue;
      const std::string_view name = SymbolName(import).bare;
      check_classes(name, bound->signature.result);
      for (const raw::ScriptType type : bound->signature.parameters) check_classes(name, type);
    }
  }

  void check_variable(const ScriptToc::Variable& global, const VariableDeclaration& bound) {
    check_classes(bound.name, bound.type);
    const DeclaredType declared =
        declared_type(declarations_, script_, global.type_id, global.field_flags);
    if (!declared.type) return;
    if (!declared.suits(declarations_, bound.type) || declared.size != bound.type.size()) {
      return report(fmt::format("'{}' is imported as {}, but the host defines it as {}", bound.name,
                                declared.name, describe(declarations_, bound.type)));
    }
    // AGS 3 steps through an array of fixed entities by the size of their struct.
    if (script_.version >= kAgs4ObjectVersion || bound.fixed_count.value_or(0) <= 1) return;
    const std::uint32_t size = find_type(*script_.rtti, global.type_id)->size;
    const std::uint32_t stride = declarations_.type(bound.type.key).declared_size();
    if (size != stride) {
      report(fmt::format("the elements of '{}' are declared with {} bytes, but the host's have {}",
                         bound.name, size, stride));
    }
  }

  void check_fields(const TypeDeclaration& bound) {
    if (bound.fields.empty()) return;
    const Rtti& rtti = *script_.rtti;
    const auto type = std::ranges::find_if(rtti.types, [&](const Rtti::Type& listed) {
      return (listed.flags & Rtti::Type::kManaged) != 0 && rtti.names.at(listed.name) == bound.name;
    });
    if (type == rtti.types.end()) return;
    const auto fields = records_from(rtti.fields, type->first_field, type->field_count);
    for (const auto& [name, field] : bound.fields) {
      const auto found = std::ranges::find(
          fields, name, [&](const Rtti::Field& listed) { return rtti.names.at(listed.name); });
      if (found == fields.end()) continue;
      const DeclaredType declared =
          declared_type(declarations_, script_, found->type_id, found->flags);
      if (found->offset == field.offset && found->element_count <= std::max(field.count, 1U) &&
          (!declared.type ||
           (declared.suits(declarations_, field.type) && declared.size == field.type.size()))) {
        continue;
      }
      report(fmt::format("'{}.{}' is declared as {} at byte {}, but the host has {} at byte {}",
                         bound.name, name, declared.name, found->offset,
                         describe(declarations_, field.type), field.offset));
    }
  }

  const BindingContext& context_;
  const Declarations& declarations_;
  const Script& script_;
  Diagnostics& errors_;
};

}  // namespace

void check_imports(const BindingContext& context, const Script& script, Diagnostics& errors) {
  ImportChecker(context, script, errors).run();
  find_lost_write(context, script, errors);
}

}  // namespace ccs
