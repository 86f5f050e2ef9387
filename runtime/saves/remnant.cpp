#include "runtime/saves/remnant.h"

#include <deque>
#include <map>
#include <set>
#include <utility>

namespace ccs::saves {
namespace {

using Kind = ObjectType::Kind;

// Finds the objects that the leftovers lead to.
class Reach {
 public:
  explicit Reach(const Leftovers& leftovers)
      : snapshot_(leftovers.snapshot), objects_(leftovers.objects) {
    for (const Piece& piece : leftovers.pieces.list) {
      follow(leftovers.pieces.kinds[piece.kind].layout,
             saved_bytes_of(snapshot_, piece.owner).subspan(piece.offset));
    }
    for (const SavedTask* task : leftovers.tasks) {
      for (const Relocation& relocation : task->relocations) add(relocation.object);
    }
    std::vector<ObjectId> survivors;
    drain([&](ObjectId id) {
      if (objects_.made_object(id) == 0) return expand(id);
      survivors.push_back(id);
    });
    is_direct_ = false;
    for (const ObjectId id : survivors) expand(id);
    drain([&](ObjectId id) { expand(id); });
  }

  // With each id, whether a path leads to it that passes no object which lives on.
  const std::map<ObjectId, bool>& found() const { return found_; }

 private:
  template <typename Visit>
  void drain(Visit visit) {
    for (; !pending_.empty(); pending_.pop_front()) visit(pending_.front());
  }

  void add(ObjectId id) {
    if (id != 0 && found_.emplace(id, is_direct_).second) pending_.push_back(id);
  }

  void follow(LayoutId layout, ByteSpan bytes) {
    const auto [entry, is_new] = slots_.try_emplace(layout);
    if (is_new) entry->second = snapshot_.layouts.slots_of(layout);
    for (const Slot& slot : entry->second) add(read_unaligned<Word>(&bytes[slot.offset]));
  }

  void expand(ObjectId id) {
    const ObjectRecord record = snapshot_.record_of(id);
    const ObjectType& type = snapshot_.types[record.type];
    if (type.kind == Kind::Delegate) return add(DelegateBody(record.body, snapshot_).object);
    const Layout& layout = snapshot_.layouts[type.layout];
    if (!type.has_layout() || layout.handle_count == 0) return;
    const ByteSpan bytes = saved_bytes_of(snapshot_, {.object = id});
    for (std::size_t at = 0; at + layout.size <= bytes.size(); at += layout.size) {
      follow(type.layout, bytes.subspan(at));
      if (type.kind == Kind::Struct) break;
    }
  }

  const Snapshot& snapshot_;
  const ObjectBuilder& objects_;
  std::map<ObjectId, bool> found_;
  std::deque<ObjectId> pending_;
  std::map<LayoutId, std::vector<Slot>> slots_;
  bool is_direct_ = true;
};

// Ids and indices stay as they are. Only the values and records that are needed are copied.
Snapshot copy_part(const Leftovers& leftovers, const std::set<ObjectId>& ids) {
  const Snapshot& whole = leftovers.snapshot;
  Snapshot part{.data = {},
                .records = std::vector<std::uint32_t>(whole.object_count()),
                .layouts = whole.layouts.first(leftovers.layout_count),
                .modules = whole.modules,
                .variables = whole.variables,
                .types = whole.types,
                .callees = whole.callees,
                .functions = whole.functions,
                .unlinked = whole.unlinked};
  // An empty record, for all the objects that nothing here leads to.
  part.data.put(Word{0});
  part.data.put(Word{0});

  std::set<std::uint32_t> variables;
  for (const Piece& piece : leftovers.pieces.list) {
    if (piece.owner.variable == kNone || !variables.insert(piece.owner.variable).second) continue;
    part.variables[piece.owner.variable].position = part.data.size();
    part.data.put(as_text(saved_bytes_of(whole, piece.owner)));
  }
  for (const ObjectId id : ids) {
    const ObjectRecord record = whole.record_of(id);
    part.records[id - 1] = part.data.size();
    part.data.put(record.type);
    part.data.put(static_cast<Word>(record.body.size()));
    part.data.put(as_text(record.body));
  }
  std::set<TaskId> tasks;
  for (const SavedTask* task : leftovers.tasks) tasks.insert(part.tasks.emplace_back(*task).id);
  for (const Schedule::Wait& wait : whole.waits) {
    if (tasks.contains(wait.task)) part.waits.push_back(wait);
  }
  return part;
}

}  // namespace

Remnant Remnant::of(Leftovers leftovers, const std::function<Whereabouts(ObjectId)>& find_known) {
  const Reach reach(leftovers);
  std::set<ObjectId> ids;
  for (const auto& [id, is_direct] : reach.found()) ids.insert(ids.end(), id);
  for (const Piece& piece : leftovers.pieces.list) {
    if (piece.owner.object != 0) ids.insert(piece.owner.object);
  }

  Remnant remnant{copy_part(leftovers, ids), std::move(leftovers.modules),
                  std::move(leftovers.pieces)};
  for (const ObjectId id : ids) {
    const ObjectType& type = remnant.snapshot.types[remnant.snapshot.record_of(id).type];
    if (type.kind == Kind::Delegate) continue;
    const Object object = leftovers.objects.reference_to(leftovers.objects.surviving_object(id));
    Whereabouts& whereabouts = remnant.objects[id] = find_known(id);
    if (whereabouts == nullptr) whereabouts = std::make_shared<Weak<Object>>(object);
    if (object && !type.has_layout() && (type.kind != Kind::Entity || reach.found().at(id)))
      remnant.kept_alive.push_back(object);
  }
  return remnant;
}

std::vector<Address> Remnant::addresses() const {
  std::vector<Address> all(snapshot.object_count());
  for (const auto& [id, whereabouts] : objects) {
    if (const Object object = whereabouts->lock()) all[id - 1] = control_block_of(object).object;
  }
  return all;
}

}  // namespace ccs::saves
