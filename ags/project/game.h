// What Game.agf says that matters to scripts, as plain data. All text is UTF-8, every list is in
// the Editor's order, and an item that has no script name has an empty one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/compiled_game.h"
#include "ccscript/compiler.h"
#include "ccscript/diagnostic.h"
#include "ccscript/source_text.h"

namespace ccs::project {

struct Item {
  std::int32_t id = 0;
  std::string name;
};

// Something that scripts see as a variable, such as a button or a hotspot.
struct GameItem {
  std::string type;
  std::string name;

  bool operator==(const GameItem&) const = default;
};

// Something that can have events, such as a character, a button or a hotspot.
struct Element : GameElement {
  std::vector<std::uint32_t> lines{};  // Where each handler is named. Empty for a binary file.
  std::string gui{};                   // For a control, the script name of its GUI.
  bool runs_script = true;             // Not a button that has another click action.
};

// What a room's own file says.
struct Room {
  std::string path;
  std::vector<Element> elements;  // The room itself is the first.
  bool has_handlers = false;      // If false, they are unknown.
};

// A number that a property of a character holds.
struct Property {
  std::string name;
  std::int32_t value = 0;
  std::uint32_t line = 0;  // 0 if the file lacks it.
};

// What the game starts a character with.
struct CharacterSetup : Item {
  Property room{};
  std::vector<Property> views{};
  bool turns_to_face = false;  // Then the Face functions take time.
};

struct Gui {
  std::string name;
  std::vector<GameItem> controls;
};

// Both count from 1. A column of 0 is unknown.
struct FilePosition {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Dialog : Item {
  std::string script;  // Its lines end in \n.
  std::int32_t option_count = 0;
  std::vector<FilePosition> line_starts{};  // Where each line is in Game.agf.
};

struct GlobalVariable : GameItem {
  std::string dimensions;  // "", "[]" or "[10]".
  std::string default_value;
};

struct ListedScript {
  std::string file;  // From the project's folder, in any letter case.
  bool is_header = false;
  ScriptModuleInfo info{};
};

struct Game {
  std::string path;
  CompileOptions options;
  std::string code_page;  // That of the scripts; empty in a Unicode project.
  Diagnostics warnings;
  std::string guid;
  std::uint64_t data_fingerprint = 0;

  std::vector<ListedScript> scripts;
  std::vector<std::int32_t> rooms;
  bool has_room_folders = false;  // As in AGS 4, but for its first previews.
  std::vector<std::string> plugins;

  std::vector<Item> cursors;
  std::vector<Item> fonts;
  std::vector<Item> characters;
  std::vector<Item> audio_types;
  std::vector<Item> audio_clips;
  std::vector<Item> inventory;
  std::vector<Item> views;
  std::vector<Gui> guis;
  std::vector<GlobalVariable> variables;

  std::vector<Element> elements;  // Characters, inventory items, GUIs and controls.
  std::vector<CharacterSetup> character_setups;
  std::int32_t player = 0;
  bool displays_as_speech = false;

  std::vector<Dialog> dialogs;
  std::string say_function;
  std::string narrate_function;
};

// How the game's scripts and headers are to be decoded.
inline Decoding decoding_of(const Game& game) {
  return game.options.encode_text ? Decoding::KeepBytes : Decoding::Text;
}

// A `code_page` replaces the one that the project names for its scripts.
Result<Game> read_game(const std::string& path, std::string_view bytes, std::string_view code_page);

}  // namespace ccs::project
