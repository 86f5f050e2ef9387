#include "compiler/emit/reflection.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "compiler/base/limits.h"
#include "support/name_notes.h"

namespace ccs::compiler {
namespace {

// Two scripts share a struct if its name and this agree.
const std::string& home_of(const Type& type, const Unit& unit) {
  if (const std::string* included = unit.source.home_at(type.location.range.begin))
    return *included;
  return unit.module.empty() ? unit.source.name() : unit.module;
}

// The type whose id a record gives. A fixed array of dynamic ones keeps their type, as only that
// shows that it holds handles.
const Type& recorded_element(const Type& type) {
  if (type.is_handle()) return innermost(type);
  const Type* element = &type;
  while (element->is(TypeKind::Array)) element = element->element;
  return *element;
}

void add_note(NameTable& names, std::string_view mark, std::string_view text = {}) {
  names.bytes += mark;
  names.add(text);
}

void add_signature(NameTable& names, const Function& signature) {
  std::string parameters;
  for (const Parameter& parameter : signature.parameters) {
    parameters += (parameters.empty() ? "" : ", ") + to_string(*parameter.type);
  }
  // Objects with much longer names are not read.
  parameters.resize(std::min(parameters.size(), kMaxNameLength));
  add_note(names, notes::kSignature, parameters + ") " + to_string(*signature.type));
}

void add_dimensions(NameTable& names, const Type& type) {
  std::string dimensions;
  for (const Type* array = &type; array->is(TypeKind::Array); array = array->element) {
    dimensions += (array == &type ? "" : ",") + std::to_string(array->count);
  }
  add_note(names, notes::kDimensions, dimensions + ']');
}

std::string id_text(const Type& type) {
  return std::to_string(static_cast<std::uint32_t>(type.id));
}

// The name of a variable, a field, a parameter or a function, with the notes on its type.
std::uint32_t add_name(NameTable& names, std::string_view name, const Type& type) {
  const std::uint32_t offset = names.add(name);
  if (type.is(TypeKind::Array) && type.element->is(TypeKind::Array)) add_dimensions(names, type);
  if (const Type& element = recorded_element(type); element.is_enum())
    add_note(names, notes::kEnum, id_text(element));
  return offset;
}

}  // namespace

Reflection::Reflection(std::span<const Unit* const> units)
    : script_(*units.back()),
      last_listed_id_(
          (script_.console ? *script_.console->last_header : script_).totals.type_count) {
  location_named("");
  location_named("UnnamedSection");

  // A struct's definition replaces its declaration ahead.
  std::vector<std::pair<const Type*, const Unit*>> latest(last_listed_id_ + 1);
  for (const Unit* unit : units) {
    for (const Type* type : unit->types) {
      if (use(*type) <= last_listed_id_) latest[static_cast<std::size_t>(type->id)] = {type, unit};
    }
  }
  for (const Unit* unit : units) {
    enums_used_as_numbers_.insert(unit->enums_used_as_numbers.begin(),
                                  unit->enums_used_as_numbers.end());
    enum_sizes_.insert(unit->enum_sizes.begin(), unit->enum_sizes.end());
  }
  rtti_.types.resize(latest.size());
  for (const auto& [type, unit] : std::span(latest).subspan(1)) {
    const Definer* input =
        type->complete ? nullptr : script_.definers.find(Definer::Key::of(type->id));
    input != nullptr ? add_type(*input->type, *input->unit) : add_type(*type, *unit);
  }

  for (const Unit* unit : units) {
    for (const Global* variable : unit->globals) {
      toc_.globals.push_back(describe(*variable, static_cast<std::int32_t>(variable->offset), 0));
      if (variable->has(Qualifier::Readonly) && variable->has_initial_value)
        add_note(toc_.names, notes::kReadonly);
    }
  }
}

std::uint32_t Reflection::location_named(std::string_view name) {
  const auto [entry, is_new] = locations_.try_emplace(name, to_u32(rtti_.locations.size()));
  if (is_new) rtti_.locations.push_back({entry->second, rtti_.names.add(name)});
  return entry->second;
}

std::uint32_t Reflection::location_of(Location location) {
  return location_named(location.source->name());
}

std::uint32_t Reflection::use(const Type& type) {
  const auto id = static_cast<std::uint32_t>(type.id);
  if (id > last_listed_id_ && later_types_.insert(type.id).second) unlisted_.push_back(type.id);
  return id;
}

std::uint32_t Reflection::add_type_name(const Type& type) {
  NameTable& names = rtti_.names;
  const std::uint32_t offset = names.add(type.name);
  if (type.signature != nullptr) add_signature(names, *type.signature);
  if (!type.is_enum()) return offset;
  if (enums_used_as_numbers_.contains(type.id)) add_note(names, notes::kNumber);
  if (const auto size = enum_sizes_.find(type.id); size != enum_sizes_.end())
    add_note(names, notes::kSize, size->second->name);
  for (const Constant* value : type.values) {
    names.bytes.append(value->is_alias ? notes::kAlias : notes::kValue)
        .append(std::to_string(value->bits)) += ' ';
    names.add(value->name);
  }
  return offset;
}

void Reflection::add_type(const Type& type, const Unit& unit) {
  const std::uint32_t location =
      type.is(TypeKind::Struct) ? location_named(home_of(type, unit)) : 0;
  const Rtti::Type entry{.id = id_of(type),
                         .name = add_type_name(type),
                         .location = location,
                         .parent_id = type.parent != nullptr ? id_of(*type.parent) : 0,
                         .flags = (type.is(TypeKind::Struct) ? Rtti::Type::kStruct : 0) |
                                  (type.is_managed() ? Rtti::Type::kManaged : 0),
                         .size = type.size,
                         .field_count = to_u32(type.fields.size),
                         .first_field = type.fields.empty() ? 0 : to_u32(rtti_.fields.size()),
                         .base_id = type.element != nullptr ? id_of(*type.element) : 0};
  (entry.id <= last_listed_id_ ? rtti_.types[entry.id] : rtti_.types.emplace_back()) = entry;
  for (const Field& field : type.fields) {
    Rtti::Field described = describe(*field.type);
    described.offset = field.offset;
    described.name = add_name(rtti_.names, field.name, *field.type);
    rtti_.fields.push_back(described);
  }
}

std::uint32_t Reflection::id_of(const Type& type) {
  if (!type.is(TypeKind::DynamicArray)) return use(innermost(type));

  const std::uint32_t element = id_of(*type.element);
  const auto [entry, is_new] =
      arrays_.try_emplace(element, script_.totals.type_count + 1 + to_u32(arrays_.size()));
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
  if (type.is(TypeKind::Array)) {
    field.flags = Rtti::Field::kArray;
    field.element_count = 1;
    for (const Type* array = &type; array->is(TypeKind::Array); array = array->element) {
      field.element_count *= array->count;
    }
  } else if (type.is_handle()) {
    field.flags = Rtti::Field::kPointer | (type.is_array() ? Rtti::Field::kArray : 0);
  }
  const Type& element = recorded_element(type);
  if (element.is_enum()) use(element);  // The note on its name has the id.
  field.type_id = id_of(element.is_enum() ? kIntType : element);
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
  function_ = &function;
  toc_.functions.push_back({.location = location_of(function.location),
                            .scope_begin = entry,
                            .flags = function.is_variadic ? ScriptToc::Function::kVariadic : 0,
                            .return_type_id = result.type_id,
                            .return_field_flags = result.flags,
                            .parameter_count = to_u32(function.parameters.size()),
                            .first_parameter = to_u32(toc_.parameters.size()),
                            .first_local = to_u32(toc_.locals.size())});
  for (const Parameter& parameter : function.parameters) {
    toc_.parameters.push_back(describe(*parameter.type));
    toc_.parameters.back().name = add_name(toc_.names, parameter.name, *parameter.type);
  }
}

void Reflection::note_pending(const Type& type) {
  has_pending_enum_ = has_pending_enum_ || type.can_be_renumbered();
}

void Reflection::add_constant(const Type& enumeration, std::uint32_t position) {
  use(enumeration);
  add_note(constants_, notes::kConstant, std::to_string(position) + ' ' + id_text(enumeration));
}

void Reflection::end_function(std::uint32_t end) {
  ScriptToc::Function& function = toc_.functions.back();
  function.name = add_name(toc_.names, full_name(*function_, "::"), *function_->type);
  if (std::exchange(has_pending_enum_, false)) add_note(toc_.names, notes::kPending);
  toc_.names.bytes += constants_.bytes;
  constants_.bytes.clear();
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
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (std::size_t i = 0; i < unlisted_.size(); ++i) {
    const auto& [key, input, type] = *script_.definers.find(Definer::Key::of(unlisted_[i]));
    if (input->enums_used_as_numbers.contains(type->id)) enums_used_as_numbers_.insert(type->id);
    if (const auto size = input->enum_sizes.find(type->id); size != input->enum_sizes.end())
      enum_sizes_.insert(*size);
    add_type(*type, *input);
  }
  std::ranges::stable_sort(toc_.globals, {}, &ScriptToc::Variable::offset);
  script.rtti = std::move(rtti_);
  script.sctoc = std::move(toc_);
}

}  // namespace ccs::compiler
