// The half of the builder that makes structs and arrays.
#include "runtime/saves/object_builder.h"

#include <unordered_set>

namespace ccs::saves {
namespace {

using Kind = ObjectType::Kind;

// The values in the record of a struct or an array.
[[gnu::always_inline]] inline std::pair<std::uint32_t, const std::uint8_t*> values_in(
    ByteSpan body, const Target& target) {
  if (target.saved->kind == Kind::Struct) return {1, body.data()};
  const ArrayBody array(body, target.plan->from_size);
  return {array.length, array.elements.data()};
}

}  // namespace

ObjectBuilder::ObjectBuilder(const Snapshot& snapshot, Originals originals, Catalog& catalog,
                             const Matching& matching, Converter& converter, Losses& losses)
    : snapshot_(snapshot),
      originals_(originals.addresses),
      originals_are_up_to_date_(originals.are_up_to_date),
      catalog_(catalog),
      state_(catalog.engine_state()),
      heap_(state_.env.heap),
      memory_(state_.env.memory),
      matching_(matching),
      converter_(converter),
      losses_(losses),
      targets_(snapshot, catalog, matching, converter, losses),
      made_(snapshot.object_count()) {
  for (auto& [name, entity] : catalog.fixed_entities())
    fixed_entities_.emplace(std::move(name), entity);
}

[[gnu::always_inline]] inline Address ObjectBuilder::make_plain(ObjectId id, ByteSpan body,
                                                                const Target& target) {
  const Plan& plan = *target.plan;
  Address object = original_of(id);
  if (object != 0 && originals_are_up_to_date_) return fits(object, target) ? object : 0;
  const bool is_kept = object != 0 && target.can_copy &&
                       (heap_.header(object).type == target.type || !target.saved->is_typed);
  if (!is_kept && target.saved->kind == Kind::Array) {
    object = heap_.new_array(target.type, as_int(values_in(body, target).first), plan.to_size);
  } else if (!is_kept) {
    // An untyped object may be of a derived type, whose further fields no handle shows.
    expect(body.size() >= plan.from_size, "an object is too short for its type");
    const ByteSpan rest = body.subspan(target.is_unchanged ? plan.from_size : body.size());
    object = heap_.new_object(target.type, plan.to_size + static_cast<Word>(rest.size()));
    if (!rest.empty()) std::memcpy(memory_.at(object + plan.to_size), rest.data(), rest.size());
  }
  if (target.has_handles) {
    unfilled_.push_back(id);
  } else if (!is_kept) {
    const auto [count, values] = values_in(body, target);
    const auto no_handles = [](ObjectId, const Holder&, std::uint8_t*) {};
    converter_.run(plan, count, values, memory_.at(object), no_handles);
  }
  return object;
}

[[gnu::always_inline]] inline Address ObjectBuilder::find_or_make(ObjectId id,
                                                                  const Holder& holder) {
  const ObjectRecord record = snapshot_.record_of(id);
  Made& made = made_[id - 1];
  if (made.target != kNone && targets_[made.target].saved->kind == Kind::Array) {
    return targets_.check(targets_[made.target], holder) ? made.object : 0;
  }
  const Target* target = targets_.find(record.type, holder);
  if (target == nullptr) return 0;
  if (made.target != kNone) return made.object;
  made.target = target->index;
  return made.object = target->plan != nullptr ? make_plain(id, record.body, *target)
                                               : make_other(id, record.body, *target->saved);
}

bool ObjectBuilder::fits(Address original, const Target& target) const {
  const ObjectHeader header = heap_.header(original);
  const std::uint64_t size = target.plan->to_size;
  return (header.type == target.type || !target.saved->is_typed) &&
         (target.saved->kind == Kind::Array ? header.size == size * header.length
                                            : header.size >= size);
}

Address ObjectBuilder::surviving_object(ObjectId id) const {
  const bool needs_converting =
      !originals_are_up_to_date_ && snapshot_.types[snapshot_.record_of(id).type].has_layout();
  return made_object(id) != 0 || needs_converting ? made_object(id) : original_of(id);
}

const Plan* ObjectBuilder::plan_that_made(ObjectId id) const {
  if (made_object(id) == 0 || (originals_are_up_to_date_ && original_of(id) != 0)) return nullptr;
  return targets_[made_[id - 1].target].plan;
}

std::optional<LayoutId> ObjectBuilder::layout_of_survivor(ObjectId id) {
  static const Subject kNobody{};
  const Target* target = targets_.find(snapshot_.record_of(id).type, {.subject = &kNobody});
  if (target == nullptr || !fits(original_of(id), *target)) return std::nullopt;
  return target->layout;
}

Address ObjectBuilder::object_for(ObjectId id, const Holder& holder) {
  return id != 0 ? find_or_make(id, holder) : 0;
}

[[gnu::always_inline]] inline void ObjectBuilder::fill_plain(ByteSpan body, const Target& target,
                                                             Address object) {
  const auto store = [&](ObjectId id, const Holder& holder, std::uint8_t* place) {
    const Address child = id != 0 ? find_or_make(id, holder) : 0;
    write_unaligned(place, child);
    heap_.retain(child);
  };
  const auto [count, values] = values_in(body, target);
  converter_.run(*target.plan, count, values, memory_.at(object), store);
}

// The plan runs on a copy, only to show where the handles are.
void ObjectBuilder::revise(ByteSpan body, const Target& target, Address object) {
  const auto [count, values] = values_in(body, target);
  std::vector<std::uint8_t> copy(body.size());
  const auto compare = [&](ObjectId id, const Holder& holder, const std::uint8_t* at) {
    const Address place = object + static_cast<Word>(at - copy.data());
    const Address child = object_for(id, holder);
    if (child != memory_.load(place)) revisions_.emplace_back(place, child);
  };
  converter_.run(*target.plan, count, values, copy.data(), compare);
}

void ObjectBuilder::fill_all() {
  while (!unfilled_.empty() || entities_filled_ < entities_.size()) {
    if (unfilled_.empty()) {
      find_references(entities_filled_++);
      continue;
    }
    const ObjectId id = unfilled_.back();
    unfilled_.pop_back();
    const auto [object, target] = made_[id - 1];
    if (object == original_of(id)) {
      revise(snapshot_.record_of(id).body, targets_[target], object);
    } else {
      fill_plain(snapshot_.record_of(id).body, targets_[target], object);
    }
  }
}

std::optional<std::uint32_t> ObjectBuilder::map_offset(ObjectId id, std::uint32_t offset) {
  const Made made = made_[id - 1];
  const Target& target = targets_[made.target];
  Layouts& layouts = catalog_.layouts();
  const ObjectType& saved = *target.saved;
  if (offset != 0 && originals_.empty() &&
      (saved.kind == Kind::Entity || saved.kind == Kind::FixedEntity)) {
    const Object entity = reference_to(made.object);
    if (!entity) return std::nullopt;
    return layouts.map_offset(saved.layout, catalog_.fields_of(*control_block_of(entity).type),
                              offset);
  }
  if (target.is_unchanged) return offset;
  // A frame may hold a struct as its base, but would misread any other change.
  if (saved.kind == Kind::Array ||
      layouts[saved.layout].ancestors != layouts[target.layout].ancestors) {
    return std::nullopt;
  }
  return offset == 0 ? 0 : layouts.map_offset(saved.layout, target.layout, offset);
}

Object ObjectBuilder::reference_to(Address object) const {
  return heap_.is_dead(object) ? Object() : Object(state_.context.control_block(object, nullptr));
}

void ObjectBuilder::commit() {
  for (const auto& [place, object] : revisions_) heap_.store_handle(place, object);
  for (const Entity& entity : entities_) {
    if (!entity.object) continue;
    std::ranges::copy(entity.fields, memory_.at(control_block_of(entity.object).object));
  }
  if (originals_.empty()) return;
  const std::vector<Address> watched = heap_.watched_objects();
  const std::unordered_set<Address> referred_to(watched.begin(), watched.end());
  for (ObjectId id = 1; !watched.empty() && id <= snapshot_.object_count(); ++id) {
    const Address object = made_object(id);
    if (object != 0 && object != original_of(id) && referred_to.contains(original_of(id)))
      redirect_references(state_.context, original_of(id), object);
  }
}

}  // namespace ccs::saves
