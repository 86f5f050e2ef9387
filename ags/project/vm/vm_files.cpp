#include "ags/project/vm/vm_files.h"

#include <algorithm>

#include "ags/bundle/bundle.h"
#include "ags/game_files/assets.h"
#include "ags/game_files/plugin_patch.h"
#include "ags/project/vm/externals.h"
#include "ags/project/vm/renames.h"
#include "ags/project/vm/stubs.h"
#include "ccscript/object_file.h"
#include "support/diagnostics.h"
#include "support/hash.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::project {
namespace {

using bundle::BundledScript;

// Saves know a script by this, and coverage finds a room's file by it.
std::string name_in_bundle(const Unit& unit) {
  if (unit.kind == UnitKind::Dialogs) return "__DialogScripts.asc";
  if (unit.kind != UnitKind::Room) return with_extension(unit.object, ".asc");
  return join_paths("", unit.script.file.name);
}

BundledScript::Kind kind_in_bundle(UnitKind kind) {
  if (kind == UnitKind::Module) return BundledScript::Kind::Module;
  return kind == UnitKind::Room ? BundledScript::Kind::Room : BundledScript::Kind::Other;
}

// Also notes where it came from.
GameFile patch_game_data(const CompiledGame& game, bundle::Bundle& made) {
  const Asset& asset = *game_files::find_game_data(game);
  const std::string& path = game.files[asset.file];
  made.package = file_name(path);
  // A program may yet be signed, or get an icon.
  if (extension_of(path) == ".ags") made.package_size = *size_of_file(path);
  return {"game28.dta", game_files::patch_for_plugin(path, *read_asset(game, asset),
                                                     std::string(bundle::kPluginName) + ".dll")};
}

}  // namespace

Result<std::vector<GameFile>> make_vm_files(const Game& game, const BuildPlan& plan,
                                            std::vector<std::optional<Script>> scripts,
                                            const BuildOptions& options, Diagnostics& warnings) {
  const PackedGame& packed = *options.packed_game;
  bundle::Bundle made;
  made.reloads = options.vm->reloads;
  made.guid = packed.data.guid;
  made.save_extension = packed.data.save_extension;
  std::vector<Script> named;
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    named.emplace_back(std::move(scripts[i]).value()).name = name_in_bundle(plan.units[i]);
  }
  return as_result([&] {
    made.renames = resolve_renames(options.vm->renames, named);
    made.imports = take_externals(game, plan, named, options, warnings);
    GameFile data = patch_game_data(packed.files, made);
    std::vector<GameFile> files = make_stubs(plan, named, made, options);
    files.push_back(std::move(data));
    for (const auto& [name, bytes] : files) made.files[name] = hash_bytes(bytes);
    for (std::size_t i = 0; i < named.size(); ++i) {
      made.object_version = std::exchange(named[i].version, kAgs4ObjectVersion);
      made.scripts.push_back(
          {kind_in_bundle(plan.units[i].kind), named[i].name, write_object(named[i])});
    }
    files.push_back({std::string(bundle::kBundleFile), encode(made)});
    return files;
  });
}

}  // namespace ccs::project
