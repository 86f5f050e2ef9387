// Takes the state of the framework back from a save. All is read, and each loss is known, before
// anything changes.
//
// Entries match by id. One that the save lacks starts anew, as its globals do. That an entry had
// failed is not kept, since its script may have been mended.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "framework/entries/saved_state.h"
#include "framework/events/problems.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/losses.h"
#include "support/os/paths.h"

namespace ccs {

using namespace framework;

namespace {

Entry* find_linked(const Runner& runner, std::string_view id) {
  Entry* entry = runner.entries.find(id);
  return entry != nullptr && entry->module ? entry : nullptr;
}

// As for modules, a rename is ignored if the save has the new name already.
Renames renames_of_entries(const SavedState& saved, const Renames& renames) {
  const auto is_saved = [&](const std::string& id) {
    return std::ranges::count(saved.entries, id, &SavedEntry::id) != 0;
  };
  Renames of_entries = renames;
  std::erase_if(of_entries, [&](const auto& rename) {
    return !is_saved(rename.first) || (is_saved(rename.second) && !renames.contains(rename.second));
  });
  return of_entries;
}

void rename_address(std::string& address, const Renames& renames) {
  const std::string id = address.substr(0, address.find('#'));
  address.replace(0, id.size(), new_name(renames, id));
}

void rename_entries(SavedState& saved, const Renames& all) {
  const Renames renames = renames_of_entries(saved, all);
  if (renames.empty()) return;
  for (SavedEntry& entry : saved.entries) rename_address(entry.id, renames);
  for (SavedActor& actor : saved.actors) {
    rename_address(actor.entry, renames);
    for (Message& message : actor.held) rename_address(message.sender, renames);
  }
  for (SavedWaiter& waiter : saved.waiters) rename_address(waiter.address, renames);
  for (ObjectRegister::Record& record : saved.objects.records) {
    rename_address(record.object.creator, renames);
  }
  for (EventBus::Queued& item : saved.queue) {
    auto* letter = std::get_if<EventBus::Letter>(&item);
    if (letter == nullptr) continue;
    if (letter->address) rename_address(*letter->address, renames);
    rename_address(letter->message.sender, renames);
  }
}

// Takes out of the framework's saved state what cannot come back, and lists it.
class Sieve {
 public:
  Sieve(Runner& runner, SavedState& saved) : runner_(runner), saved_(saved) {}

  Diagnostics run() && {
    for (const SavedEntry& entry : saved_.entries) {
      if (find_linked(runner_, entry.id) != nullptr) continue;
      lose(fmt::format("the entry '{}' is not loaded, so its state cannot be restored", entry.id));
    }
    std::erase_if(saved_.actors, [&](SavedActor& actor) { return !keep(actor); });
    std::erase_if(saved_.listeners.listeners, [&](const auto& item) { return !keep(item.second); });
    for (const EventBus::Queued& item : saved_.queue) {
      std::visit([&](const auto& content) { check(content); }, item);
    }
    for (const std::string& cause : runner_.events.take_misfits()) {
      lose("a part of an event that script holds is dropped: " + cause);
    }
    return losses_;
  }

 private:
  void lose(const std::string& message) {
    if (reported_.insert(message).second)
      losses_.push_back(diagnose(Problem::StateDropped, message));
  }

  bool keep(SavedActor& actor) {
    const Entry* entry = find_linked(runner_, actor.entry);
    const bool is_instance = actor.game_object != GameObjectId{};
    const bool is_kept = entry != nullptr && (!is_instance || entry->manifest.is_executor);
    returns_[address_of(actor.entry, actor.game_object)] = is_kept;
    if (!is_kept && is_instance) {
      lose(fmt::format("the instances of '{}' are dropped: no such executor is loaded",
                       actor.entry));
    }
    if (!actor.held.empty() && !(is_kept && entry->handlers.on_message)) {
      lose(fmt::format("the messages held for '{}' are dropped: it has no OnMessage", actor.entry));
      actor.held.clear();
    }
    if (is_kept && actor.self && !is_of_class(actor.self, entry->manifest)) {
      lose(fmt::format("the {} of '{}' is dropped: that is no longer its class",
                       actor.self.type_name(), actor.entry));
      actor.self = nullptr;
    }
    return is_kept;
  }

  static bool is_of_class(const Object& self, const Manifest& manifest) {
    const std::string type = self.type_name();
    return type == manifest.class_name || (type == kFieldlessHeir && !manifest.class_name.empty());
  }

