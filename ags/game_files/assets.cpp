#include "ags/game_files/assets.h"

#include <fmt/core.h>

#include <set>

#include "ags/game_files/asset_names.h"
#include "ags/game_files/game_data.h"
#include "ags/game_files/package.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {
namespace game_files {

Subject subject_of(const CompiledGame& game, const Asset& asset, std::string_view if_whole) {
  const std::string& path = game.files.at(asset.file);
  const bool is_whole = game.package_version == 0 || file_name(path) == asset.name;
  return {path, is_whole ? std::string(if_whole) : asset.name};
}

const Asset* find_game_data(const CompiledGame& game) {
  const Asset* const asset = find_asset(game, kDataNames[0]);
  return asset != nullptr ? asset : find_asset(game, kDataNames[1]);
}

}  // namespace game_files

const Asset* find_asset(const CompiledGame& game, std::string_view name) {
  const std::string lower = ascii::lower(name);
  for (auto asset = game.assets.rbegin(); asset != game.assets.rend(); ++asset) {
    if (ascii::lower(asset->name) == lower) return &*asset;
  }
  return nullptr;
}

Result<std::string> read_asset(const CompiledGame& game, const Asset& asset) {
  const std::string& path = game.files.at(asset.file);
  if (asset.file != 0 && !is_regular_file(path)) {
    return diagnose(
        Problem::DamagedGame,
        fmt::format("the package is split, and its part '{}', which holds {}, is missing",
                    file_name(path), asset.name),
        {game.files.front()});
  }
  Result<std::string> bytes = read_part_of_file(path, asset.offset, asset.size);
  if (!bytes || bytes->size() == asset.size) return bytes;
  return game_files::ends_before(asset, path);
}

Result<GameData> read_game_data(const CompiledGame& game) {
  using namespace game_files;
  return as_result([&]() -> Result<GameData> {
    const Asset* const asset = find_game_data(game);
    if (asset == nullptr) {
      return diagnose(Problem::NotACompiledGame, "this file does not hold a game's data",
                      {game.files.at(0)});
    }
    const std::string bytes = *read_asset(game, *asset);
    ParsedGameData parsed = parse_game_data(bytes, subject_of(game, *asset, "the game's data"));
    std::set<std::int32_t> rooms;
    for (const Asset& other : game.assets) {
      if (const auto number = room_number(other.name, ".crm")) rooms.insert(*number);
    }
    parsed.data.rooms.assign(rooms.begin(), rooms.end());
    return {std::move(parsed.data), std::move(parsed.warnings)};
  });
}

}  // namespace ccs
