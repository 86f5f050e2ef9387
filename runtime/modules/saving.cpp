// Puts the state of the layer into a save, and takes it back. All is read before anything changes.
//
// Entries match by id. One that the save lacks starts anew, as its globals do. That an entry had
// failed is not kept, since its script may have been mended.
#include <algorithm>

#include "runtime/as_result.h"
#include "runtime/modules/problems.h"
#include "runtime/modules/runner.h"

namespace ccs {

using namespace modules;

namespace {

constexpr std::string_view kFormat = "modules 1";

struct SavedActor {
  std::string entry;
  GameObjectId game_object;
  Object context;
  Object self;
  std::vector<std::string> topics;
  std::vector<std::string> manifest_topics;
  std::vector<Message> held;
};

struct SavedEntry {
  std::string id;
  bool is_enabled;
  bool has_started;
  Phases due;
  Phase phase;
};

struct SavedWaiter {
  TaskId task;
  Waiter::Kind kind;
  std::string address;
};

struct SavedLayer {
  HostState own;
  std::uint32_t frame_index;
  bool is_paused;
  std::string schedule;
  std::vector<SavedEntry> entries;
  std::vector<SavedActor> actors;
  std::vector<SavedWaiter> waiters;
  ObjectRegister::Saved objects;
  ScriptEvents::Saved listeners;
  std::vector<EventBus::Queued> queue;
};

void write_texts(ArchiveWriter& archive, const std::vector<std::string>& texts) {
  archive.number(texts.size());
  for (const std::string& text : texts) archive.text(text);
}

void write_entries(ArchiveWriter& archive, const Runner& runner) {
  const std::span<Entry* const> entries = runner.roster.in_order();
  archive.number(static_cast<std::size_t>(std::ranges::count_if(
      entries, [](const Entry* entry) { return entry->module.has_value(); })));
  for (const Entry* entry : entries) {
    if (!entry->module) continue;
    archive.text(entry->manifest.id).number(entry->is_enabled ? 1 : 0);
    archive.number(entry->stage == EntryStage::Run ? 1 : 0).number(entry->due.bits());
    archive.number(static_cast<std::uint64_t>(entry->phase.value_or(Phase::OnLoad)));
  }
  const std::vector<const Actor*> actors = runner.actors.all();
  archive.number(actors.size());
  for (const Actor* actor : actors) {
    archive.text(actor->entry->manifest.id).number(static_cast<std::uint32_t>(actor->game_object));
    archive.object(actor->context).object(actor->self);
    write_texts(archive, runner.bus.topics_of(actor->address));
    write_texts(archive, actor->entry->manifest.topics);
    archive.number(actor->held.size());
    for (const Message& message : actor->held) archive.message(message);
  }
}

HostState write_layer(Runner& runner, const HostState& own) {
  ArchiveWriter archive;
  archive.text(kFormat).text(own.bytes).number(own.objects.size());
  for (const Object& object : own.objects) archive.object(object);
  archive.number(runner.frame_index).number(runner.lifecycle.is_paused() ? 1 : 0);
  archive.text(runner.lifecycle.scheduler().serialise());
  write_entries(archive, runner);
  archive.number(runner.lifecycle.waiters().size());
  for (const auto& [task, waiter] : runner.lifecycle.waiters()) {
    archive.number(static_cast<std::uint64_t>(task))
        .number(static_cast<std::uint64_t>(waiter.kind));
    archive.text(waiter.actor != nullptr ? waiter.actor->address : "");
  }
  runner.objects.write(archive);
  runner.events.write(archive);
  runner.bus.write_queue(archive);
  return {std::move(archive.bytes), std::move(archive.objects)};
}

// The members of a braced list are read in their order.
SavedLayer read_layer(const HostState& state) {
  ArchiveReader in(state.bytes, state.objects);
  if (in.text() != kFormat) ArchiveReader::refuse();
  const auto texts = [&] { return in.list([&] { return in.text(); }); };
  const auto entry = [&] {
    return SavedEntry{in.text(), in.flag(), in.flag(),
                      Phases(static_cast<std::uint32_t>(in.number((1U << kPhaseNames.size()) - 1))),
                      static_cast<Phase>(in.number(kPhaseNames.size() - 1))};
  };
  const auto actor = [&] {
    return SavedActor{
        in.text(), static_cast<GameObjectId>(in.word()), in.object(), in.object(), texts(),
        texts(),   in.list([&] { return in.message(); })};
  };
  const auto waiter = [&] {
    constexpr auto kLastKind = static_cast<std::uint64_t>(Waiter::Kind::Callback);
    return SavedWaiter{TaskId{in.number()}, static_cast<Waiter::Kind>(in.number(kLastKind)),
                       in.text()};
  };
  return {{in.text(), in.list([&] { return in.object(); })},
          in.word(),
          in.flag(),
          in.text(),
          in.list(entry),
          in.list(actor),
          in.list(waiter),
          ObjectRegister::read(in),
          ScriptEvents::read(in),
          EventBus::read_queue(in)};
}

void start_all_anew(Runner& runner, bool is_paused) {
  // The tasks that were waiting are gone, and their numbers may be those of restored ones.
  runner.lifecycle.adopt(is_paused, {});
  for (Entry* entry : runner.roster.in_order()) {
    if (!entry->module || entry->is_stopped) continue;
    runner.actors.close(runner.actors.of(*entry));
    entry->actor = runner.actors.open(*entry);
    entry->errors.clear();
    entry->blockers.clear();
    entry->is_in_phase = false;
    runner.lifecycle.begin_anew(*entry);
  }
}

Entry* find_live_entry(const Runner& runner, std::string_view id) {
  Entry* entry = runner.roster.find(id);
  return entry != nullptr && entry->module && !entry->is_stopped ? entry : nullptr;
}

void adopt_actor(Runner& runner, SavedActor saved) {
  Entry* entry = find_live_entry(runner, saved.entry);
  if (entry == nullptr) return;
  const std::shared_ptr<Actor> actor = saved.game_object == GameObjectId{}
                                           ? entry->actor
                                           : runner.actors.open(*entry, saved.game_object);
  if (saved.context) actor->context = std::move(saved.context);
  actor->self = std::move(saved.self);
  for (const std::string& topic : entry->manifest.topics)
    runner.bus.unsubscribe(actor->address, topic);
  for (const std::string& topic : saved.topics) runner.bus.subscribe(actor->address, topic).check();
  runner.actors.resubscribe(*actor, saved.manifest_topics);
  for (Message& message : saved.held) runner.actors.hold(actor, std::move(message));
}

void adopt_layer(Runner& runner, SavedLayer saved) {
  start_all_anew(runner, saved.is_paused);
  runner.frame_index = saved.frame_index;
  for (const SavedEntry& was : saved.entries) {
    Entry* entry = find_live_entry(runner, was.id);
    if (entry == nullptr) continue;
    entry->is_enabled = was.is_enabled;
    entry->stage = was.has_started ? EntryStage::Run : EntryStage::Start;
    entry->due = was.due;
    entry->due.add(Phase::OnPostLoad);
    entry->phase = was.phase;
  }
  for (SavedActor& actor : saved.actors) {
    runner.report(catching([&] { adopt_actor(runner, std::move(actor)); }).diagnostics());
  }

  std::map<TaskId, Waiter> waiters;
  for (const auto& [task, kind, address] : saved.waiters) {
    std::shared_ptr<Actor> actor = runner.actors.find(address);
    if (actor != nullptr) waiters[task] = {kind, std::move(actor)};
  }
  runner.lifecycle.adopt(saved.is_paused, std::move(waiters));
  runner.report(runner.lifecycle.scheduler().unserialise(saved.schedule).diagnostics());
  runner.lifecycle.forget_ended_tasks();

  runner.objects.adopt(std::move(saved.objects));
  runner.events.adopt(std::move(saved.listeners));
  runner.bus.replace_queue(std::move(saved.queue));
}

template <typename T>
EntityRestorer restorer_of(Engine& engine, T (*read)(ArchiveReader&)) {
  return {[&engine, read](std::string_view bytes) {
    ArchiveReader in(bytes);
    Object entity;
    static_cast<void>(catching([&] { entity = engine.make<T>(read(in)); }));
    return entity;
  }};
}

}  // namespace

void modules::set_restorers(Runner& runner) {
  Engine& engine = runner.engine;
  const auto set = [&](std::string_view type, auto read) {
    set_restorer(engine, type, restorer_of(engine, +read));
  };
  set("ScriptInfo", [](ArchiveReader& in) { return ScriptInfo{in.text()}; });
  set("ScriptContext", [](ArchiveReader& in) { return ScriptContext{{in.text()}, in.text()}; });
  set("ScriptDependency", [](ArchiveReader& in) {
    return ScriptDependency{in.text(), in.text(), in.text()};
  });
  set("GameObject",
      [](ArchiveReader& in) { return ScriptGameObject{static_cast<GameObjectId>(in.word())}; });

  EntityRestorer message = restorer_of(
      engine, +[](ArchiveReader& in) { return ScriptMessage{in.message()}; });
  message.list_references = [](const Object& entity) {
    return std::vector{Ref<ScriptMessage>(entity)->message.payload};
  };
  message.set_references = [](const Object& entity, std::vector<Object> references) {
    if (!references.empty()) Ref<ScriptMessage>(entity)->message.payload = std::move(references[0]);
  };
  set_restorer(engine, "ScriptMessage", std::move(message));
}

Result<void> ScriptHost::save(std::ostream& stream, const HostState& own) {
  runner_->require_idle("save");
  // What script has asked for is no part of a save, so it is done first.
  runner_->serve_waiting_requests();
  return ccs::save(engine_, stream, write_layer(*runner_, own));
}

Result<RestoreReport> ScriptHost::restore(std::istream& stream, const RestoreOptions& options) {
  runner_->require_idle("restore");
  const auto for_host = [](RestoreReport report) {
    report.host = read_layer(report.host).own;
    return report;
  };
  RestoreOptions wrapped = options;
  wrapped.accept = [&](const RestoreReport& report) {
    const RestoreReport own = for_host(report);
    return options.accept ? options.accept(own) : own.losses.empty();
  };
  wrapped.committed = [&](const RestoreReport& report) {
    runner_->drop_requests();
    adopt_layer(*runner_, read_layer(report.host));
    if (options.committed) options.committed(for_host(report));
  };
  return as_result([&] {
    RestoreReport report = for_host(*ccs::restore(engine_, stream, wrapped));
    runner_->start();
    return report;
  });
}

}  // namespace ccs
