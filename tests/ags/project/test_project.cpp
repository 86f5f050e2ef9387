#include "tests/ags/project/test_project.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/os/paths.h"
#include "tests/ags/project/binary_files.h"

namespace ccs::test {

const char* const kApiHeader = R"(
enum bool { false = 0, true = 1 };
#define function int
#define RUN_DIALOG_RETURN -1
#define RUN_DIALOG_STOP_DIALOG -2
#define RUN_DIALOG_GOTO_PREVIOUS -4
enum DialogOptionState { eOptionOff = 0, eOptionOn = 1, eOptionOffForever = 2 };
internalstring autoptr builtin managed struct String {
  readonly import attribute int Length;
};
managed struct AudioClip { int id; };
managed struct Button { int id; };
managed struct GUI { int id; };
managed struct Hotspot { int id; };
managed struct InventoryItem { int id; };
managed struct Object { int id; import attribute int X; };
managed struct Dialog { int id; import void SetOptionState(int option, DialogOptionState state); };
managed struct Character {
  int id;
  import attribute int SpeechView;
  import void Say(const string text);
  import void ChangeRoom(int room);
  import void AddInventory(InventoryItem* item);
  import void LoseInventory(InventoryItem* item);
};
struct GameState { int stop_dialog_at_end; };
import GameState game;
import Character* player;
import void Display(const string text, ...);
import void GiveScore(int points);
import void PlaySound(int sound);
import void SetGlobalInt(int index, int value);
import int FindGUIID(const string name);
#ifdef SCRIPT_COMPAT_v321
import void Retired();
#endif
)";

std::string xml(std::string_view name, std::string_view contents) {
  return fmt::format("<{0}>{1}</{0}>", name, contents);
}

std::string xml_item(std::string_view element, int id, std::string_view name) {
  return xml(element, xml("ID", std::to_string(id)) + xml("Name", name));
}

Lines summarise(const Diagnostics& diagnostics) {
  Lines lines;
  for (const Diagnostic& each : diagnostics) {
    lines.push_back(
        fmt::format("{}:{} [{}]", file_name(each.place.file), each.place.line, each.id));
  }
  return lines;
}

TestProject::TestProject(Dialect dialect)
    : root_attributes(dialect == Dialect::Ags3
                          ? R"(EditorVersion="3.6.2.11" VersionIndex="3060209")"
                          : R"(EditorVersion="4.00.00.29")"),
      dialect_(dialect) {}

void TestProject::add_module(const std::string& name, std::string_view header,
                             std::string_view script) {
  const auto half = [&](const char* element, const std::string& file, std::string_view text) {
    folder_.write(file, text);
    return xml(element, xml("Script", xml("FileName", file)));
  };
  lists["Scripts"] +=
      xml("ScriptAndHeader", half("ScriptAndHeader_Header", name + ".ash", header) +
                                 half("ScriptAndHeader_Script", name + ".asc", script));
}

void TestProject::add_room(int number, std::string_view script, const Lines& objects,
                           const Lines& hotspots) {
  lists["Rooms"] += xml("UnloadedRoom", xml("Number", std::to_string(number)));
  if (dialect_ == Dialect::Ags3) {
    folder_.write(fmt::format("room{}.asc", number), script);
    folder_.write(fmt::format("room{}.crm", number), room_file(33, objects, hotspots));
    return;
  }
  const auto list = [](const char* element, const Lines& names) {
    std::string items;
    for (const std::string& name : names) items += xml(element, xml("Name", name));
    return items;
  };
  folder_.write(fmt::format("Rooms/{0}/room{0}.asc", number), script);
  folder_.write(fmt::format("Rooms/{}/data.xml", number),
                xml("Room", xml("Objects", list("RoomObject", objects)) +
                                xml("Hotspots", list("RoomHotspot", hotspots))));
}

void TestProject::add_dialog(int id, std::string_view name, std::string_view script, int options) {
  std::string option_list;
  for (int i = 0; i < options; ++i) option_list += "<DialogOption/>";
  lists["Dialogs"] += xml("Dialog", xml("ID", std::to_string(id)) + xml("Name", name) +
                                        xml("Script", fmt::format("<![CDATA[{}]]>", script)) +
                                        xml("DialogOptions", option_list));
}

std::string TestProject::write_agf() const {
  std::string game;
  for (const auto& [name, contents] : lists) game += xml(name, contents) + '\n';
  return folder_.write("Game.agf", fmt::format("<?xml version=\"1.0\" encoding=\"{}\"?>\n"
                                               "<AGSEditorDocument {}>\n{}</AGSEditorDocument>",
                                               encoding, root_attributes, xml("Game", game)));
}

BuildSummary TestProject::build() {
  diagnostics_.clear();
  compiled_.clear();
  const Project project = *load();
  BuildOptions options{project.options(), {"api.sh", api_header}, plugin_headers, jobs};
  options.compile.disabled_warnings = disabled_warnings;
  options.compile.warnings_are_errors = warnings_are_errors;
  options.packed_game = packed_game;
  options.vm = vm;
  return project.build(options, *this);
}

std::optional<Script> TestProject::find(const ObjectKey& key) {
  const auto found = objects_.find(key.name);
  if (found == objects_.end() || found->second.first.fingerprint != key.fingerprint)
    return std::nullopt;
  return found->second.second;
}

void TestProject::keep(const ObjectKey& key, const Script& script) {
  objects_[key.name] = {key, script};
  compiled_.push_back(key.name);
}

bool TestProject::has_better(const ObjectKey& key, const Script& script) {
  const auto found = objects_.find(key.name);
  return found != objects_.end() && found->second.first.missing_files < key.missing_files &&
         found->second.second != script;
}

void TestProject::progress(const ObjectKey& /*key*/, std::size_t done, std::size_t total) {
  EXPECT_LT(done, total);
  if (vm) return;  // Such a build compiles twice.
  // The dialogs may have been kept under two more names.
  EXPECT_GE(done + (std::ranges::count(compiled_, "DialogScript.o") > 0 ? 2 : 0), compiled_.size());
}

}  // namespace ccs::test
