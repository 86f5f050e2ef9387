#include "ags/plugin/saving.h"

#include <fmt/core.h>

#include <span>
#include <sstream>
#include <utility>

#include "ags/plugin/formats.h"
#include "ags/saved_game/saved_game.h"
#include "ccscript/saves.h"
#include "runtime/engine/engine_access.h"
#include "support/diagnostics.h"

namespace ccs::plugin {
namespace {

// The plugin's data is an archive: this number, the references to AGS's objects, and our save.
constexpr std::uint64_t kPluginSaveFormat = 1;

// A trial changes nothing, and throws as the restore would.
void restore_or_try(Bridge& bridge, Scripts& scripts, const std::string& bytes, bool is_trial) {
  if (bytes.empty())
    throw_error(Problem::CannotSave,
                "the game was saved while a script ran, and so without the scripts' state");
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

  Diagnostics losses;
  bool is_judged = false;
  const auto accept = [&](const RestoreReport& report) {
    is_judged = true;
    losses = report.losses;
    return losses.empty() && !is_trial;
  };
  const auto restored =
      restore(bridge.engine, stream,
              {.renames = renames, .accept = accept, .hook = "", .allows_removals = true});
  if (!losses.empty()) throw Error(std::move(losses));
  if (!is_trial || !is_judged) restored.check();
}

void try_slot(Bridge& bridge, Scripts& scripts, std::int32_t slot) {
  const bundle::Bundle& game = scripts.bundle();
  const std::optional<std::string> file = bridge.ags.read_file(
      fmt::format("$SAVEGAMEDIR$/agssave.{:03}{}{}", slot, game.save_extension.empty() ? "" : ".",
                  game.save_extension));
  if (!file || !is_save_of_game(*file, game.guid)) return;  // AGS's engine knows what to do.
  const std::optional<std::string> data = find_plugin_data(*file, bundle::kPluginName);
  if (!data)
    throw_error(Problem::ForeignSave,
                "it is from a version of the game that did not run on ccscript's VM");
  restore_or_try(bridge, scripts, *data, true);
}

void pass_restore_on(AgsEngine ags, std::int32_t slot) {
  reinterpret_cast<void (*)(int)>(ags.address_of("RestoreGameSlot"))(slot);
}

}  // namespace

std::string save_scripts(Bridge& bridge) {
  ArchiveWriter out;
  out.number(kPluginSaveFormat);
  bridge.proxies.list_references(out);
  std::ostringstream stream;
  save(bridge.engine, stream).check();
  return std::move(out.text(stream.view()).bytes);
}

void restore_scripts(Bridge& bridge, Scripts& scripts, const std::string& bytes) {
  bridge.proxies.forget_objects();
  bridge.values.forget_late_arrays();
  ++bridge.address_epoch;
  restore_or_try(bridge, scripts, bytes, false);
}

void bind_restore(Bridge& bridge, const bundle::External& external) {
  static constexpr raw::ScriptType kInt{raw::ScriptType::Kind::Int};
  raw::NativeFunction function = bridge.engine.context().make_function(
      {kInt, {kInt}}, [&bridge](Word, std::span<const Word> arguments) {
        if (!bridge.slot_to_restore)
          bridge.slot_to_restore = static_cast<std::int32_t>(arguments[0]);
        bridge.request = {.task = bridge.engine.context().suspend(kInt), .awaited = kInt};
        return Word{0};
      });
  function.may_suspend = true;
  raw::bind_import(bridge.engine, external.name, std::move(function));
}

void queue_restore(Bridge& bridge, Scripts& scripts) {
  const std::int32_t slot = bridge.slot_to_restore.value_or(0);
  if (is_in_call(bridge.engine) || !as_result([&] { try_slot(bridge, scripts, slot); })) return;
  bridge.slot_to_restore.reset();
  pass_restore_on(bridge.ags, slot);
}

void restore_if_whole(Bridge& bridge, Scripts& scripts, std::int32_t slot) {
  const Result<void> tried = as_result([&] { try_slot(bridge, scripts, slot); });
  if (tried) return pass_restore_on(bridge.ags, slot);

  for (const Diagnostic& reason : tried.diagnostics()) {
    bridge.ags.log(AgsLog::Alert, fmt::format("cannot restore slot {}: {}", slot, to_text(reason)));
  }
  if (has(tried.diagnostics(), Problem::StateDropped)) {
    bridge.ags.log(AgsLog::Alert,
                   "for a name that has changed or gone, ccs.ini can say 'rename = OLD -> NEW' or "
                   "'drop = OLD'");
  }
  const std::string message =
      fmt::format("Unable to restore the saved game: {}.", tried.diagnostics().front().message);
  FormatCall call;
  pass_text(message, call);
  call.invoke<std::intptr_t>(bridge.ags.address_of("Display"));
}

}  // namespace ccs::plugin
