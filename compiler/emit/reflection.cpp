#include "compiler/emit/reflection.h"

#include <algorithm>
#include <vector>

#include "compiler/base/limits.h"

namespace ccs::compiler {
namespace {

// Two scripts share a struct if its name and this agree.
const std::string& home_of(const Type& type, const Unit& unit) {
  if (const std::string* included = unit.source.home_at(type.location.range.begin))
    return *included;
  return unit.module.empty() ? unit.source.name() : unit.module;
}

// A save must know the rows of an array and the signature of a delegate, for which the records have
// no room. So "[2,3]" or "(int) void" follows the name, where no record leads and AGS never looks.
std::uint32_t add_name(NameTable& names, std::string_view name, const Type& type) {
  const std::uint32_t offset = names.add(name);
  if (type.signature != nullptr) {
    std::string parameters;
    for (const Parameter& parameter : type.signature->parameters) {
      parameters += (parameters.empty() ? "" : ", ") + to_string(*parameter.type);
    }
    // Objects with much longer names are not read.
    parameters.resize(std::min(parameters.size(), kMaxNameLength));
    names.add('(' + parameters + ") " + to_string(*type.signature->type));
  }
  if (!type.is(TypeKind::Array) || !type.element->is(TypeKind::Array)) return offset;
  std::string dimensions;
  for (const Type* array = &type; array->is(TypeKind::Array); array = array->element) {
    dimensions += (array == &type ? '[' : ',') + std::to_string(array->count);
  }
  names.add(dimensions + ']');
  return offset;
}

}  // namespace

// A type's id is also its index.
Reflection::Reflection(std::span<const Unit* const> units) {
  location_named("");
  location_named("UnnamedSection");
  for (const Unit* unit : units) files_[&unit->source] = location_named(unit->source.name());

  // A struct's definition replaces its declaration ahead.
  std::vector<std::pair<const Type*, const Unit*>> latest(units.back()->totals.type_count + 1);
  for (const Unit* unit : units) {
    for (const Type* type : unit->types) latest[static_cast<std::size_t>(type->id)] = {type, unit};
  }
  rtti_.types.resize(latest.size());
  for (const auto& [type, unit] : std::span(latest).subspan(1)) {
    add_type(*type, type->is(TypeKind::Struct) ? location_named(home_of(*type, *unit)) : 0);
  }

  for (const Unit* unit : units) {
    if (unit->is_linked()) continue;
    for (const Global* variable : unit->globals) {
      toc_.globals.push_back(describe(*variable, static_cast<std::int32_t>(variable->offset), 0));
    }
  }
}

std::uint32_t Reflection::location_named(std::string_view name) {
  const auto [entry, is_new] = locations_.try_emplace(name, to_u32(rtti_.locations.size()));
  if (is_new) rtti_.locations.push_back({entry->second, rtti_.names.add(name)});
  return entry->second;
}

std::uint32_t Reflection::location_of(Location location) const {
  return files_.at(location.source);
}

void Reflection::add_type(const Type& type, std::uint32_t location) {
  const Rtti::Type entry{.id = id_of(type),
                         .name = add_name(rtti_.names, type.name, type),
                         .location = location,
                         .parent_id = type.parent != nullptr ? id_of(*type.parent) : 0,
                         .flags = (type.is(TypeKind::Struct) ? Rtti::Type::kStruct : 0) |
                                  (type.is_managed() ? Rtti::Type::kManaged : 0),
                         .size = type.size,
                         .field_count = to_u32(type.fields.size),
                         .first_field = type.fields.empty() ? 0 : to_u32(rtti_.fields.size()),
                         .base_id = type.element != nullptr ? id_of(*type.element) : 0};
  rtti_.types[entry.id] = entry;
  for (const Field& field : type.fields) {
    Rtti::Field described = describe(*field.type);
    described.offset = field.offset;
    described.name = add_name(rtti_.names, field.name, *field.type);
    rtti_.fields.push_back(described);
  }
}

std::uint32_t Reflection::id_of(const Type& type) {
  if (!type.is(TypeKind::DynamicArray)) return static_cast<std::uint32_t>(innermost(type).id);

  const std::uint32_t element = id_of(*type.element);
  const auto [entry, is_new] = arrays_.try_emplace(element, to_u32(rtti_.types.size()));
  if (is_new) {
    // Types join by name, so this is spelt as AGS spells it: "int[]", "Point *[]".
    std::string name = to_string(type);
    if (const std::size_t star = name.find('*'); star != std::string::npos)
      name.insert(star, 1, ' ');
    rtti_.types.push_back({.id = entry->second,
                           .name = rtti_.names.add(name),
                           .flags = Rtti::Type::kManaged | Rtti::Type::kArray,
                           .size = kWordSize,
                           .base_id = element});
  }
  return entry->second;
}

Rtti::Field Reflection::describe(const Type& type) {
  Rtti::Field field;
  const Type* element = &type;
  if (type.is(TypeKind::Array)) {
    field.flags = Rtti::Field::kArray;
    for (field.element_count = 1; element->is(TypeKind::Array); element = element->element) {
      field.element_count *= element->count;
    }
  } else if (type.is_handle()) {
    field.flags = Rtti::Field::kPointer | (type.is_array() ? Rtti::Field::kArray : 0);
    element = &innermost(type);
  }
  // A fixed array of dynamic ones keeps their type, as only that shows that it holds handles.
  const bool is_enum = element->is(TypeKind::Integer) && element->element != nullptr;
  field.type_id = id_of(is_enum ? kIntType : *element);
  return field;
}

ScriptToc::Variable Reflection::describe(const Symbol& variable, std::int32_t offset,
                                         std::uint32_t flags) {
  const Rtti::Field field = describe(*variable.type);
  return {.offset = offset,
          .name = add_name(toc_.names, variable.name, *variable.type),
          .location = location_of(variable.location),
          .flags = flags,
          .type_id = field.type_id,
          .field_flags = field.flags,
          .element_count = field.element_count};
}

void Reflection::add_import(const Global& variable, std::uint32_t index) {
  toc_.globals.push_back(
      describe(variable, static_cast<std::int32_t>(index), ScriptToc::Variable::kImported));
}

void Reflection::begin_function(const Function& function, std::uint32_t entry) {
  const Rtti::Field result = describe(*function.type);
  toc_.functions.push_back({.name = toc_.names.add(full_name(function, "::")),
                            .location = location_of(function.location),
                            .scope_begin = entry,
                            .flags = function.is_variadic ? ScriptToc::Function::kVariadic : 0,
                            .return_type_id = result.type_id,
                            .return_field_flags = result.flags,
                            .parameter_count = to_u32(function.parameters.size()),
                            .first_parameter = to_u32(toc_.parameters.size()),
                            .first_local = to_u32(toc_.locals.size())});
  for (const Parameter& parameter : function.parameters) {
    toc_.parameters.push_back(describe(*parameter.type));
    toc_.parameters.back().name = toc_.names.add(parameter.name);
  }
}

void Reflection::end_function(std::uint32_t end) {
  ScriptToc::Function& function = toc_.functions.back();
  function.scope_end = end;
  function.local_count = to_u32(toc_.locals.size()) - function.first_local;
}

std::size_t Reflection::begin_local(const LocalVariable& variable, std::int32_t position,
                                    std::uint32_t begin) {
  using Variable = ScriptToc::Variable;
  // The table counts from the return address, which lies just below the entry's depth.
  toc_.locals.push_back(describe(variable, position + std::int32_t{kWordSize},
                                 Variable::kLocal | (position < 0 ? Variable::kParameter : 0)));
  toc_.locals.back().scope_begin = begin;
  return toc_.locals.size() - 1;
}

void Reflection::move_to(Script& script) {
  std::ranges::stable_sort(toc_.globals, {}, &ScriptToc::Variable::offset);
  script.rtti = std::move(rtti_);
  script.sctoc = std::move(toc_);
}

}  // namespace ccs::compiler
