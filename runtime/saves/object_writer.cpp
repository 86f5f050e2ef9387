#include "runtime/saves/object_writer.h"

#include <algorithm>

#include "runtime/library/file_object.h"
#include "runtime/library/text_table.h"
#include "runtime/saves/external_handles.h"
#include "runtime/saves/restorers.h"

namespace ccs::saves {

using Kind = ObjectType::Kind;

ObjectWriter::ObjectWriter(Catalog& catalog, Snapshot& snapshot, Purpose purpose)
    : catalog_(catalog),
      state_(catalog.engine_state()),
      heap_(state_.env.heap),
      memory_(state_.env.memory),
      snapshot_(snapshot),
      purpose_(purpose),
      shapes_(catalog, snapshot.types),
      ids_((std::size_t{memory_.mask} + 1) / BlockAllocator::kGranule * sizeof(ObjectId)) {
  snapshot.types.push_back(
      {.kind = Kind::String, .lineage = state_.env.types.lineage_of(TypeId::String)});
  snapshot.types.push_back({.kind = Kind::Delegate});
  for (auto& [name, entity] : catalog.fixed_entities())
    fixed_names_.emplace(entity, std::move(name));
  const std::size_t most_objects = heap_.bytes_in_use() / BlockAllocator::kGranule;
  found_.reserve(most_objects);
  snapshot.records.reserve(most_objects);
}

ObjectId ObjectWriter::id_of_fixed(Address object) {
  if (!fixed_names_.contains(object)) return 0;
  ObjectId& id = other_ids_[object];
  return id != 0 ? id : id = add(object, LayoutId::AnyHandle);
}

ObjectId ObjectWriter::id_of_literal(Address text) {
  ObjectId& id = other_ids_[text];
  return id != 0 ? id : id = add(text, kLiteral);
}

std::vector<Address> ObjectWriter::addresses() const {
  std::vector<Address> all;
  all.reserve(found_.size());
  for (const Found& found : found_) all.push_back(found.slot != kLiteral ? found.object : 0);
  return all;
}

[[gnu::always_inline]] inline void ObjectWriter::translate(std::uint8_t* bytes,
                                                           const std::vector<Slot>& slots) {
  for (const Slot& slot : slots) {
    write_unaligned(bytes + slot.offset,
                    id_of(read_unaligned<Word>(bytes + slot.offset), slot.layout));
  }
}

std::uint32_t ObjectWriter::write_value(Address address, LayoutId layout) {
  const std::uint32_t position = snapshot_.data.size();
  snapshot_.data.put(as_text(memory_.range(address, snapshot_.layouts[layout].size)));
  translate(snapshot_.data.at(position), snapshot_.layouts.slots_of(layout));
  return position;
}

[[gnu::always_inline]] inline std::uint32_t ObjectWriter::write_plain_body(Found found,
                                                                           ObjectHeader header) {
  const Shape& shape = shapes_.of(header, found.slot);
  const std::uint32_t count = shape.is_array ? header.length : 1;
  const std::uint32_t stride = count > 1 ? header.size / count : header.size;
  if (header.size > heap_.capacity_of(found.object) || stride * count != header.size ||
      (!shape.is_array && header.length != 0) || as_int(count) < 0) {
    throw_error(Problem::CannotSave, "a damaged script has overwritten the header of an object");
  }
  if (shape.is_array) snapshot_.data.put(count);
  std::uint8_t* bytes = snapshot_.data.extend(header.size);
  std::memcpy(bytes, memory_.at(found.object), header.size);
  if (shape.slots.empty()) return shape.type;
  for (std::uint32_t i = 0; i < count; ++i) translate(bytes + std::size_t{i} * stride, shape.slots);
  return shape.type;
}

[[gnu::always_inline]] inline std::uint32_t ObjectWriter::write_body(Found found) {
  if (found.slot == kLiteral || state_.env.strings.is_string(found.object)) {
    const bool is_kept = purpose_ == Purpose::Reload && found.slot != kLiteral;
    if (!is_kept) snapshot_.data.put(state_.env.strings.bytes_at(found.object));
    return kStringType;
  }
  if (heap_.is_dead(found.object) || heap_.host_data(found.object) != nullptr) [[unlikely]] {
    return write_host_body(found.object);
  }
  const ObjectHeader header = heap_.header(found.object);
  if (!state_.env.types.contains(header.type)) heap_.type_of(found.object);  // Raises the fault.
  if (header.type == TypeId::Delegate) return write_delegate(found.object);
  return write_plain_body(found, header);
}

[[gnu::always_inline]] inline void ObjectWriter::write_record(Found found) {
  Buffer& data = snapshot_.data;
  const std::uint32_t position = data.size();
  snapshot_.records.push_back(position);
  data.extend(ObjectRecord::kHeadSize);
  const std::uint32_t type = write_body(found);
  write_unaligned(data.at(position), type);
  write_unaligned(data.at(position + kWordSize), data.size() - position - ObjectRecord::kHeadSize);
}

bool ObjectWriter::is_excluded(Address object) const {
  return purpose_ == Purpose::Save && heap_.is_object(object) &&
         heap_.host_data(object) != nullptr &&
         Restorers::of(state_).is_excluded(heap_.type_of(object).name);
}

void ObjectWriter::write_records() {
  while (snapshot_.records.size() < found_.size()) write_record(found_[snapshot_.records.size()]);
  while (!second_opinions_.empty()) {
    const auto [id, slot] = second_opinions_.back();
    second_opinions_.pop_back();
    reconsider(id, slot);
  }
}

// The bytes of a record do not depend on its type, so only that has to change.
void ObjectWriter::reconsider(ObjectId id, LayoutId slot) {
  const Address object = found_[id - 1].object;
  const ObjectHeader header = heap_.header(object);
  const Shape& shape = shapes_.of(header, slot);
  const ObjectRecord record = snapshot_.record_of(id);
  if (heap_.is_dead(object) || heap_.host_data(object) != nullptr) return;
  if (!shapes_.is_better(shape.type, record.type)) return;
  found_[id - 1].slot = slot;
  write_unaligned(snapshot_.data.at(snapshot_.records[id - 1]), shape.type);
  if (header.type != TypeId::HandleArray || header.size != header.length * kWordSize) return;
  for (Word i = 0; i < header.length; ++i) {
    id_of(memory_.load(object + i * kWordSize), shape.slots.front().layout);
  }
}

std::uint32_t ObjectWriter::host_type(Kind kind, Address object, LayoutId layout) {
  const TypeId type = state_.env.types.host_type(heap_.type_of(object).name);
  const auto next = static_cast<std::uint32_t>(snapshot_.types.size());
  const auto [entry, is_new] = host_types_.try_emplace({kind, type, layout}, next);
  if (is_new) {
    snapshot_.types.push_back(
        {.kind = kind, .layout = layout, .lineage = state_.env.types.lineage_of(type)});
  }
  return entry->second;
}

std::uint32_t ObjectWriter::write_host_body(Address object) {
  Buffer& data = snapshot_.data;
  if (heap_.is_dead(object)) {
    data.put(std::min(heap_.header(object).size, heap_.capacity_of(object)));
    return host_type(Kind::DeadEntity, object);
  }
  const HostData& outside = *heap_.host_data(object);
  if (const auto* table = dynamic_cast<const TextTable*>(&outside)) {
    if (purpose_ == Purpose::Reload) return host_type(Kind::Table, object);
    data.put(to_word(table->is_sorted()));
    data.put(to_word(table->compare_style()));
    for (const TextTable::Entry& entry : table->list()) {
      data.put(id_of(entry.key, LayoutId::AnyHandle));
      data.put(id_of(entry.value, LayoutId::AnyHandle));
    }
    return host_type(Kind::Table, object);
  }
  if (const std::optional<FileState> file = file_state(outside)) {
    data.put(to_word(file->is_open));
    data.put(file->path);
    return host_type(Kind::File, object);
  }
  return write_entity(object);
}

std::uint32_t ObjectWriter::write_delegate(Address delegate) {
  const Delegates& delegates = state_.context.delegates;
  const auto [entry, is_new] = callees_.try_emplace(delegates.index_in(delegate));
  auto& [index, owner] = entry->second;
  if (is_new) {
    const DelegateTarget* target = delegates.find(entry->first);
    if (target == nullptr)
      throw_error(Problem::CannotSave, "a damaged script has overwritten a delegate");
    std::uint32_t module = kHost;
    if (target->module) {
      module = delegates.is_gone(*target)
                   ? Callee::kUnlinked
                   : catalog_.place_of(&state_.context.modules.at(*target->module));
    }
    index = static_cast<std::uint32_t>(snapshot_.callees.size());
    owner = catalog_.owner_of(module, target->function);
    snapshot_.callees.push_back({module, target->module_name, target->function, target->signature});
  }
  snapshot_.data.put(index);
  snapshot_.data.put(id_of(delegates.object_in(delegate), owner));
  return kDelegateType;
}

std::uint32_t ObjectWriter::write_entity(Address object) {
  const Object entity(state_.context.control_block(object, nullptr));
  const EngineControlBlock& block = control_block_of(entity);
  const bool is_fixed = block.fixed_handle != 0;
  const std::string type_name = entity.type_name();
  if (!is_fixed && purpose_ == Purpose::Save && Restorers::of(state_).is_excluded(type_name))
    return host_type(Kind::ExcludedEntity, object);
  if (block.type == nullptr)
    throw_error(Problem::CannotSave, "a " + type_name + " cannot be saved");
  const LayoutId fields = catalog_.fields_of(*block.type);
  const std::uint32_t type = host_type(is_fixed ? Kind::FixedEntity : Kind::Entity, object, fields);
  if (purpose_ == Purpose::Reload) return type;

  const EntityRestorer* restorer = Restorers::of(state_).find(type_name);
  std::vector<Object> references;
  if (restorer != nullptr && restorer->list_references)
    references = restorer->list_references(entity);
  const auto* handles = state_.extensions.find<ExternalHandles>();
  const auto ags = handles != nullptr ? handles->entry_of(block.entity) : ExternalHandles::Entry();

  Buffer& data = snapshot_.data;
  write_value(object & memory_.mask, fields);
  data.put(to_word(ags.handle));
  data.put(to_word(ags.references));
  data.put(static_cast<Word>(references.size()));
  for (const Object& reference : references) {
    data.put(id_of(state_.context.handle_of(reference.control_block().get()), LayoutId::AnyHandle));
  }
  const std::string bytes = is_fixed ? fixed_names_.at(object) : entity.serialise();
  // With bytes, the restorer may well be set only when the host restores.
  if (bytes.empty() && restorer == nullptr) {
    throw_error(
        Problem::CannotSave,
        "a '" + type_name +
            "' could never be restored, as its type has neither 'serialise' nor a restorer: see "
            "set_restorer, or exclude_from_saves");
  }
  data.put(bytes);
  return type;
}

}  // namespace ccs::saves
