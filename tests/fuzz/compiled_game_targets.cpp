// The files of compiled games.
#include <set>

#include "ccscript/compiled_game.h"
#include "ccscript/object_file.h"
#include "support/os/file_names.h"
#include "support/unicode_text.h"
#include "tests/ags/game_files/compiled_files.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/files.h"

namespace ccs::test::fuzz {
namespace {

bool unpack(const std::string& path) {
  const Result<CompiledGame> game = open_compiled_game(path);
  if (!examine(game)) return false;
  examine(read_game_data(*game));
  const Result<GameScripts> scripts = read_game_scripts(*game);
  if (!examine(scripts)) return false;

  std::set<std::string> names;
  for (const auto& [name, bytes] : scripts->objects) {
    require(name.ends_with(".o") && name.find_first_of("/\\:\n") == std::string::npos &&
                !is_device_name(name) && find_invalid_utf8(name) == std::string::npos,
            "an object has a plain file name");
    require(names.insert(folded(name)).second, "no two objects have one name");
    require(static_cast<bool>(read_object(bytes, name)), "each object can be read");
  }
  for (const std::string& name : scripts->modules.value_or(Inputs())) {
    require(names.contains(folded(name)), "each listed module has an object");
  }
  return true;
}

// A file's content tells its kind, so two targets differ only in their seeds.
bool unpack_file(std::string_view bytes) {
  const TemporaryFolder folder;
  return unpack(folder.write("game", bytes));
}

Inputs game_data_seeds() {
  Inputs seeds;
  for (const std::uint32_t version : {22U, 32U, 37U, 42U, 49U, 3060114U, 3060314U, 4000029U}) {
    seeds.push_back(game_data_file({version}));
  }
  return seeds;
}

Inputs game_package_seeds() {
  const std::vector<AssetSample> assets = {{"room1.crm", sample_room(29)},
                                           {"intro.crm", sample_room(4000033)},
                                           {"ScriptModules.lst", "a.o\n"},
                                           {"a.o", sample_object("a.asc")}};
  Inputs seeds = {sample_room(), sample_package()};
  for (const int version : {6, 10, 15, 20, 21, 30}) {
    seeds.insert(seeds.end(),
                 {package_file(assets, version), program_with(package_file(assets, version))});
  }
  return seeds;
}

// The bytes are the folder's acsetup.cfg.
bool unpack_folder(std::string_view bytes) {
  static const std::string kPackage = sample_package();
  const TemporaryFolder folder;
  folder.write("Data/Game.dat", kPackage);
  folder.write("acsetup.cfg", bytes);
  return unpack(folder.path());
}

Inputs game_folder_seeds() {
  return {"[misc]\ndatafile=Data/Game.dat\n",
          "\xEF\xBB\xBF[Misc] ; A comment\r\n datafile = .\\Data\\Game.dat\r\n[sound]\r\n"};
}

}  // namespace

const Target kGameData = {"game_data", unpack_file, game_data_seeds};
const Target kGamePackage = {"game_package", unpack_file, game_package_seeds};
const Target kGameFolder = {"game_folder", unpack_folder, game_folder_seeds};

}  // namespace ccs::test::fuzz
