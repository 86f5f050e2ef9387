#include "runtime/saves/module_layouts.h"

#include <algorithm>

#include "support/ascii.h"
#include "support/name_notes.h"

namespace ccs::saves {
namespace {

using enum Layout::Kind;

constexpr std::uint32_t kLargestSize = 1U << 30;
constexpr std::size_t kMostDimensions = 32;
constexpr std::string_view kTooDeep = "is nested too deeply for a save";

bool has(const Rtti::Type* type, std::uint32_t flag) {
  return type != nullptr && (type->flags & flag) != 0;
}

Layout::Kind kind_of(const Rtti::Type& type, std::string_view name) {
  if (has(&type, Rtti::Type::kStruct)) return Struct;
  if (name == "string") return Text;
  if (name == "float" && type.size == kWordSize) return Float;
  return type.size == 1 || type.size == 2 || type.size == kWordSize ? Integer : Opaque;
}

// Innermost first. Empty unless they multiply to the count.
std::vector<std::uint32_t> parse_dimensions(std::string_view text, std::uint32_t count) {
  std::vector<std::uint32_t> dimensions;
  while (text.size() > 1 && dimensions.size() < kMostDimensions) {
    const std::string_view digits = text.substr(0, text.find_first_of(",]"));
    const std::uint32_t dimension = ascii::parse_number<std::uint32_t>(digits).value_or(0);
    if (dimension == 0 || count % dimension != 0) return {};
    count /= dimension;
    dimensions.insert(dimensions.begin(), dimension);
    text.remove_prefix(std::min(digits.size() + 1, text.size()));
  }
  return count == 1 ? dimensions : std::vector<std::uint32_t>();
}

std::map<std::uint64_t, std::set<std::uint32_t>> bounds_by_size(const Module& module) {
  std::map<std::uint64_t, std::set<std::uint32_t>> bounds;
  for (const Function& function : module.bodies) {
    std::uint32_t bound = 0;
    for (std::uint32_t at = function.entry; at < function.end; at = function.at(at).end()) {
      const Instruction next = function.at(at);
      if (bound != 0 && next.opcode() == Opcode::Mul)
        bounds[std::uint64_t{bound} * next.literal(1)].insert(bound);
      bound = next.opcode() == Opcode::CheckBounds ? next.literal(1) : 0;
    }
  }
  return bounds;
}

}  // namespace

Declared with_notes(Declared declared, const NameTable& names, std::uint32_t name) {
  declared.type_id = notes::declared_type_id(names, name, declared.type_id);
  declared.dimensions = notes::find(names, name, notes::kDimensions).value_or("");
  return declared;
}

ModuleLayouts::ModuleLayouts(const Rtti& rtti, const Module* owner, std::uint32_t module,
                             Layouts& layouts, TypeTable& heap_types)
    : owner_(owner),
      rtti_(rtti),
      module_(module),
      layouts_(layouts),
      heap_types_(heap_types, rtti_) {
  for (const Rtti::Type& type : rtti_.types) {
    types_.emplace(type.id, &type);
    if (!has(&type, Rtti::Type::kArray)) ids_by_name_.emplace(rtti_.names.at(type.name), type.id);
    if (has(&type, Rtti::Type::kArray)) arrays_by_element_.emplace(type.base_id, type.id);
  }
}

LayoutId ModuleLayouts::describe(const Declared& declared) {
  const LayoutId layout = declared_layout(declared, 0);
  resolve_handles();
  return layout;
}

std::optional<LayoutId> ModuleLayouts::find(std::string_view name) {
  const auto id = ids_by_name_.find(name);
  if (id == ids_by_name_.end()) return std::nullopt;
  const LayoutId layout = value(id->second, 0);
  resolve_handles();
  return layout;
}

std::optional<LayoutId> ModuleLayouts::find_element(std::string_view name) {
  const auto id = ids_by_name_.find(name);
  return id != ids_by_name_.end() ? std::optional(element_with_id(id->second)) : std::nullopt;
}

LayoutId ModuleLayouts::dynamic_array_of(LayoutId element) {
  return describe({ids_[element], Rtti::Field::kPointer | Rtti::Field::kArray});
}

void ModuleLayouts::describe_enums_used_as_numbers() {
  for (const Rtti::Type& type : rtti_.types) {
    if (notes::find(rtti_.names, type.name, notes::kNumber)) element_with_id(type.id);
  }
}

std::optional<LayoutId> ModuleLayouts::find_enum_with(std::string_view value_name) {
  if (enums_by_value_.empty()) {
    enums_by_value_[""] = 0;
    for (const Rtti::Type& type : rtti_.types) {
      if (has(&type, Rtti::Type::kStruct | Rtti::Type::kManaged | Rtti::Type::kArray)) continue;
      for (const Layout::Enumerator& named : layouts_[value(type.id, 0)].enumerators)
        enums_by_value_.emplace(named.name, type.id);
    }
  }
  const auto found = enums_by_value_.find(value_name);
  return found != enums_by_value_.end() ? std::optional(value(found->second, 0)) : std::nullopt;
}

std::optional<TypeId> ModuleLayouts::object_type(LayoutId body) try {
  return heap_types_.object_of(ids_[body]);
} catch (const Error&) {
  return std::nullopt;
}

std::optional<TypeId> ModuleLayouts::array_type(LayoutId element, std::uint32_t nesting) try {
  std::uint32_t id = ids_[element];
  for (; nesting > 0; --nesting) {
    const auto array = arrays_by_element_.find(id);
    if (array == arrays_by_element_.end()) return std::nullopt;
    id = array->second;
  }
  return heap_types_.array_of(id);
} catch (const Error&) {
  return std::nullopt;
}

const Rtti::Type* ModuleLayouts::type_with_id(std::uint32_t id) const {
  const auto found = types_.find(id);
  return found != types_.end() ? found->second : nullptr;
}

LayoutId ModuleLayouts::declared_layout(const Declared& declared, std::uint32_t depth) {
  const bool is_array = (declared.flags & Rtti::Field::kArray) != 0;
  if ((declared.flags & Rtti::Field::kPointer) != 0) {
    return add_handle(is_array ? DynamicArray : Pointer, declared.type_id);
  }
  const LayoutId one = element(declared.type_id, depth);
  return is_array ? fixed_array(one, declared) : one;
}

LayoutId ModuleLayouts::fixed_array(LayoutId element, const Declared& declared) {
  const std::uint32_t stride = std::max(layouts_[element].size, 1U);
  const std::uint32_t most = declared.room.value_or(kLargestSize) / stride;
  // A struct ends on a whole word, so there may be a little room to spare.
  const bool has_rows =
      declared.room && layouts_[element].size != 0 &&
      *declared.room >= std::uint64_t{declared.element_count} * stride + kWordSize;
  const std::uint32_t count =
      has_rows || (declared.element_count > most && layouts_[element].size != 0)
          ? most
          : declared.element_count;
  const std::vector<std::uint32_t> dimensions = parse_dimensions(declared.dimensions, count);
  if (dimensions.empty()) {
    const LayoutId array = layouts_.add_array(element, count);
    if (count == declared.element_count) return array;
    layouts_[array].name = kUnknownRows;
    layouts_[array].signature = rows_shown_by_code(layouts_[array].size, declared.element_count);
    return array;
  }
  for (const std::uint32_t dimension : dimensions) element = layouts_.add_array(element, dimension);
  return element;
}

// AGS's compiler records only the sum of the dimensions, which is the same for [2,3] and [3,2]. But
// it checks a first index against the number of rows, and then multiplies it by the size of a row.
std::string ModuleLayouts::rows_shown_by_code(std::uint32_t size, std::uint32_t sum_of_dimensions) {
  if (owner_ == nullptr) return "";
  if (!bounds_) bounds_ = bounds_by_size(*owner_);
  const std::set<std::uint32_t>& bounds = (*bounds_)[size];
  const bool has_one = !bounds.empty() && *bounds.begin() < sum_of_dimensions &&
                       (bounds.size() == 1 || *std::next(bounds.begin()) >= sum_of_dimensions);
  return has_one ? std::to_string(*bounds.begin()) : "";
}

LayoutId ModuleLayouts::element(std::uint32_t id, std::uint32_t depth) {
  const Rtti::Type* type = type_with_id(id);
  if (!has(type, Rtti::Type::kArray)) {
    return has(type, Rtti::Type::kManaged) ? add_handle(Pointer, id) : value(id, depth);
  }
  for (std::uint32_t i = 0; i < Layouts::kDeepest && has(type, Rtti::Type::kArray); ++i) {
    id = type->base_id;
    type = type_with_id(id);
  }
  if (!has(type, Rtti::Type::kArray)) return add_handle(DynamicArray, id);
  layouts_.note_omission(rtti_.names.at(type->name), kTooDeep);
  return add_handle(DynamicArray, 0);
}

LayoutId ModuleLayouts::add_handle(Layout::Kind kind, std::uint32_t id) {
  if (has(type_with_id(id), Rtti::Type::kArray)) return element(id, 0);
  const auto [entry, is_new] = handles_.try_emplace({kind, id});
  if (is_new) {
    entry->second = layouts_.add({.kind = kind, .module = module_});
    ids_[entry->second] = id;
    unresolved_.emplace_back(entry->second, id);
  }
  return entry->second;
}

void ModuleLayouts::resolve_handles() {
  while (!unresolved_.empty()) {
    const auto [handle, id] = unresolved_.back();
    unresolved_.pop_back();
    if (layouts_[handle].is(DynamicArray)) {
      layouts_[handle].element = element(id, 0);
    } else if (const LayoutId body = value(id, 0); layouts_[body].is(Struct)) {
      layouts_[handle].element = body;
    }
  }
}

LayoutId ModuleLayouts::value(std::uint32_t id, std::uint32_t depth) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  const Rtti::Type* type = type_with_id(id);
  Layout layout{.kind = Opaque, .size = 0, .module = module_};
  if (type != nullptr && depth >= Layouts::kDeepest) {
    layouts_.note_omission(rtti_.names.at(type->name), kTooDeep);
  } else if (type != nullptr && type->size <= kLargestSize) {
    layout.name = rtti_.names.at(type->name);
    layout.kind = kind_of(*type, layout.name);
    layout.size = type->size;
    if (layout.is(Integer) && layout.size == kWordSize) add_enumerators(layout, *type);
  }
  if (layout.is(Struct)) {
    values_[id] = layouts_.add_opaque(0, {});  // For a struct that claims to hold itself.
    add_fields(layout, *type, depth + 1);
  }
  const LayoutId added = layouts_.add(std::move(layout));
  ids_[added] = id;
  return values_[id] = added;
}