  bool keep(const ScriptEvents::Listener& listener) {
    const bool has_event = runner_.bus.find_event(listener.event) != nullptr;
    if (has_event && listener.callback) return true;
    lose(fmt::format("a listener to {} is dropped: {}", listener.event,
                     has_event ? "its function or its object is lost" : "there is no such event"));
    return false;
  }

  void check(const Event& event) {
    // Format 1 can hold one whose owner had gone.
    if (event.name.empty()) return;
    const Result<Event> whole = runner_.bus.conform(event, EventBus::Misfits::Refuse);
    if (whole) return;
    lose("a queued event is dropped, or a part of it: " + whole.diagnostics().front().message);
  }

  void check(const EventBus::Letter& letter) {
    if (!letter.address) return;
    const std::string& address = *letter.address;
    const auto actor = returns_.find(address);
    // Format 1 can hold one for an instance that had ended.
    const bool is_lost = actor != returns_.end() ? !actor->second
                                                 : address.find('#') == std::string::npos &&
                                                       !runner_.bus.has_mailbox(address);
    if (is_lost)
      lose(fmt::format("a queued message is dropped: nobody has the address '{}'", address));
  }

  Runner& runner_;
  SavedState& saved_;
  std::map<std::string, bool> returns_;  // By the address of each saved actor.
  std::set<std::string> reported_;
  Diagnostics losses_;
};

void start_all_anew(Runner& runner, bool is_paused) {
  // The tasks that were waiting are gone, and their numbers may be those of restored ones.
  runner.lifecycle.adopt(is_paused, {});
  for (Entry* entry : runner.entries.in_order()) {
    entry->has_lost_state = false;
    if (!entry->module) continue;
    runner.actors.close(runner.actors.of(*entry));
    entry->actor = runner.actors.open(*entry);
    entry->errors.clear();
    entry->blockers.clear();
    runner.lifecycle.begin_anew(*entry);
  }
}

void adopt_entry(Runner& runner, const SavedEntry& saved) {
  Entry* entry = runner.entries.find(saved.id);
  if (entry == nullptr) return;
  entry->has_lost_state = !entry->module;
  if (entry->has_lost_state) return;
  entry->is_enabled = saved.is_enabled;
  entry->stage = saved.has_started ? EntryStage::Run : EntryStage::Start;
  entry->due = saved.due;
  entry->due.add(Phase::OnPostLoad);
  entry->phase = saved.phase;
}

void adopt_actor(Runner& runner, SavedActor saved) {
  Entry& entry = runner.entries.require(saved.entry);
  const std::shared_ptr<Actor> actor = saved.game_object == GameObjectId{}
                                           ? entry.actor
                                           : runner.actors.open(entry, saved.game_object);
  if (const Ref<ScriptContext> context(saved.context); context) {
    *context = {{saved.entry}, actor->address};
    actor->context = std::move(saved.context);
  }
  runner.actors.set_self(actor, std::move(saved.self));
  for (const std::string& topic : entry.manifest.topics)
    runner.bus.unsubscribe(actor->address, topic);
  for (const std::string& topic : saved.topics) runner.bus.subscribe(actor->address, topic).check();
  runner.actors.resubscribe(*actor, saved.manifest_topics);
  for (Message& message : saved.held) runner.actors.hold(actor, std::move(message));
}

void adopt_state(Runner& runner, SavedState saved) {
  start_all_anew(runner, saved.is_paused);
  runner.frame_index = saved.frame_index;
  for (const SavedEntry& entry : saved.entries) adopt_entry(runner, entry);
  for (SavedActor& actor : saved.actors) {
    runner.report(catching([&] { adopt_actor(runner, std::move(actor)); }).diagnostics());
  }

  std::map<TaskId, Waiter> waiters;
  for (const auto& [task, kind, address, phase] : saved.waiters) {
    // The task of an actor that has not come back gets a closed one, and so is cancelled.
    std::shared_ptr<Actor> actor = runner.actors.find(address);
    if (actor == nullptr && !address.empty()) actor = std::make_shared<Actor>();
    waiters[task] = {kind, std::move(actor), phase};
  }
  runner.lifecycle.adopt(saved.is_paused, std::move(waiters));
  runner.report(runner.lifecycle.scheduler().unserialise(saved.schedule).diagnostics());
  runner.lifecycle.cancel_orphans();
  runner.lifecycle.forget_ended_tasks();

  runner.objects.adopt(std::move(saved.objects));
  runner.events.adopt(std::move(saved.listeners));
  runner.bus.replace_queue(std::move(saved.queue), saved.served);
}

// In saves of format 1, a folder's `Script.asc` is an entry with the id "folder.Script".
RestoreOptions with_former_ids(const Runner& runner, RestoreOptions options) {
  for (const Entry* entry : runner.entries.in_order()) {
    const Manifest& manifest = entry->manifest;
    const std::string stem = with_extension(file_name(manifest.path), "");
    if (stem != "script" && ascii::lower(stem) == "script")
      options.renames.try_emplace(manifest.id + '.' + stem, manifest.id);
  }
  return options;
}

RestoreReport restore_game(Runner& runner, std::istream& stream, const RestoreOptions& options) {
  std::optional<SavedState> restored;
  RestoreReport for_host;
  RestoreOptions wrapped = options;
  wrapped.accept = [&](const RestoreReport& report) {
    SavedState saved = read_state(report.host);
    rename_entries(saved, options.renames);
    RestoreReport whole = report;
    append(whole.losses, Sieve(runner, saved).run());
    whole.host = saved.own;
    require_acceptance(options, whole);
    restored = std::move(saved);
    for_host = std::move(whole);
    return true;
  };
  wrapped.committed = [&](const RestoreReport&) {
    runner.drop_requests();
    adopt_state(runner, std::move(restored.value()));
    if (options.committed) options.committed(for_host);
  };
  runner.renames = options.renames;
  runner.events.take_misfits();
  Diagnostics hook_errors = ccs::restore(runner.engine, stream, wrapped)->hook_errors;
  for_host.hook_errors = std::move(hook_errors);
  return for_host;
}

template <typename Read>
EntityRestorer restorer_of(Engine& engine, Read read) {
  return {[&engine, read](std::string_view bytes) {
    ArchiveReader in(bytes);
    using T = decltype(read(in));
    Object entity;
    static_cast<void>(catching([&] { entity = engine.make<T>(read(in)); }));
    return entity;
  }};
}

}  // namespace

void framework::set_restorers(Runner& runner) {
  Engine& engine = runner.engine;
  const auto set = [&](std::string_view type, auto read) {
    set_restorer(engine, type, restorer_of(engine, read));
  };
  set("ScriptInfo", [&runner](ArchiveReader& in) {
    const std::string id = in.text();
    return ScriptInfo{runner.entries.find(id) != nullptr ? id : new_name(runner.renames, id)};
  });
  set("ScriptContext", [](ArchiveReader& in) { return ScriptContext{{in.text()}, in.text()}; });
  set("ScriptDependency", [](ArchiveReader& in) {
    return ScriptDependency{in.text(), in.text(), in.text()};
  });
  set("GameObject",
      [](ArchiveReader& in) { return ScriptGameObject{static_cast<GameObjectId>(in.word())}; });

  EntityRestorer message =
      restorer_of(engine, [](ArchiveReader& in) { return ScriptMessage{read_message(in)}; });
  message.list_references = [](const Object& entity) {
    return std::vector{Ref<ScriptMessage>(entity)->message.payload};
  };
  message.set_references = [](const Object& entity, std::vector<Object> references) {
    if (!references.empty()) Ref<ScriptMessage>(entity)->message.payload = std::move(references[0]);
  };
  set_restorer(engine, "ScriptMessage", std::move(message));
}

void framework::remove_restorers(Engine& engine) {
  for (const char* type :
       {"ScriptInfo", "ScriptContext", "ScriptDependency", "GameObject", "ScriptMessage"}) {
    set_restorer(engine, type, {});
  }
}

Result<RestoreReport> ScriptHost::restore(std::istream& stream, const RestoreOptions& options) {
  return as_result([&] {
    Runner& own_runner = runner();
    own_runner.require_idle("restore");
    own_runner.refuse_if_validating("restore");
    const bool was_stopped = own_runner.is_stopped();
    const std::uint32_t frame_index = own_runner.frame_index;
    const bool was_paused = own_runner.lifecycle.is_paused();
    if (was_stopped) {
      // An entry that fails to load shows among the losses.
      Diagnostics errors = own_runner.begin_new_game({Selection::Kind::All});
      if (own_runner.is_stopped()) throw Error(std::move(errors));
    }
    Result<RestoreReport> report = as_result(
        [&] { return restore_game(own_runner, stream, with_former_ids(own_runner, options)); });
    if (report) {
      own_runner.start();
    } else if (was_stopped) {
      own_runner.end_game();
      own_runner.frame_index = frame_index;
      own_runner.lifecycle.set_paused(was_paused);
    }
    return *std::move(report);
  });
}

}  // namespace ccs
