// The files of a game that runs on our VM in AGS's engine.
#include <fmt/core.h>

#include "ags/bundle/bundle.h"
#include "ags/bundle/external.h"
#include "ags/game_files/plugin_patch.h"
#include "ags/saved_game/saved_game.h"
#include "ccscript/compiled_game.h"
#include "framework/profiling/profile_file.h"
#include "support/diagnostics.h"
#include "support/hash.h"
#include "tests/ags/game_files/compiled_files.h"
#include "tests/ags/game_files/saved_games.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/files.h"

namespace ccs::test::fuzz {
namespace {

// Also with its hash fixed, which no fuzzer would find.
bool read_bundle(std::string_view bytes) {
  examine(as_result([&] { return bundle::decode(bytes); }));
  if (bytes.size() < bundle::kHeaderSize) return false;
  const std::string hash = fmt::format("{:016x}\n", hash_bytes(bytes.substr(bundle::kHeaderSize)));
  std::string fixed(bytes);
  fixed.replace(bundle::kHeaderSize - hash.size(), hash.size(), hash);
  const Result<bundle::Bundle> read = as_result([&] { return bundle::decode(fixed); });
  if (!examine(read)) return false;
  for (const bundle::BundledScript& script : read->scripts)
    examine(as_result([&] { return open_script(*read, script); }));
  require(encode(bundle::decode(encode(*read))) == encode(*read), "a bundle can be written again");
  return true;
}

Inputs bundle_seeds() {
  bundle::Bundle made;
  made.renames = {{"gold", "coins"}};
  made.files = {{"room1.o", 7}};
  made.imports = {{"Wait^1 call void int", {"agsbox"}}};
  made.scripts = {{bundle::BundledScript::Kind::Room, "room1.asc", sample_object("room1.asc")}};
  return {encode(made), encode(bundle::Bundle())};
}

bool read_external(std::string_view bytes) {
  const Result<bundle::External> read = as_result([&] { return bundle::parse_external(bytes); });
  if (!examine(read)) return false;
  std::vector<bundle::ForeignType> types = read->parameters;
  types.insert(types.end(), {read->value, read->object.value_or(read->value)});
  for (const bundle::ForeignType& type : types) {
    require(type.lineage.empty() == (type.kind < bundle::ForeignType::Kind::Object),
            "only a struct has a name");
  }
  return true;
}

Inputs external_seeds() {
  return {"Button::Go^102 call =8:Point[] this*Button:GUIControl String[][] text ...",
          "a^1 read cEgo &16:Character", "b^3 write *Character short", "pointer.hold^1 hold",
          "c^1 call ?Own buffer"};
}

bool read_profile(std::string_view bytes) {
  const Result<Profile> read = as_result([&] { return decode_profile(bytes); });
  if (!examine(read)) return false;
  for (std::size_t i = 1; i < read->chains.size(); ++i) {
    require(read->chains[i].caller < i && read->chains[i].function < read->sites.size(),
            "a chain has an earlier caller and a function");
  }
  require(encode_profile(decode_profile(encode_profile(*read))) == encode_profile(*read),
          "a profile can be written again");
  return true;
}

Inputs profile_seeds() {
  Profile profile;
  profile.sites = {{{0, "work", "a.asc", 1}, false, 3}, {{1, "work", "a.asc", 2}, true, 9}};
  profile.chains.push_back({0, 0, Profile::Time(5)});
  profile.allocations["String"] = {1, 20};
  return {encode_profile(profile), encode_profile({})};
}

bool patch_data(std::string_view bytes) {
  const Result<std::string> patched =
      as_result([&] { return game_files::patch_for_plugin("game", bytes, "ours.dll"); });
  if (!examine(patched)) return false;
  const TemporaryFolder folder;
  const GameData data = *read_game_data(*open_compiled_game(folder.write("game28.dta", *patched)));
  require(data.has_elements && data.modules.empty() && data.plugins.back() == "ours.dll",
          "patched data has our plugin and no modules");
  return true;
}

Inputs patch_seeds() {
  Inputs seeds;
  for (const std::uint32_t version : {37U, 49U, 3060114U, 3060200U, 3060314U, 4000029U})
    seeds.push_back(game_data_file({version}));
  return seeds;
}

#ifdef CCS_HAS_PLUGIN
bool read_saved_game(std::string_view bytes) {
  const bool is_ours = is_save_of_game(bytes, "{guid}");
  return examine(as_result([&] { return find_plugin_data(bytes, "ours"); })) && is_ours;
}

Inputs saved_game_seeds() {
  const std::map<std::string, std::string> plugins = {{"other", "abc"},
                                                      {"ours", std::string(150, 'x')}};
  return {saved_game_file({plugins, 3060041}), saved_game_file({plugins, 3060200}),
          saved_game_file({plugins}), saved_game_file({plugins, 4000018, true})};
}
#endif

}  // namespace

const Target kBundle = {"bundle", read_bundle, bundle_seeds};
const Target kExternal = {"external", read_external, external_seeds};
const Target kProfile = {"profile", read_profile, profile_seeds};
const Target kPluginPatch = {"plugin_patch", patch_data, patch_seeds};
#ifdef CCS_HAS_PLUGIN
const Target kSavedGame = {"saved_game", read_saved_game, saved_game_seeds};
#endif

}  // namespace ccs::test::fuzz
