#include "runtime/saves/restoration.h"

#include <algorithm>
#include <deque>

namespace ccs::saves {
namespace {

ModulePlaces in_order(const Snapshot& snapshot) {
  ModulePlaces places;
  for (std::uint32_t i = 0; i < snapshot.modules.size(); ++i) places.emplace_back(i);
  return places;
}

}  // namespace

Restoration::Restoration(const Snapshot& snapshot,
                         std::optional<std::span<const Address>> originals, Catalog& catalog,
                         const RestoreOptions& options)
    : snapshot_(snapshot),
      catalog_(catalog),
      state_(catalog.engine_state()),
      is_reload_(originals.has_value()),
      losses_(!is_reload_ && options.allows_removals),
      matching_(snapshot, catalog, options.renames,
                originals ? std::optional(in_order(snapshot)) : std::nullopt, losses_),
      converter_(catalog.layouts(), matching_, losses_),
      objects_(snapshot, {originals.value_or(std::span<const Address>())}, catalog, matching_,
               converter_, losses_) {
  // Variables come first, as an array becomes what the first handle to it asks for.
  build_variables(!is_reload_ && options.keeps_unsaved);
  objects_.fill_all();

  const Subject state{"the host"};
  for (const ObjectId id : snapshot.permanent) objects_.object_for(id, {.subject = &state});
  for (const ObjectId id : snapshot.host_objects)
    host_objects_.push_back(objects_.object_for(id, {.subject = &state}));
  objects_.fill_all();

  tasks_ = build_tasks(snapshot, catalog, matching_, objects_, losses_);
  objects_.fill_all();
  catalog.layouts().require_no_omission();
}

void Restoration::build_variables(bool keeps_unsaved) {
  for (const Module* module : catalog_.modules()) {
    images_.push_back({module->data.address, std::vector<std::uint8_t>(module->globals_size)});
    if (keeps_unsaved) {
      begin_with_present_values(*module, images_.back());
    } else {
      module->initialise_globals(images_.back().bytes);
    }
  }
  for (std::uint32_t i = 0; i < snapshot_.variables.size(); ++i) {
    const std::optional<Destination>& destination = matching_.variable(i);
    const bool has_place = destination && !destination->is_constant;
    plans_.push_back(has_place ? &build_variable(snapshot_.variables[i], *destination) : nullptr);
  }
  handles_.insert(handles_.end(), kept_handles_.begin(), kept_handles_.end());
}

void Restoration::begin_with_present_values(const Module& module, Image& image) {
  const Memory memory = state_.env.memory;
  std::copy_n(memory.at(image.address), image.bytes.size(), image.bytes.begin());
  for (const Address place : state_.env.heap.handle_places_in(module.data)) {
    if (memory.load(place) == 0) continue;
    kept_handles_[place] = memory.load(place);
    write_unaligned(&image.bytes[place - image.address], Word{0});
  }
}

const Plan& Restoration::build_variable(const SavedVariable& saved,
                                        const Destination& destination) {
  const Plan& plan = converter_.plan(saved.layout, destination.layout, matching_.subject_of(saved));
  const bool is_bound = destination.module == kHost;
  if (is_bound) {
    const ByteSpan now = state_.env.memory.range(destination.address, plan.to_size);
    images_.push_back({destination.address, {now.begin(), now.end()}});
  }
  Image& image = is_bound ? images_.back() : images_[destination.module];
  // AGS 3.6 keeps the address of an old-style string beside it, and that must stay this engine's.
  std::vector<std::pair<std::uint32_t, Word>> text_pointers;
  if (destination.global == kNone) {
    kept_handles_.erase(kept_handles_.lower_bound(destination.address),
                        kept_handles_.lower_bound(destination.address + plan.to_size));
    for (const std::uint32_t offset : text_pointers_of(*catalog_.modules()[destination.module])) {
      text_pointers.emplace_back(offset, read_unaligned<Word>(&image.bytes[offset]));
    }
  }
  const auto note = [&](ObjectId id, const Holder& holder, std::uint8_t* at) {
    const Address place = image.address + static_cast<Word>(at - image.bytes.data());
    write_unaligned(at, Word{0});
    kept_handles_.erase(place);
    if (is_bound) bound_handles_.push_back(place);
    if (const Address object = objects_.object_for(id, holder))
      handles_.emplace_back(place, object);
  };
  converter_.run(plan, 1, snapshot_.data.at(saved.position),
                 image.bytes.data() + (destination.address - image.address), note);
  for (const auto& [offset, address] : text_pointers)
    write_unaligned(&image.bytes[offset], address);
  return plan;
}

RestoreReport Restoration::report() const {
  RestoreReport report{.losses = is_reload_ ? losses_.list_for_reload() : losses_.list(),
                       .dropped_tasks = tasks_.dropped};
  if (is_reload_) return report;
  report.host.bytes = snapshot_.host_bytes;
  for (const Address object : host_objects_)
    report.host.objects.push_back(objects_.reference_to(object));
  return report;
}

void Restoration::commit(std::optional<Replacement> replacement) {
  TaskTable& tasks = state_.machine.tasks();
  for (const TaskId id : tasks.ids()) tasks.remove(*tasks.find(id));
  if (replacement) state_.context.modules.replace(*std::move(replacement));
  write_variables();
  objects_.commit();
  adopt_tasks(state_, snapshot_, tasks_);
  tasks.last_id = std::max(tasks.last_id, snapshot_.last_task);
  state_.library.random_state() = snapshot_.random_state;
}

Leftovers Restoration::leftovers() const {
  PieceFinder finder(snapshot_, matching_, objects_);
  std::deque<Subject> subjects;
  const bool has_losses = !losses_.list().empty();
  for (std::uint32_t i = 0; has_losses && i < plans_.size(); ++i) {
    const SavedVariable& saved = snapshot_.variables[i];
    if (plans_[i] != nullptr) {
      finder.search({i}, 0, *plans_[i]);
    } else if (!matching_.variable(i) && !saved.is_constant) {
      finder.add({i}, 0, saved.layout, subjects.emplace_back(matching_.subject_of(saved)),
                 saved.name);
    }
  }
  if (has_losses) finder.search_objects();
  std::vector<std::uint32_t> modules;
  for (const Module* module : catalog_.modules()) modules.push_back(module->index);
  return {snapshot_, catalog_.first_layout(),  std::move(modules),
          objects_,  std::move(finder).take(), tasks_.postponed};
}

void Restoration::write_variables() {
  Heap& heap = state_.env.heap;
  for (const Module* module : catalog_.modules()) {
    for (const Address place : heap.handle_places_in(module->data)) heap.store_handle(place, 0);
  }
  for (const Address place : bound_handles_) heap.store_handle(place, 0);
  for (const Image& image : images_)
    std::ranges::copy(image.bytes, state_.env.memory.at(image.address));
  for (const auto& [place, object] : handles_) heap.store_handle(place, object);
}

}  // namespace ccs::saves
