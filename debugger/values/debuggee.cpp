#include "debugger/values/debuggee.h"

#include <algorithm>
#include <array>
#include <utility>

#include "debugger/refusal.h"
#include "runtime/library/text_table.h"
#include "support/nearest_name.h"
#include "support/value_text.h"

namespace ccs::debugger {

std::optional<Operand> Debuggee::find_variable(const std::string& name, const DebugFrame* frame) {
  const Module* near = frame != nullptr ? frame->function->module : nullptr;
  if (frame != nullptr) {
    const std::vector<NamedValue> locals = frames.locals(*frame);
    const auto innermost =
        std::ranges::find(locals.rbegin(), locals.rend(), name, &NamedValue::name);
    if (innermost != locals.rend()) return values.keep(innermost->value);
    if (auto value = find_enum_value(name, frames.catalog().place_of(near))) return value;
  }
  if (const auto global = find_global(name, near)) return values.keep(*global);
  if (auto object = foreign_.find_variable(name)) return object;
  for (std::uint32_t module = 0; module < frames.catalog().modules().size(); ++module) {
    if (auto value = find_enum_value(name, module)) return value;
  }
  return std::nullopt;
}

// The script's own comes first, then what it could import, and then any other script's.
std::optional<TypedValue> Debuggee::find_global(const std::string& name, const Module* near) {
  saves::Catalog& catalog = frames.catalog();
  const auto entry = state.env.program.resolve(name);
  const bool is_public = entry && entry->symbol->kind == Symbol::Kind::Variable;
  std::uint32_t index =
      near != nullptr ? catalog.find_global(catalog.place_of(near), name) : saves::kNone;
  if (index == saves::kNone && is_public) {
    index = catalog.find_global(catalog.place_of(entry->symbol->owner), name);
    // A fixed entity that has a name of its own.
    if (index == saves::kNone && entry->symbol->ags3_value)
      return values.object(state.env.memory.load(entry->symbol->value));
  }
  for (std::uint32_t module = 0; index == saves::kNone && module < catalog.modules().size();)
    index = catalog.find_global(module++, name);
  if (index == saves::kNone) return std::nullopt;

  const saves::Global& global = catalog.globals()[index];
  TypedValue value = frames.read(global);
  const auto& bound = state.context.declarations().variables;
  const auto declared = std::ranges::find(bound, name, &VariableDeclaration::name);
  if (global.module == saves::kHost && declared != bound.end() && declared->is_readonly)
    value.cell = 0;
  return value;
}

std::optional<TypedValue> Debuggee::find_enum_value(const std::string& name, std::uint32_t module) {
  saves::ModuleLayouts* types = frames.catalog().types_of(module);
  const std::optional<LayoutId> type =
      types != nullptr ? types->find_enum_with(name) : std::nullopt;
  if (!type) return std::nullopt;
  for (const Layout::Enumerator& named : frames.catalog().layouts()[*type].enumerators) {
    if (named.name == name) return TypedValue{*type, to_word(named.value)};
  }
  return std::nullopt;
}

Operand Debuggee::find_member(const TypedValue& object, const std::string& name,
                              const Module* near) {
  const Layout& layout = values.layout_of(object);
  if (layout.is_handle() && state.env.heap.is_unusable(object.word))
    state.env.heap.raise_unusable(object.word);
  const bool is_array =
      layout.is(Layout::Kind::FixedArray) || layout.is(Layout::Kind::DynamicArray);
  if (is_array && name == "Length")
    return values.integer(static_cast<Word>(values.reader.count_members(object)));

  NearestName nearest(name);
  if (!is_array && values.reader.table_of(object) == nullptr) {
    for (const NamedValue& field : values.reader.members(object, 0, SIZE_MAX)) {
      if (field.name == name) return values.keep(field.value);
      nearest.consider(field.name);
    }
  }
  if (auto attribute = find_attribute(values.lineage_of(object), name, &object, near))
    return *std::move(attribute);
  for (const Attribute& field : foreign_.fields_of(object)) {
    if (field.name == name) return field;
  }
  for (const Attribute& attribute : attributes_of(object)) nearest.consider(attribute.name);
  refuse("{} has no field or attribute '{}'{}", values.reader.spell_type(object), name,
         nearest.best().empty() ? ", or no script uses it" : nearest.as_question());
}

std::optional<Attribute> Debuggee::find_attribute(std::span<const std::string> lineage,
                                                  const std::string& name, const TypedValue* object,
                                                  const Module* near) {
  for (const bool is_indexed : {false, true}) {
    const std::string accessor = (is_indexed ? "eti_" : "et_") + name;
    const std::optional<Callee> getter = functions.find_member(lineage, 'g' + accessor, near);
    if (!getter) continue;
    return Attribute{name, *getter,
                     getter->name.substr(0, getter->name.find("::")) + "::s" + accessor, is_indexed,
                     object != nullptr ? std::optional(*object) : std::nullopt};
  }
  return std::nullopt;
}

std::vector<std::string> Debuggee::lineage_named(const std::string& name) {
  const std::optional<LayoutId> type = values.reader.find_type(ForeignPlaces::struct_of(name));
  return type ? values.lineage_of({*type}) : std::vector<std::string>();
}

Attribute Debuggee::find_static_member(const std::string& owner, const std::string& name,
                                       const Module* near) {
  if (auto attribute = find_attribute(lineage_named(owner), name, nullptr, near))
    return *std::move(attribute);
  for (const Attribute& field : foreign_.fields_of(owner)) {
    if (field.name == name) return field;
  }
  refuse("there is no '{}.{}' here", owner, name);
}

std::vector<Attribute> Debuggee::attributes_of(const TypedValue& object) {
  if (state.env.heap.is_unusable(object.word)) return {};
  std::vector<Attribute> attributes = foreign_.fields_of(object);
  std::erase_if(attributes, [](const Attribute& field) { return field.is_indexed; });
  for (const std::string& type : values.lineage_of(object)) {
    if (type == "Anything") continue;
    const std::string prefix = type + "::get_";
    for (const std::string& getter : functions.names_with(prefix)) {
      auto attribute = find_attribute({&type, 1}, getter.substr(prefix.size()), &object, nullptr);
      if (attribute && !attribute->is_indexed && functions.needs_object(attribute->getter) &&
          std::ranges::count(attributes, attribute->name, &Attribute::name) == 0)
        attributes.push_back(*std::move(attribute));
    }
  }
  return attributes;
}

TypedValue Debuggee::element(const TypedValue& array, const TypedValue& index) {
  const Layout& layout = values.layout_of(array);
  if (!layout.is(Layout::Kind::FixedArray) && !layout.is(Layout::Kind::DynamicArray))
    refuse("a value of type {} has no elements", values.reader.spell_type(array));
  if (array.word == 0) raise_null_pointer();
  const Word at = values.convert(index, Sort::Integer);
  const std::size_t count = values.reader.count_members(array);
  if (at >= count) raise_index_out_of_range(as_int(at), static_cast<std::uint32_t>(count));
  return values.keep(values.reader.members(array, at, 1).front().value);
}

TypedValue Debuggee::call(const Callee& callee, const TypedValue* object,
                          std::span<const TypedValue> arguments) {
  const TypedValue result = functions.call(callee, object, arguments);
  if (is_stale) refuse("'{}' has run, and has linked or removed scripts", callee.name);
  return result;
}

TypedValue Debuggee::access(const Attribute& attribute, const Callee& accessor,
                            const TypedValue* value) {
  if (attribute.is_indexed && !attribute.index) refuse("'{}' needs an index", attribute.name);
  const TypedValue* object = attribute.object ? &*attribute.object : nullptr;
  std::vector<TypedValue> arguments;
  if (const std::optional<ForeignPlace>& place = attribute.foreign) {
    const Word index = attribute.index ? values.convert(*attribute.index, Sort::Integer) : 0;
    if (attribute.index && index >= place->count)
      raise_index_out_of_range(as_int(index), place->count);
    if (object != nullptr) arguments.push_back(*std::exchange(object, nullptr));
    arguments.push_back(values.integer(place->offset + index * place->stride));
  } else if (attribute.index) {
    arguments.push_back(*attribute.index);
  }
  if (value != nullptr) arguments.push_back(*value);
  if (attribute.foreign && accessor.natives.at(0).yields)
    refuse("in AGS's engine, only a script can {} '{}'", value != nullptr ? "set" : "read",
           attribute.name);
  return call(accessor, object, arguments);
}

TypedValue Debuggee::read(const Operand& operand) {
  const auto* attribute = std::get_if<Attribute>(&operand);
  if (attribute == nullptr) return std::get<TypedValue>(operand);
  TypedValue value = access(*attribute, attribute->getter, nullptr);
  if (attribute->foreign) value.type = attribute->foreign->number.value_or(value.type);
  return value;
}

TypedValue Debuggee::write(const Operand& operand, const TypedValue& value) {
  const auto* attribute = std::get_if<Attribute>(&operand);
  if (attribute == nullptr) {
    const auto& target = std::get<TypedValue>(operand);
    // Only the compiler knows which pointers the plugin counts for AGS's engine.
    if (may_be_in_plugin_ && values.sort_of(target) == Sort::Pointer &&
        !functions.names_with("pointer.assign").empty())
      refuse("in AGS's engine, this game's pointers cannot be set");
    return values.store(target, value);
  }
  const Function* getter = attribute->getter.function;
  const std::optional<Callee> setter =
      functions.find(attribute->setter, getter != nullptr ? getter->module : nullptr);
  if (!setter) refuse("'{}' is read-only, or no script sets it", attribute->name);
  access(*attribute, *setter, &value);
  return read(operand);
}

TypedValue Debuggee::set_entry(const TypedValue& dictionary, const std::string& name,
                               const TypedValue& value) {
  const TypedValue text = values.reader.string_at(values.convert(value, Sort::Text));
  for (const TextTable::Entry& entry : values.reader.table_of(dictionary)->list()) {
    if (entry.value == 0 || in_quotes(state.env.strings.bytes_at(entry.key)) != name) continue;
    const std::array arguments = {values.keep(values.reader.string_at(entry.key)), text};
    call(functions.find("Dictionary::Set", nullptr).value(), &dictionary, arguments);
    return text;
  }
  refuse("the item of a Set cannot be set; call Remove and Add");
}

void Debuggee::let_go() {
  values.let_go();
  values.reader.drop_stacks();
}

}  // namespace ccs::debugger