// In a damaged object, any number of types could share one long list of values.
void ModuleLayouts::add_enumerators(Layout& layout, const Rtti::Type& type) {
  if (bytes_of_notes_ > rtti_.names.bytes.size()) return;
  for (const std::string_view mark : {notes::kValue, notes::kAlias}) {
    const auto add = [&](std::string_view note) {
      const auto [number, name] = notes::split(note);
      if (const auto parsed = ascii::parse_number<std::int32_t>(number))
        layout.enumerators.push_back({std::string(name), *parsed, mark == notes::kAlias});
    };
    bytes_of_notes_ += notes::for_each(rtti_.names, type.name, mark, add) / 2;
  }
  layout.is_used_as_number = notes::find(rtti_.names, type.name, notes::kNumber).has_value();
  layout.size_enumerator = notes::find(rtti_.names, type.name, notes::kSize).value_or("");
}

void ModuleLayouts::add_fields(Layout& layout, const Rtti::Type& type, std::uint32_t depth) {
  if (type.location < rtti_.locations.size()) {
    layout.location = rtti_.names.at(rtti_.locations[type.location].name);
  }
  if (const auto signature = notes::find(rtti_.names, type.name, notes::kSignature))
    layout.signature = std::string(notes::kSignature).append(*signature);
  std::uint32_t end = 0;
  const auto add = [&](Layout::Field field) {
    const Layout& held = layouts_[field.layout];
    if (field.offset < end || field.offset + std::uint64_t{held.size} > layout.size) return;
    if (held.depth + kMostDimensions + 2 >= Layouts::kDeepest)
      return layouts_.note_omission(layout.name, kTooDeep);
    end = field.offset + held.size;
    layout.fields.push_back(std::move(field));
  };

  if (type.parent_id != 0) {
    const Layout& parent = layouts_[value(type.parent_id, depth)];
    if (parent.ancestors.size() + 1 >= Layouts::kDeepest) {
      layouts_.note_omission(layout.name, kTooDeep);
    } else if (!layouts_.may_inherit(parent)) {
      layouts_.note_omission(layout.name, "and others inherit too many fields in all for a save");
    } else {
      layout.ancestors = parent.ancestors;
      layout.ancestors.insert(layout.ancestors.begin(), parent.name);
      std::ranges::for_each(parent.fields, add);
    }
  }
  if (std::uint64_t{type.first_field} + type.field_count > rtti_.fields.size()) return;
  const Rtti::Field* const first = rtti_.fields.data() + type.first_field;
  std::vector<Rtti::Field> own(first, first + type.field_count);
  std::ranges::stable_sort(own, {}, &Rtti::Field::offset);
  for (std::size_t i = 0; i < own.size() && own[i].offset <= type.size; ++i) {
    const Rtti::Field& field = own[i];
    const std::uint32_t next = std::min(i + 1 < own.size() ? own[i + 1].offset : ~0U, type.size);
    const Declared declared =
        with_notes({field.type_id, field.flags, field.element_count, {}, next - field.offset},
                   rtti_.names, field.name);
    add({std::string(rtti_.names.at(field.name)), field.offset, declared_layout(declared, depth)});
  }
}

}  // namespace ccs::saves
