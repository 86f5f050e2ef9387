// The public functions. A save is a snapshot that is encoded, a restore decodes one and makes it
// the engine's state, and a reload takes one and restores it into the new code at once.
#include "ccscript/saves.h"

#include <fmt/core.h>

#include <algorithm>
#include <istream>
#include <ostream>
#include <set>
#include <sstream>

#include "runtime/binding/faults.h"
#include "runtime/binding/import_checks.h"
#include "runtime/saves/capture.h"
#include "runtime/saves/dropped_state.h"
#include "runtime/saves/format.h"
#include "runtime/saves/relinking.h"
#include "runtime/saves/restoration.h"
#include "runtime/saves/restorers.h"
#include "runtime/saves/shared_types.h"
#include "runtime/saves/standstill.h"
#include "support/diagnostics.h"
#include "support/os/files.h"

namespace ccs {
namespace saves {
namespace {

template <typename Action>
auto attempt(Action action) {
  return as_result([&] { return with_faults_as_errors(action); });
}

template <typename Write>
Result<void> save_with(Engine& engine, const HostState& own, Write write) {
  return attempt([&] {
    EngineState& state = EngineState::of(engine);
    require_idle(state, "be saved");
    const Standstill standstill(state);
    Snapshot snapshot = capture_for_save(state, own);
    write(as_text(encode(snapshot)));
  });
}

RestoreReport decide_and_commit(Restoration& restoration, std::optional<Replacement> replacement,
                                const RestoreOptions& options) {
  RestoreReport report = restoration.report();
  require_acceptance(options, report);
  restoration.commit(std::move(replacement));
  restoration.connect_entities();
  return report;
}

// The names that a reload gives to variables and fields which had others before.
std::set<std::string> names_taken_by(const Renames& renames, const Snapshot& snapshot) {
  if (renames.empty()) return {};
  std::set<std::string_view> present;
  for (const SavedVariable& variable : snapshot.variables) present.insert(variable.name);
  for (Word i = 0; i < snapshot.layouts.size(); ++i) {
    for (const Layout::Field& field : snapshot.layouts[LayoutId{i}].fields)
      present.insert(field.name);
  }
  std::set<std::string> taken;
  for (const auto& [old_name, name] : renames) {
    if (present.contains(without_owner(old_name))) taken.insert(without_owner(name));
  }
  return taken;
}

std::vector<NewVersion> check_versions(EngineState& state, std::vector<ModuleVersion> versions) {
  std::vector<NewVersion> scripts;
  Diagnostics errors;
  for (ModuleVersion& version : versions) {
    const Module& old = state.context.modules.at(number_of(version.module));
    if (std::ranges::count(versions, version.module, &ModuleVersion::module) > 1) {
      throw std::invalid_argument(fmt::format("{} is given twice", old.script.name));
    }
    check_imports(state.context, version.script, errors);
    scripts.push_back({old.index, std::move(version.script)});
    if (!version.scope) continue;
    ModuleList& visible = scripts.back().scope.emplace();
    for (const ModuleId module : version.scope->modules)
      visible.push_back(state.context.modules.at(number_of(module)).index);
  }
  if (!errors.empty()) throw Error(std::move(errors));
  return scripts;
}

void run_hooks(Engine& engine, const RestoreOptions& options, const std::vector<ModuleId>& hooked,
               RestoreReport& report) {
  try {
    if (options.committed) options.committed(report);
  } catch (const Error& error) {
    report.hook_errors = error.diagnostics();
  }
  for (const ModuleId module : hooked) {
    if (!engine.has_function(module, options.hook)) continue;
    const Result<void> called = engine.call<void>(module, options.hook);
    std::ranges::copy(called.diagnostics(), std::back_inserter(report.hook_errors));
  }
}

Diagnostics in_file(Diagnostics errors, const std::string& path) {
  if (errors.front().place.file.empty()) errors.front().place.file = path;
  return errors;
}

}  // namespace
}  // namespace saves

void set_restorer(Engine& engine, std::string_view type, EntityRestorer restorer) {
  saves::Restorers::of(EngineState::of(engine)).set(std::string(type), std::move(restorer));
}

void exclude_from_saves(Engine& engine, std::string_view type) {
  saves::Restorers::of(EngineState::of(engine)).exclude(std::string(type));
}

Result<void> save(Engine& engine, std::ostream& stream, const HostState& host) {
  using namespace saves;
  return save_with(engine, host, [&](std::string_view bytes) {
    if (!stream.write(bytes.data(), std::ssize(bytes)).flush()) {
      throw_error(Problem::CannotSave, "the stream did not take the whole save");
    }
  });
}

Result<void> save(Engine& engine, const std::string& path, const HostState& host) {
  using namespace saves;
  return save_with(engine, host, [&](std::string_view bytes) {
    replace_file(path, bytes, Durability::OnDisk).check();
  });
}

Result<RestoreReport> restore(Engine& engine, std::istream& stream, const RestoreOptions& options) {
  using namespace saves;
  return attempt([&] {
    EngineState& state = EngineState::of(engine);
    require_idle(state, "be restored");
    Snapshot snapshot = decode(stream);
    const std::vector<const Module*> modules = modules_of(state.env.program);
    std::vector<ModuleId> ids;
    for (const Module* module : modules) ids.push_back(ModuleId{module->index});

    RestoreReport report = change_state(state, [&] {
      Matching::rename_types(snapshot, options.renames);
      Catalog catalog(state, modules, snapshot.layouts, snapshot.unlinked);
      Restoration restoration(snapshot, std::nullopt, catalog, options);
      RestoreReport committed = decide_and_commit(restoration, std::nullopt, options);
      state.extensions.remove<DroppedState>();
      remember_unlinked_types(state, snapshot.unlinked);
      return committed;
    });
    run_hooks(engine, options, ids, report);
    return report;
  });
}

Result<RestoreReport> restore(Engine& engine, const std::string& path,
                              const RestoreOptions& options) {
  using namespace saves;
  Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.diagnostics();
  std::istringstream stream(*std::move(bytes));
  Result<RestoreReport> report = restore(engine, stream, options);
  return report ? std::move(report) : in_file(report.diagnostics(), path);
}

Result<RestoreReport> reload(Engine& engine, std::vector<ModuleVersion> versions,
                             const RestoreOptions& options) {
  using namespace saves;
  return attempt([&] {
    EngineState& state = EngineState::of(engine);
    require_idle(state, "reload a module");
    std::vector<ModuleId> ids;
    for (const ModuleVersion& version : versions) ids.push_back(version.module);
    std::vector<NewVersion> scripts = check_versions(state, std::move(versions));
    std::ranges::sort(ids);

    std::set<std::string> taken;
    DroppedState& dropped = state.extensions.get<DroppedState>(Extensions::End::BeforeModules);
    const bool had_state_aside = !dropped.empty();
    RestoreReport report = change_state(state, [&] {
      Replacement replacement = *state.env.program.prepare_replacement(std::move(scripts));
      std::vector<const Module*> modules = modules_of(state.env.program);
      LiveSnapshot live = capture_for_reload(state, modules);
      for (const auto& version : replacement.modules()) {
        *std::ranges::find(modules, version->index, &Module::index) = version.get();
      }
      taken = names_taken_by(options.renames, live.snapshot);
      Matching::rename_types(live.snapshot, options.renames);
      Catalog catalog(state, std::move(modules), live.snapshot.layouts, live.snapshot.unlinked);
      check_shared_types(catalog, replacement);
      Restoration restoration(live.snapshot, live.addresses, catalog, options);
      RestoreReport committed = decide_and_commit(restoration, std::move(replacement), options);
      if (Leftovers leftovers = restoration.leftovers(); !leftovers.empty()) {
        dropped.keep(std::move(leftovers));
      }
      return committed;
    });
    dropped.note_reported(report.losses);
    // Only now are the objects freed that the reload has not converted.
    if (had_state_aside) {
      Returned returned =
          change_state(state, [&] { return dropped.give_back(state, options.renames, taken); });
      report.returned_tasks = std::move(returned.tasks);
      std::ranges::move(returned.losses, std::back_inserter(report.losses));
    }
    run_hooks(engine, options, ids, report);
    return report;
  });
}

std::vector<std::string> state_kept_aside(Engine& engine) {
  const auto* dropped = EngineState::of(engine).extensions.find<saves::DroppedState>();
  return dropped != nullptr ? dropped->describe() : std::vector<std::string>();
}

Result<SaveSummary> summarise_save(std::istream& stream) {
  using namespace saves;
  return attempt([&] {
    Snapshot snapshot = decode(stream);
    SaveSummary summary{{}, std::move(snapshot.host_bytes)};
    for (SavedModule& module : snapshot.modules) summary.modules.push_back(std::move(module.name));
    return summary;
  });
}

}  // namespace ccs
