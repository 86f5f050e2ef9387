#include "runtime/saves/pieces.h"

namespace ccs::saves {

using Kind = ObjectType::Kind;

ByteSpan saved_bytes_of(const Snapshot& snapshot, Owner owner) {
  if (owner.variable != kNone) {
    const SavedVariable& variable = snapshot.variables[owner.variable];
    return {snapshot.data.at(variable.position), snapshot.layouts[variable.layout].size};
  }
  const ObjectRecord record = snapshot.record_of(owner.object);
  return record.body.subspan(snapshot.types[record.type].kind == Kind::Array ? kWordSize : 0);
}

void PieceFinder::add(Owner owner, std::uint32_t offset, LayoutId layout, const Subject& subject,
                      std::string_view name, std::string_view placeholder) {
  if (snapshot_.layouts[layout].size == 0) return;
  const auto next = static_cast<std::uint32_t>(pieces_.kinds.size());
  const auto [entry, is_new] = kinds_.try_emplace({layout, &subject}, next);
  if (is_new)
    pieces_.kinds.push_back({layout, subject, std::string(name), std::string(placeholder)});
  pieces_.list.push_back({owner, offset, entry->second});
}

void PieceFinder::search(Owner owner, std::uint32_t offset, const Plan& plan) {
  search(owner, saved_bytes_of(snapshot_, owner), offset, plan, 1);
}

void PieceFinder::search_objects() {
  for (ObjectId id = 1; id <= snapshot_.object_count(); ++id) {
    const Plan* plan = objects_.plan_that_made(id);
    if (plan == nullptr || plan->is_copy() || plan->from_size == 0) continue;
    const ByteSpan bytes = saved_bytes_of(snapshot_, {.object = id});
    const bool is_array = snapshot_.types[snapshot_.record_of(id).type].kind == Kind::Array;
    search({.object = id}, bytes, 0, *plan,
           is_array ? static_cast<std::uint32_t>(bytes.size()) / plan->from_size : 1);
  }
}

void PieceFinder::search(Owner owner, ByteSpan bytes, std::uint32_t offset, const Plan& plan,
                         std::uint32_t count) {
  for (; count > 0; --count, offset += plan.from_size) {
    for (const auto& [from, field, subject] : plan.drops)
      add(owner, offset + from, field->layout, *subject, field->name);
    for (const Plan::Step& step : plan.steps) {
      if (step.action == Plan::Step::Action::Repeat) {
        search(owner, bytes, offset + step.from, *step.inner, step.count);
      } else if (is_lost(step, &bytes[offset + step.from])) {
        add(owner, offset + step.from, step.value.from, *step.value.subject, {},
            snapshot_.layouts.name_of_value(step.value.to, 0));
      }
    }
  }
}

bool PieceFinder::is_lost(const Plan::Step& step, const std::uint8_t* value) const {
  if (step.action == Plan::Step::Action::Handle) {
    const ObjectId id = read_unaligned<Word>(value);
    if (id == 0 || objects_.made_object(id) != 0) return false;
    const ObjectType& type = snapshot_.types[snapshot_.record_of(id).type];
    return type.has_layout() || type.kind == Kind::Delegate;
  }
  return step.action == Plan::Step::Action::Number &&
         snapshot_.layouts[step.value.from].is_enum() &&
         !matching_.new_number(step.value.from, step.value.to, read_unaligned<std::int32_t>(value));
}

}  // namespace ccs::saves
