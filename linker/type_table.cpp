#include "linker/type_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/diagnostics.h"

namespace ccs {
namespace {

// Well above the 500 levels of ancestors, fields and dimensions that our compiler allows.
constexpr int kDeepestNesting = 1024;

// Arrays of structs that hold arrays of structs multiply, so a small rtti can ask for any amount.
constexpr std::size_t kMostWork = std::size_t{1} << 22;

bool is_held_by_handle(const Rtti::Type& type) {
  return (type.flags & (Rtti::Type::kManaged | Rtti::Type::kArray)) != 0;
}

}  // namespace

TypeTable::TypeTable() {
  types_.add({.name = "UserObject"});
  types_.add({.name = "DynamicArray"});
  types_.add({.name = "DynamicArray", .stride = kWordSize, .handles = {{0, 1}}});
  host_type("String");
  types_.add({.name = "Delegate", .handles = {{kWordSize, 1}}});
}

TypeId TypeTable::host_type(std::string_view name, std::optional<TypeId> parent) {
  const auto [entry, is_new] =
      by_name_.try_emplace(std::string("ags::").append(name), types_.next_id());
  if (is_new) types_.add({.name = std::string(name)});
  if (parent) types_[entry->second].parent = parent;
  return entry->second;
}

bool TypeTable::is_a(TypeId type, TypeId target) const {
  // Modules that contradict each other can make a ring of parents.
  for (int steps = 0; steps <= kDeepestNesting; ++steps) {
    if (type == target) return true;
    const ManagedType& from = types_[type];
    const ManagedType& to = types_[target];
    if (from.element && to.element) {
      type = *from.element;
      target = *to.element;
    } else if (from.parent) {
      type = *from.parent;
    } else {
      break;
    }
  }
  return false;
}

std::vector<std::string> TypeTable::lineage_of(TypeId type) const {
  std::vector<std::string> lineage;
  std::optional<TypeId> next = type;
  for (int steps = 0; next && steps < kDeepestNesting; ++steps, next = types_[*next].parent) {
    const auto entry = std::ranges::find_if(by_name_, [&](auto& e) { return e.second == *next; });
    if (entry != by_name_.end()) lineage.push_back(entry->first);
  }
  return lineage;
}

TypeId TypeTable::find_or_add(const std::vector<std::string>& lineage, std::uint32_t stride,
                              std::vector<HandleRun> handles) {
  std::optional<TypeId> named;
  for (auto key = lineage.rbegin(); key != lineage.rend(); ++key) {
    const auto [entry, is_new] = by_name_.emplace(*key, types_.next_id());
    if (is_new) types_.add({.name = key->substr(key->rfind(':') + 1), .parent = named});
    named = entry->second;
  }
  const TypeId array = handles.empty() ? TypeId::PlainArray : TypeId::HandleArray;
  const TypeId origin = stride != 0 ? array : named.value_or(TypeId::UntypedObject);
  const ManagedType& known = types_[origin];
  if (known.handles == handles && (handles.empty() || known.stride == stride)) return origin;
  return find_or_add_variant(
      origin,
      {.name = known.name, .parent = origin, .stride = stride, .handles = std::move(handles)});
}

TypeId TypeTable::find_or_add_variant(TypeId origin, const ManagedType& variant) {
  const auto [first, last] = variants_.equal_range(origin);
  const auto found =
      std::find_if(first, last, [&](const auto& entry) { return types_[entry.second] == variant; });
  return found != last ? found->second : variants_.emplace(origin, types_.add(variant))->second;
}

ModuleTypes::ModuleTypes(TypeTable& table, const Rtti& rtti) : table_(table), rtti_(rtti) {
  for (const Rtti::Type& type : rtti.types) locals_.emplace(type.id, Local{&type});
}

TypeId ModuleTypes::cast_target(std::uint32_t id) { return join(id, 0); }

// Modules can disagree about the layout of a type. Each then makes objects of a subtype of its
// own, so that the heap never takes a number for a handle.
TypeId ModuleTypes::object_of(std::uint32_t id) {
  Local& local = find(id, 0);
  if (local.object) return *local.object;
  const TypeId joined = join(id, 0);
  const std::vector<HandleRun>& handles = handles_of(id, 0);
  spend(table_.variants_.count(joined));
  local.object =
      table_[joined].handles == handles
          ? joined
          : table_.find_or_add_variant(
                joined, {.name = table_[joined].name, .parent = joined, .handles = handles});
  return *local.object;
}

TypeId ModuleTypes::array_of(std::uint32_t element_id) {
  Local& local = find(element_id, 0);
  if (local.array) return *local.array;
  ManagedType array = table_[TypeId::HandleArray];
  array.element = join(element_id, 0);
  array.name = table_[*array.element].name + "[]";
  if (!is_held_by_handle(*local.type)) {
    array.stride = local.type->size;
    array.handles = handles_of(element_id, 0);
  }
  spend(table_.variants_.count(*array.element));
  local.array = table_.find_or_add_variant(*array.element, array);
  return *local.array;
}

ModuleTypes::Local& ModuleTypes::find(std::uint32_t id, int nesting) {
  if (nesting > kDeepestNesting) {
    refuse_rtti(fmt::format("types nest more than {} deep", kDeepestNesting));
  }
  const auto found = locals_.find(id);
  if (found == locals_.end()) refuse_rtti(fmt::format("there is no type {}", id));
  return found->second;
}

TypeId ModuleTypes::join(std::uint32_t id, int nesting) {
  Local& local = find(id, nesting);
  if (local.joined) return *local.joined;
  const Rtti::Type& type = *local.type;
  if (type.location >= rtti_.locations.size()) {
    refuse_rtti(fmt::format("type {} has no location", id));
  }

  ManagedType joined{.name = std::string(rtti_.names.at(type.name))};
  if (type.parent_id != 0) joined.parent = join(type.parent_id, nesting + 1);
  const bool is_array = (type.flags & Rtti::Type::kArray) != 0;
  if (is_array && type.base_id != 0) joined.element = join(type.base_id, nesting + 1);

  // The name of an array type does not say which of two structs of one name it holds.
  std::string key =
      joined.element
          ? fmt::format("{}[]", number_of(*joined.element))
          : fmt::format("{}::{}", rtti_.names.at(rtti_.locations[type.location].name), joined.name);
  spend(key.size());
  auto entry = table_.by_name_.find(key);
  // A reload can give a struct another base, and it is then another type.
  if (entry != table_.by_name_.end() && joined.parent &&
      table_[entry->second].parent.value_or(*joined.parent) != joined.parent) {
    key.insert(0, fmt::format("{}<", number_of(*joined.parent)));
    entry = table_.by_name_.find(key);
  }
  if (entry == table_.by_name_.end()) {
    joined.handles = handles_of(id, nesting);
    entry = table_.by_name_.emplace(key, table_.types_.add(std::move(joined))).first;
  } else if (ManagedType& known = table_.types_[entry->second]; !known.parent) {
    known.parent = joined.parent;  // Only scripts know that String is an Anything.
  }
  local.joined = entry->second;
  return entry->second;
}

const std::vector<HandleRun>& ModuleTypes::handles_of(std::uint32_t id, int nesting) {
  Local& local = find(id, nesting);
  if (local.handles) return *local.handles;
  const Rtti::Type& type = *local.type;
  if (std::uint64_t{type.first_field} + type.field_count > rtti_.fields.size()) {
    refuse_rtti(fmt::format("the fields of type {} are missing", id));
  }

  std::vector<HandleRun> runs;
  if (type.parent_id != 0) runs = handles_of(type.parent_id, nesting + 1);
  spend(runs.size() + type.field_count);
  const Rtti::Field* const first = rtti_.fields.data() + type.first_field;
  std::vector<Rtti::Field> fields(first, first + type.field_count);
  std::ranges::stable_sort(fields, {}, &Rtti::Field::offset);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::uint32_t end = i + 1 < fields.size() ? fields[i + 1].offset : type.size;
    if (end > fields[i].offset) add_field(runs, fields[i], end - fields[i].offset, nesting + 1);
  }
  return local.handles.emplace(std::move(runs));
}

