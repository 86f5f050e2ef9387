#include "ags/plugin/saving.h"

#include <fmt/core.h>

#include <new>
#include <sstream>
#include <utility>

#include "ags/saved_game/saved_game.h"
#include "ccscript/saves.h"
#include "support/diagnostics.h"

namespace ccs::plugin {
namespace {

// The plugin's data is an archive: this number, the references to AGS's objects, and our save.
constexpr std::uint64_t kPluginSaveFormat = 1;

// A game can go on without a save.
template <typename Make>
Result<std::string> unless_out_of_memory(Make make) try {
  return as_result(make);
} catch (const std::bad_alloc&) {
  return Diagnostics{diagnose(Problem::CannotSave, "there is not enough memory")};
}

std::string save_engine(Engine& engine, const std::string& build) {
  std::ostringstream stream;
  save(engine, stream, {build}).check();
  return std::move(stream).str();
}

// Our save, once all that it needs is there.
struct OpenedSave {
  std::istringstream stream;
  bool is_of_other_build = false;
};

OpenedSave open_save(Bridge& bridge, Scripts& scripts, const std::string& bytes, bool is_trial) {
  if (bytes.empty() || bytes == kNoState)
    throw_error(Problem::CannotSave, "the game was saved without its scripts' state");
  ArchiveReader in(bytes);
  if (in.number() != kPluginSaveFormat) ArchiveReader::refuse();
  bridge.proxies.expect_references(in, is_trial);
  std::istringstream stream(in.text());
  const std::map<std::string, std::string>& renames = scripts.bundle().renames;
  const SaveSummary summary = *summarise_save(stream);
  for (const std::string& name : summary.modules) {
    scripts.link_room_called(name);
    if (renames.contains(name)) scripts.link_room_called(renames.at(name));
  }
  stream.seekg(0);
  return {std::move(stream), summary.host_bytes != scripts.bundle().build};
}

RestoreOptions restore_options(const Scripts& scripts) {
  return {.renames = scripts.bundle().renames, .hook = "", .allows_removals = true};
}

void restore_or_try(Engine& engine, std::istream& stream, RestoreOptions options, bool is_trial) {
  Diagnostics losses;
  bool is_judged = false;
  options.accept = [&](const RestoreReport& report) {
    is_judged = true;
    losses = report.losses;
    return losses.empty() && !is_trial;
  };
  const auto restored = restore(engine, stream, options);
  if (!losses.empty()) throw Error(std::move(losses));
  if (!is_trial || !is_judged) restored.check();
}

// Most objects of AGS's engine are gone, and those losses are meant.
bool return_to_start(Bridge& bridge, const Scripts& scripts, const StartState& start) {
  RestoreOptions options = restore_options(scripts);
  options.accept = [](const RestoreReport&) { return true; };
  std::istringstream stream(start.save);
  bridge.proxies.restore_only(&start.parts_of_game);
  const bool has_returned = static_cast<bool>(restore(bridge.engine, stream, options));
  bridge.proxies.restore_only(nullptr);
  return has_returned;
}

}  // namespace

std::string path_of_slot(const bundle::Bundle& game, std::int32_t slot) {
  return fmt::format("$SAVEGAMEDIR$/agssave.{:03}{}{}", slot,
                     game.save_extension.empty() ? "" : ".", game.save_extension);
}

std::optional<StartState> take_start_state(Bridge& bridge) {
  Result<std::string> saved = unless_out_of_memory([&] { return save_engine(bridge.engine, ""); });
  if (!saved) return std::nullopt;
  return StartState{*std::move(saved), bridge.proxies.parts_of_game()};
}

Result<std::string> save_scripts(Bridge& bridge, const Scripts& scripts) {
  bridge.values.take_back_late_arrays();
  return unless_out_of_memory([&] {
    ArchiveWriter out;
    out.number(kPluginSaveFormat);
    bridge.proxies.list_references(out, bridge.values.late_arrays());
    return std::move(out.text(save_engine(bridge.engine, scripts.bundle().build)).bytes);
  });
}

void restore_scripts(Bridge& bridge, Scripts& scripts, const std::string& bytes,
                     const std::optional<StartState>& start) {
  bridge.proxies.forget_objects();
  bridge.values.forget_late_arrays();
  ++bridge.address_epoch;
  OpenedSave saved = open_save(bridge, scripts, bytes, false);
  RestoreOptions options = restore_options(scripts);
  options.keeps_unsaved =
      saved.is_of_other_build && start && return_to_start(bridge, scripts, *start);
  restore_or_try(bridge.engine, saved.stream, std::move(options), false);
}

void try_slot(Bridge& bridge, Scripts& scripts, std::int32_t slot) {
  const bundle::Bundle& game = scripts.bundle();
  const std::optional<std::string> file = bridge.ags.read_file(path_of_slot(game, slot));
  if (!file || !is_save_of_game(*file, game.guid)) return;  // AGS's engine knows what to do.
  const std::optional<std::string> data = find_plugin_data(*file, bundle::kPluginName);
  if (!data)
    throw_error(Problem::ForeignSave,
                "it is from a version of the game that did not run on ccscript's VM");
  OpenedSave saved = open_save(bridge, scripts, *data, true);
  restore_or_try(bridge.engine, saved.stream, restore_options(scripts), true);
}

}  // namespace ccs::plugin
