#include "runtime/saves/dropped_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <iterator>
#include <optional>
#include <unordered_map>
#include <utility>

#include "runtime/binding/faults.h"
#include "runtime/saves/task_builder.h"
#include "support/diagnostics.h"

namespace ccs::saves {
namespace {

ModulePlaces places_of(const std::vector<std::uint32_t>& indices,
                       const std::vector<const Module*>& linked) {
  ModulePlaces places;
  for (const std::uint32_t index : indices) {
    const auto found = std::ranges::lower_bound(linked, index, {}, &Module::index);
    places.emplace_back();
    if (found != linked.end() && (*found)->index == index)
      places.back() = static_cast<std::uint32_t>(found - linked.begin());
  }
  return places;
}

// Builds those pieces and tasks of a remnant that have a place again, beside the engine's state.
class Return {
 public:
  Return(EngineState& state, Remnant& remnant, const Renames& renames)
      : state_(state),
        remnant_(remnant),
        snapshot_(remnant.snapshot),
        layout_count_(snapshot_.layouts.size()),
        addresses_(remnant.addresses()),
        catalog_(state, modules_of(state.env.program), remnant.snapshot.layouts,
                 snapshot_.unlinked),
        matching_(snapshot_, catalog_, renames, places_of(remnant.modules, catalog_.modules()),
                  matching_losses_),
        converter_(catalog_.layouts(), matching_, losses_),
        objects_(snapshot_, {addresses_, true}, catalog_, matching_, converter_, losses_) {}

  void build(const std::set<std::string>& taken) {
    for (const Piece& piece : remnant_.pieces.list) {
      if (!taken.contains(kind_of(piece).name) && has_owner(piece)) build(piece);
    }
    objects_.fill_all();
    tasks_ = build_tasks(snapshot_, catalog_, matching_, objects_, losses_);
    objects_.fill_all();
  }

  void commit(Returned& returned) {
    for (const Value& value : values_)
      std::ranges::copy(value.bytes, state_.env.memory.at(value.address));
    for (const auto& [place, object] : handles_) state_.env.heap.store_handle(place, object);
    for (const auto& [id, whereabouts] : remnant_.objects) {
      if (const Address made = objects_.made_object(id)) *whereabouts = objects_.reference_to(made);
    }
    adopt_tasks(state_, snapshot_, tasks_);
    for (const auto& [saved, task] : tasks_.ready) returned.tasks.push_back(saved->id);
    std::ranges::copy(losses_.list_for_reload(), std::back_inserter(returned.losses));
    if (values_.empty() && tasks_.ready.empty()) return;
    // The matching also misses variables that are no part of the remnant.
    std::ranges::copy_if(
        matching_losses_.list(), std::back_inserter(returned.losses),
        [](const Diagnostic& loss) { return is(loss, Problem::StateNotConverted); });
  }

  Leftovers leftovers() const {
    PieceFinder finder(snapshot_, matching_, objects_);
    for (const Piece& piece : unplaced_) {
      const PieceKind& kind = kind_of(piece);
      finder.add(piece.owner, piece.offset, kind.layout, kind.subject, kind.name, kind.placeholder);
    }
    for (const Value& value : values_)
      finder.search(value.piece.owner, value.piece.offset, *value.plan);
    finder.search_objects();
    return {snapshot_,       layout_count_, remnant_.modules, objects_, std::move(finder).take(),
            tasks_.postponed};
  }

 private:
  struct Place {
    Address address;
    LayoutId layout;
    Word initial_word = 0;
  };
  // Its handles are as they are now, and change in a step of their own.
  struct Value {
    Piece piece;
    const Plan* plan;
    Address address;
    std::vector<std::uint8_t> bytes;
  };

  const PieceKind& kind_of(const Piece& piece) const { return remnant_.pieces.kinds[piece.kind]; }

  bool has_owner(const Piece& piece) const {
    if (piece.owner.variable == kNone) {
      // Another remnant may yet make it again.
      return addresses_[piece.owner.object - 1] != 0 ||
             remnant_.objects.at(piece.owner.object).use_count() > 1;
    }
    const std::uint32_t module = snapshot_.variables[piece.owner.variable].module;
    return module == kHost || matching_.module(module);
  }

  void build(const Piece& piece) {
    const PieceKind& kind = kind_of(piece);
    const std::optional<Destination>* variable =
        piece.owner.variable != kNone ? &matching_.variable(piece.owner.variable) : nullptr;
    if (variable != nullptr && *variable && (*variable)->is_constant) return;
    const std::optional<Place> place =
        variable != nullptr ? place_in_variable(piece) : place_in_object(piece);
    if (!place) return unplaced_.push_back(piece);
    // A script may have put a newer value where the lost one was.
    if (kind.name.empty() && !holds_placeholder(*place, kind)) return;

    const Plan*& plan = plans_[{piece.kind, place->layout}];
    if (plan == nullptr) plan = &converter_.plan(kind.layout, place->layout, kind.subject);
    const ByteSpan now = state_.env.memory.range(place->address, plan->to_size);
    Value value{piece, plan, place->address, {now.begin(), now.end()}};
    const auto note = [&](ObjectId id, const Holder& holder, const std::uint8_t* at) {
      handles_.emplace_back(value.address + static_cast<Word>(at - value.bytes.data()),
                            objects_.object_for(id, holder));
    };
    converter_.run(*plan, 1, &saved_bytes_of(snapshot_, piece.owner)[piece.offset],
                   value.bytes.data(), note);
    values_.push_back(std::move(value));
  }

  bool holds_placeholder(const Place& place, const PieceKind& kind) const {
    const Word word = state_.env.memory.load(place.address);
    return word == place.initial_word ||
           (!kind.placeholder.empty() &&
            snapshot_.layouts.name_of_value(place.layout, as_int(word)) == kind.placeholder);
  }

