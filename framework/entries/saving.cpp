// Saves a ScriptHost, and says what the save cannot hold.
#include <fmt/core.h>

#include <set>
#include <string>

#include "framework/entries/saved_state.h"
#include "support/diagnostics.h"

namespace ccs {

using namespace framework;

namespace {

void require_whole_game(const Runner& runner) {
  runner.refuse_if_validating("save");
  if (runner.is_stopped()) throw_error(Problem::NoGame, "there is no game to save: it has stopped");
  for (const Entry* entry : runner.entries.in_order()) {
    if (entry->module || !entry->has_lost_state) continue;
    throw_error(Problem::CannotSave,
                fmt::format("the save would lack the state that '{}' had, as that entry is not "
                            "loaded: fix it and restore again, or remove it",
                            entry->manifest.id),
                entry->manifest.path);
  }
}

std::set<std::string> list_omissions(const Runner& runner) {
  std::set<std::string> omissions;
  for (const Entry* entry : runner.entries.in_order()) {
    if (entry->module) continue;
    omissions.insert(fmt::format("the entry '{}', which is not loaded", entry->manifest.id));
  }
  if (runner.has_requests()) omissions.insert("what scripts have only just asked of Runtime");
  const auto add_aside = [&](const std::string& what) {
    omissions.insert("what a reload has set aside: " + what);
  };
  for (const std::string& what : state_kept_aside(runner.engine)) add_aside(what);
  for (const std::string& event : runner.events.list_stale_listeners()) {
    add_aside("a listener to " + event);
  }
  for (const Actor* actor : runner.actors.all()) {
    const std::string& id = actor->entry->manifest.id;
    for (const auto& [name, former] : actor->former_selves) {
      add_aside(fmt::format("an object of the class {} of '{}'", name, id));
    }
    if (actor->entry->has_lost_on_message && !actor->held.empty()) {
      add_aside(fmt::format("messages for '{}'", id));
    }
  }
  return omissions;
}

}  // namespace

Result<void> ScriptHost::save(std::ostream& stream, const HostState& own) {
  return as_result([&] {
    Runner& own_runner = runner();
    own_runner.require_idle("save");
    // What script has asked for is no part of a save, so it is done first.
    own_runner.serve_waiting_requests();
    require_whole_game(own_runner);
    ccs::save(engine_, stream, write_state(own_runner, own)).check();
    for (const std::string& omission : list_omissions(own_runner)) {
      own_runner.report(
          {as_warning(diagnose(Problem::IncompleteSave, "the save lacks " + omission))});
    }
  });
}

}  // namespace ccs
