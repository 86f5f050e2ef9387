// Reads the files that AGS's Editor compiles, from AGS 2.5 to 4.0: packages, game data and rooms.
// The static library is ccscript::game_files, and docs/compiled-games.md describes the files.
//
//   const ccs::CompiledGame game = *ccs::open_compiled_game("Compiled/Data");
//   const ccs::GameScripts scripts = *ccs::read_game_scripts(game);
//
// All results are plain data, and no file stays open. Nothing here writes a file, and every
// function is safe to call from any thread. A file that breaks its format fails with
// "damaged-game", and one of another kind with "not-a-compiled-game".
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"

namespace ccs {

// A Package may be appended to a program. A Program is one that has none.
enum class CompiledKind { Object, Room, GameData, Package, Program };

// By the content alone. Nothing for a script or any other file, for a file that cannot be read, and
// for a pipe, which is not even opened.
std::optional<CompiledKind> compiled_kind_of_file(const std::string& path);
// The same for the start of a file, which cannot tell whether a package is appended.
std::optional<CompiledKind> compiled_kind_of_bytes(std::string_view start);

// As in "a compiled room".
std::string_view describe(CompiledKind kind);

struct Asset {
  std::string name;      // Any bytes, so never use it as a path. Letter case does not count.
  std::size_t file = 0;  // An index in CompiledGame::files.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct CompiledGame {
  std::uint32_t package_version = 0;  // 0 if there is no package.
  // The main file, the other parts of a split package, which may be missing, and then loose files.
  std::vector<std::string> files;
  std::vector<Asset> assets;
};

// The package that AGS's engine would play: the one that acsetup.cfg names, or else a .ags,
// ac2game.dat, agsgame.dat or .exe that holds game data.
Result<std::string> find_main_game_file(const std::string& folder);

// Reads only the index of a package. Game data or a room by itself is a game with that one asset.
// A folder gives what AGS's engine would play there: its main file, if any, with the loose game
// data, rooms, objects and ScriptModules.lst in place of the assets of those names.
Result<CompiledGame> open_compiled_game(const std::string& path);

// Null if there is none. Of several with one name, the last counts.
const Asset* find_asset(const CompiledGame& game, std::string_view name);
// Fails for an asset of more than 1 GiB.
Result<std::string> read_asset(const CompiledGame& game, const Asset& asset);

struct PackedObject {
  // Such as "room1.o". It is a plain file name on every system, and unique in any letter case.
  std::string name;
  std::string bytes;  // As the game has them. read_object() accepts them.
};

struct GameScripts {
  std::vector<PackedObject> objects;
  // The names of the script modules' objects in load order. Nothing for rooms by themselves.
  std::optional<std::vector<std::string>> modules;
};

// Every object: those in the game data and the rooms, and those that are assets of their own.
// Damage to the game data that comes after its scripts is only a warning.
Result<GameScripts> read_game_scripts(const CompiledGame& game);

struct EventHandler {
  // As the Editor ends the name of a new handler: "Look", "AnyClick", "Mode8", "FirstLoad",
  // "RepExec", "Click" and so on. An event has the same name in every version.
  std::string event;
  std::string function;

  bool operator==(const EventHandler&) const = default;
};

// A part of a game or a room that has a number, and may have a script name and events.
struct GameElement {
  std::string type;  // As scripts call it, such as "Character" or "Button"; or "Room" or "View".
  std::int32_t id = 0;
  std::string name{};
  std::vector<EventHandler> handlers{};  // Only of the events that have one.
  // The script that has the handlers, as in "Menus.asc". Empty for the global or the room's script.
  std::string script{};

  bool operator==(const GameElement&) const = default;
};

struct CompiledGui : GameElement {
  std::vector<GameElement> controls{};
};

struct CompiledDialog : GameElement {
  std::uint32_t option_count = 0;
};

// The title and the names of scripts and plugins are converted to UTF-8. Lists are in order of id.
struct GameData {
  std::uint32_t version = 0;   // 18 to 50 up to AGS 3.5, and then as in 3060021 for 3.6.0.21.
  std::string editor_version;  // As in "3.6.0.47".
  std::string title;
  std::string guid;            // Empty before AGS 3.0.
  std::string save_extension;  // What the names of saved games end in, after a dot, if anything.
  std::int32_t unique_id = 0;
  std::uint32_t code_page = 0;  // 65001 is UTF-8. 0 before AGS 3.6, and then 1252 is assumed.
  // As api_levels() spells them. Empty before AGS 3.4, and for a level that it lacks.
  std::string api_level;
  std::string compat_level;
  std::vector<std::int32_t> rooms;  // Those among the assets.
  std::uint32_t font_count = 0;
  std::vector<std::string> cursors;  // The first nine bytes of each name.

  // What the data itself holds, whatever other assets replace. The Editor compiles the dialogs'
  // script even if there is no dialog.
  bool has_global_script = false;
  bool has_dialog_script = false;
  std::vector<std::string> modules;  // As in "Tween.asc", or empty where nothing tells the name.

  // If this is false, the lists below are empty: for AGS 2, and with a warning for damaged data.
  bool has_elements = false;
  std::vector<std::string> plugins;
  std::vector<GameElement> characters;
  std::vector<GameElement> inventory;  // Their ids start at 1, as do those of views.
  std::vector<CompiledDialog> dialogs;
  std::vector<CompiledGui> guis;
  std::vector<GameElement> audio_clips;
  std::vector<GameElement> views;
};

Result<GameData> read_game_data(const CompiledGame& game);

struct RoomData {
  // The room itself, and then its hotspots, objects, regions, walkable areas and walk-behinds, as
  // far as the format has names or events for them.
  std::vector<GameElement> elements;
  // If false, the handlers are unknown: for AGS 2, and with a warning for a damaged room.
  bool has_handlers = false;
};

// Reads the bytes of a .crm file. `path` is for messages, whose id is "damaged-room".
Result<RoomData> read_room_data(const std::string& path, std::string_view bytes);

}  // namespace ccs