  std::optional<Place> place_in_variable(const Piece& piece) {
    const std::optional<Destination>& now = matching_.variable(piece.owner.variable);
    if (!now) return std::nullopt;
    const LayoutId was = snapshot_.variables[piece.owner.variable].layout;
    const auto part =
        catalog_.layouts().find_part(was, now->layout, {piece.offset, kind_of(piece).layout});
    if (!part) return std::nullopt;
    Place place{now->address + part->offset, part->layout};
    if (now->module == kHost) return place;
    const Module& module = *catalog_.modules()[now->module];
    const std::size_t at = place.address - module.data.address;
    // The linker has trimmed the zeros at the end.
    const std::vector<std::uint8_t>& initial = module.script.globaldata;
    if (at < initial.size())
      std::memcpy(&place.initial_word, &initial[at],
                  std::min<std::size_t>(kWordSize, initial.size() - at));
    return place;
  }

  std::optional<Place> place_in_object(const Piece& piece) {
    const ObjectId id = piece.owner.object;
    if (addresses_[id - 1] == 0) return std::nullopt;
    const ObjectType& type = snapshot_.types[snapshot_.record_of(id).type];
    const std::optional<LayoutId> now = objects_.layout_of_survivor(id);
    if (!now) return std::nullopt;
    Layouts& layouts = catalog_.layouts();
    const std::uint32_t stride = layouts[type.layout].size;
    const auto part =
        layouts.find_part(type.layout, *now, {piece.offset % stride, kind_of(piece).layout});
    if (!part) return std::nullopt;
    return Place{addresses_[id - 1] + piece.offset / stride * layouts[*now].size + part->offset,
                 part->layout};
  }

  EngineState& state_;
  const Remnant& remnant_;
  const Snapshot& snapshot_;
  std::uint32_t layout_count_;
  std::vector<Address> addresses_;
  Losses matching_losses_;
  Losses losses_;
  Catalog catalog_;
  Matching matching_;
  Converter converter_;
  ObjectBuilder objects_;
  std::map<std::pair<std::uint32_t, LayoutId>, const Plan*>
      plans_;  // By kind of piece, and layout.
  std::vector<Piece> unplaced_;
  std::deque<Value> values_;
  std::vector<std::pair<Address, Address>> handles_;  // Place and value.
  BuiltTasks tasks_;
};

// Gives what is still left of the remnant.
std::optional<Remnant> give_back_from(Remnant& remnant, EngineState& state, const Renames& renames,
                                      const std::set<std::string>& taken, Returned& returned) {
  Matching::rename_types(remnant.snapshot, renames);
  const std::uint32_t layout_count = remnant.snapshot.layouts.size();
  std::optional<Return> attempt;
  // The reload has gone through, so want of memory only means that the state stays aside.
  if (!as_result([&] {
        with_faults_as_errors([&] { attempt.emplace(state, remnant, renames).build(taken); });
      })) {
    attempt.reset();
    remnant.snapshot.layouts = remnant.snapshot.layouts.first(layout_count);
    return std::move(remnant);
  }
  attempt.value().commit(returned);
  Leftovers rest = attempt.value().leftovers();
  if (rest.empty()) return std::nullopt;
  return Remnant::of(std::move(rest), [&](ObjectId id) { return remnant.objects.at(id); });
}

}  // namespace

void DroppedState::note_reported(const Diagnostics& losses) {
  if (remnants_.empty()) return;
  for (const Diagnostic& loss : losses) reported_.insert(loss.message);
}

void DroppedState::keep(Leftovers leftovers) {
  std::unordered_map<Address, Whereabouts> known;
  for (const Remnant& remnant : remnants_) {
    for (const auto& [id, whereabouts] : remnant.objects) {
      if (const Object object = whereabouts->lock())
        known[control_block_of(object).object] = whereabouts;
    }
  }
  const ObjectBuilder& objects = leftovers.objects;
  remnants_.push_back(Remnant::of(std::move(leftovers), [&](ObjectId id) {
    const Address made = objects.made_object(id);
    const auto found = known.find(made != 0 ? made : objects.original_of(id));
    return found != known.end() ? found->second : nullptr;
  }));
  if (remnants_.size() > kMostRemnants) remnants_.pop_front();
}

Returned DroppedState::give_back(EngineState& state, const Renames& renames,
                                 const std::set<std::string>& taken) {
  // Newest first: a variable must be back before the older pieces that lie within it can follow.
  Returned returned;
  std::list<Remnant> earlier = std::exchange(remnants_, {});
  for (; !earlier.empty(); earlier.pop_back()) {
    if (std::optional<Remnant> rest =
            give_back_from(earlier.back(), state, renames, taken, returned))
      remnants_.push_front(*std::move(rest));
  }
  std::ranges::sort(returned.tasks);
  std::erase_if(returned.losses,
                [&](const Diagnostic& loss) { return !reported_.insert(loss.message).second; });
  if (remnants_.empty()) reported_.clear();
  return returned;
}

std::vector<std::string> DroppedState::describe() const {
  std::vector<std::string> all;
  const auto add = [&](const Subject& subject) {
    all.push_back(subject.module.empty() ? subject.words : subject.words + " in " + subject.module);
  };
  for (const Remnant& remnant : remnants_) {
    const Snapshot& snapshot = remnant.snapshot;
    for (const PieceKind& kind : remnant.pieces.kinds) add(kind.subject);
    for (const SavedTask& task : snapshot.tasks) {
      const SavedFunction& outermost = snapshot.functions[task.frames.front().function];
      add({fmt::format("the script that was waiting in '{}'", outermost.name),
           snapshot.modules[outermost.module].name});
    }
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace ccs::saves
