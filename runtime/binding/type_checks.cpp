#include "runtime/binding/type_checks.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "ccscript/detail/numbers.h"
#include "support/script_records.h"

namespace ccs {
namespace {

using raw::ScriptType;
using Kind = ScriptType::Kind;

bool is_integer(Kind kind) { return kind >= Kind::Bool && kind <= Kind::Enum; }
bool is_text(Kind kind) { return kind == Kind::Text || kind == Kind::String; }

// Whether the type is a handle at the depth at which `anything` is an Anything.
bool is_covered_by(ScriptType anything, ScriptType type) {
  return anything.kind == Kind::Anything && type.dimensions >= anything.dimensions &&
         (type.dimensions > anything.dimensions || type.kind > Kind::Float);
}

bool are_related(const Declarations& declarations, raw::TypeKey a, raw::TypeKey b) {
  const TypeDeclaration* first = declarations.type_or_null(a);
  const TypeDeclaration* second = declarations.type_or_null(b);
  return first == nullptr || second == nullptr || first->is_a(*second) || second->is_a(*first);
}

bool are_different_enums(const Declarations& declarations, ScriptType a, ScriptType b) {
  return a.kind == Kind::Enum && b.kind == Kind::Enum && a.key != b.key &&
         declarations.enum_or_null(a.key) != nullptr && declarations.enum_or_null(b.key) != nullptr;
}

ScriptType innermost_type(const Declarations& declarations, const Rtti::Type& type,
                          std::string_view name) {
  if ((type.flags & Rtti::Type::kArray) != 0 || name == "Anything") return {Kind::Anything};
  if (name == "String" || name == "string" || name == "const string") return {Kind::Text};
  if ((type.flags & Rtti::Type::kManaged) != 0) {
    const TypeDeclaration* bound = declarations.find_type(name);
    return {Kind::Entity, bound != nullptr ? bound->key : nullptr};
  }
  if (name == "void") return {Kind::Void};
  if (name == "float") return {Kind::Float};
  return {name == "char" ? Kind::Char : name == "short" ? Kind::Short : Kind::Int};
}

}  // namespace

bool are_compatible(const Declarations& declarations, ScriptType a, ScriptType b) {
  if (is_covered_by(a, b) || is_covered_by(b, a)) return true;
  if (a.dimensions != b.dimensions) return false;
  if (is_integer(a.kind) && is_integer(b.kind)) {
    return !are_different_enums(declarations, a, b) &&
           (a.dimensions == 0 || ScriptType{a.kind}.size() == ScriptType{b.kind}.size());
  }
  if (a.kind != b.kind) return is_text(a.kind) && is_text(b.kind);
  return a.kind == Kind::Entity ? are_related(declarations, a.key, b.key) : a.key == b.key;
}

std::string describe(const Declarations& declarations, ScriptType type) {
  std::string brackets;
  for (std::uint32_t i = 0; i < type.dimensions; ++i) brackets += "[]";
  switch (type.kind) {
    case Kind::Void: return "nothing";
    case Kind::Bool: return "a bool" + brackets;
    case Kind::Char: return "a char" + brackets;
    case Kind::Short: return "a short" + brackets;
    case Kind::Float: return "a float" + brackets;
    case Kind::Text:
    case Kind::String: return "a String" + brackets;
    case Kind::Delegate: return "a delegate" + brackets;
    case Kind::Entity:
    case Kind::Anything: {
      const TypeDeclaration* bound = declarations.type_or_null(type.key);
      return (bound != nullptr ? "a pointer to " + bound->name : "an object") + brackets;
    }
    case Kind::Int:
    case Kind::Enum: break;
  }
  const EnumDeclaration* bound = declarations.enum_or_null(type.key);
  return (bound != nullptr ? "the enum " + bound->name : "an int") + brackets;
}

void raw::check_fits(raw::Word value, ScriptType type) {
  const auto check = [number = static_cast<std::int32_t>(value)](detail::Bounds bounds,
                                                                 const char* name) {
    if (!bounds.contain(number)) detail::throw_outside(bounds, number, name);
  };
  if (type.dimensions != 0) return;
  if (type.kind == Kind::Bool) check({0, 1}, "the script's bool");
  if (type.kind == Kind::Char) check(detail::kScriptChar, "the script's char");
  if (type.kind == Kind::Short) check(detail::bounds_of<std::int16_t>(), "the script's short");
}

bool DeclaredType::suits(const Declarations& declarations, ScriptType used) const {
  if (!type || used.kind == Kind::Void) return true;
  // A call asks for an int unless it names a type, so one that returns nothing gives 0.
  if (type->kind == Kind::Void) return used.dimensions == 0 && is_integer(used.kind);
  if (used.kind == Kind::Anything && used.dimensions != 0) return type->dimensions != 0;
  // Debug data has a delegate as a struct.
  if (used.kind == Kind::Delegate) used = {Kind::Entity, nullptr, used.dimensions};
  used.dimensions = std::min(used.dimensions, 1U);
  return are_compatible(declarations, *type, used);
}

DeclaredType declared_type(const Declarations& declarations, const Script& script, std::uint32_t id,
                           std::uint32_t field_flags) {
  const Rtti::Type* record = script.rtti ? find_type(*script.rtti, id) : nullptr;
  if (record == nullptr) return {};
  std::string name(script.rtti->names.at(record->name));
  ScriptType type = innermost_type(declarations, *record, name);
  constexpr std::uint32_t kDynamicArray = Rtti::Field::kPointer | Rtti::Field::kArray;
  if ((field_flags & kDynamicArray) == kDynamicArray && (record->flags & Rtti::Type::kArray) == 0) {
    type.dimensions = 1;
    name += "[]";
  } else if ((field_flags & Rtti::Field::kPointer) != 0 && !type.is_handle()) {
    type = {Kind::Anything};
  }
  return {type, type.is_handle() ? type.size() : record->size, std::move(name)};
}

void DeclaredFunction::check_arguments(std::span<const raw::Word> arguments) const {
  for (std::size_t i = 0; i < std::min(arguments.size(), parameters.size()); ++i) {
    if (const auto& type = parameters[i].type) check_fits(arguments[i], *type);
  }
}

const DeclaredFunction& DeclaredFunctions::add(const Function& function) {
  auto declared = std::make_unique<DeclaredFunction>();
  const Script& script = function.module->script;
  if (const auto* found =
          script.sctoc ? find_declaration(*script.sctoc, function.entry) : nullptr) {
    declared->result =
        declared_type(declarations_, script, found->return_type_id, found->return_field_flags);
    for (const ScriptToc::Parameter& parameter : parameters_of(*script.sctoc, *found)) {
      const DeclaredType& added = declared->parameters.emplace_back(
          declared_type(declarations_, script, parameter.type_id, parameter.flags));
      declared->has_narrow_parameter |= added.type && added.type->size() < sizeof(raw::Word);
    }
  }
  const auto index = static_cast<std::size_t>(function.id);
  known_.resize(std::max(known_.size(), index + 1));
  added_.push_back(index);
  return *(known_[index] = std::move(declared));
}

}  // namespace ccs