// The length of an array comes from the room that it takes, because AGS gives one with several
// dimensions the sum of them as its element count.
void ModuleTypes::add_field(std::vector<HandleRun>& runs, const Rtti::Field& field,
                            std::uint32_t size, int nesting) {
  const bool is_pointer = (field.flags & Rtti::Field::kPointer) != 0;
  const bool is_fixed_array = !is_pointer && (field.flags & Rtti::Field::kArray) != 0;
  if (is_pointer) return add_run(runs, {field.offset, 1});
  if (!locals_.contains(field.type_id)) return;

  const Rtti::Type& type = *find(field.type_id, nesting).type;
  if (is_held_by_handle(type)) {
    return add_run(runs, {field.offset, is_fixed_array ? size / kWordSize : 1});
  }
  const std::vector<HandleRun>& inner = handles_of(field.type_id, nesting);
  if (inner.empty() || type.size == 0) return;
  const std::uint32_t count = is_fixed_array ? size / type.size : 1;
  for (std::uint32_t i = 0; i < count; ++i) {
    for (const HandleRun& run : inner) {
      add_run(runs, {field.offset + i * type.size + run.offset, run.count});
    }
  }
}

void ModuleTypes::add_run(std::vector<HandleRun>& runs, HandleRun run) {
  spend(1);
  const std::uint64_t end = runs.empty() ? 0 : runs.back().end();
  if (run.count == 0 || run.offset < end) return;
  if (!runs.empty() && run.offset == end) {
    runs.back().count += run.count;
  } else {
    runs.push_back(run);
  }
}

void ModuleTypes::spend(std::size_t work) {
  work_ += work;
  if (work_ > kMostWork) refuse_rtti("its managed types have too many pointer fields");
}

void refuse_rtti(const std::string& reason) {
  throw_error(Problem::InvalidRtti, "invalid rtti: " + reason);
}

}  // namespace ccs
