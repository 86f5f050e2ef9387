#include <array>

#include "tests/ags/game_files/game_folder.h"
#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// One for each change to the layout.
constexpr auto kAgs3And4Data =
    std::to_array<std::uint32_t>({35, 36, 37, 39, 41, 43, 45, 47, 48, 49, 50, 3060021, 3060114,
                                  3060200, 3060203, 3060314, 3999999, 4000024, 4000029});

// As in "Button 5 btnOk Click=btnOk_Click", for those that have a name or a handler.
template <typename Element>
std::vector<std::string> lines_of(const std::vector<Element>& elements) {
  std::vector<std::string> lines;
  for (const GameElement& element : elements) {
    std::string text = element.name.empty() ? "" : ' ' + element.name;
    for (const auto& [event, function] : element.handlers) text += ' ' + event + '=' + function;
    if (!text.empty()) lines.push_back(element.type + ' ' + std::to_string(element.id) + text);
  }
  return lines;
}

using Data = GameFolder;

TEST_F(Data, OfEveryVersionGivesItsScriptsByteForByte) {
  std::vector<std::uint32_t> versions = {18, 22, 24, 27, 31, 32};
  versions.insert(versions.end(), kAgs3And4Data.begin(), kAgs3And4Data.end());
  for (const std::uint32_t version : versions) {
    std::vector<std::pair<std::string, std::string>> expected = {
        {"GlobalScript.o", sample_object("GlobalScript.asc")}};
    if (version > 37) {
      expected.emplace_back(version >= 3999999 ? "DialogScripts.o" : "__DialogScripts.o",
                            sample_object("Dialog 0"));
    }
    if (version >= 31) {
      expected.emplace_back("Tween.o", sample_object("Tween.asc"));
      expected.emplace_back("Menus.o", sample_object("Menus.asc"));
    }
    const Result<GameScripts> scripts = scripts_of(open(game_data_file({version})));
    decltype(expected) found;
    for (const auto& [name, bytes] : scripts->objects) found.emplace_back(name, bytes);
    EXPECT_EQ(found, expected) << version;
    EXPECT_EQ(scripts->modules.value().size(), version >= 31 ? 2 : 0);
    EXPECT_THAT(scripts.diagnostics(), IsEmpty()) << version;
  }
}

TEST_F(Data, GivesTheSameElementsInEveryVersion) {
  for (const std::uint32_t version : kAgs3And4Data) {
    SCOPED_TRACE(version);
    const GameData data = *read_game_data(*open(game_data_file({version})));
    const std::string ego = version >= 3060114 ? "cEgoWithAVeryLongScriptName" : "cEgo";
    ASSERT_TRUE(data.has_elements);
    EXPECT_THAT(lines_of(data.characters),
                ElementsAre("Character 0 " + ego + " Look=cEgo_Look AnyClick=cEgo_AnyClick"));
    EXPECT_THAT(lines_of(data.inventory), ElementsAre("InventoryItem 1 iKey UseInv=iKey_UseInv"));
    EXPECT_THAT(lines_of(data.dialogs), ElementsAre("Dialog 0 dHello"));
    EXPECT_EQ(data.dialogs.at(0).option_count, 2);
    EXPECT_THAT(lines_of(data.guis), ElementsAre("GUI 0 gMenu Click=gMenu_Click"));
    EXPECT_THAT(lines_of(data.guis.at(0).controls),
                ElementsAre("ListBox 0 lstSaves SelectionChanged=picked", "TextBox 1 txtName",
                            "Slider 2 sldVolume", "InvWindow 3 invMain", "Label 4 lblTitle",
                            "Button 5 btnOk Click=btnOk_Click"));
    EXPECT_THAT(lines_of(data.views), ElementsAre("View 1 VWALK"));
    EXPECT_EQ(lines_of(data.audio_clips),
              std::vector<std::string>(version >= 41, "AudioClip 0 aDoor"));
    EXPECT_THAT(data.plugins, ElementsAre("agsblend.dll"));
    EXPECT_EQ(data.characters.at(0).script, version >= 3060200 ? "Cast.asc" : "");
    EXPECT_EQ(data.guis[0].controls.at(5).script, version >= 3060200 ? "Menus.asc" : "");
  }
}

TEST_F(Data, GivesItsSettingsAsFarAsItsVersionHasThem) {
  const auto settings = [&](const GameDataSample& sample) {
    const GameData data = *read_game_data(*open(game_data_file(sample)));
    EXPECT_EQ(data.version, sample.version);
    EXPECT_EQ(data.editor_version, "3.6.2.10");
    EXPECT_EQ(data.unique_id, 4711);
    return std::tuple(data.title, data.guid, data.code_page, data.api_level, data.compat_level,
                      data.has_dialog_script, data.modules.size(), data.has_elements);
  };
  EXPECT_THAT(settings({27}), FieldsAre("Café", "", 0, "", "", false, 0, false));
  EXPECT_THAT(settings({42}), FieldsAre("Café", "{guid}", 0, "", "", true, 2, true));
  EXPECT_THAT(settings({.code_page = 1251}),
              FieldsAre("Cafй II", "{guid}", 1251, "v341", "v321", true, 2, true));
  EXPECT_THAT(settings({.has_scripts = false}),
              FieldsAre("Café II", "{guid}", 1252, "v341", "v321", false, 0, true));
}

TEST_F(Data, ThatIsCutShortIsRefusedUnlessItsScriptsAreWhole) {
  const std::string whole = game_data_file({4000029});
  const std::size_t end = whole.rfind("\xFE\xCA\xEF\xBE") + 4;
  for (std::size_t size = 30; size < whole.size(); size += 23) {
    const Result<CompiledGame> game = open(whole.substr(0, size));
    if (size < end) {
      EXPECT_THAT(outcome(game), StartsWith("damaged-game: the game's data is ")) << size;
      continue;
    }
    EXPECT_EQ(outcome(game), "GlobalScript.o DialogScripts.o Tween.o Menus.o ");
    const Result<GameData> data = read_game_data(*game);
    EXPECT_FALSE(data->has_elements || !data->characters.empty());
    EXPECT_EQ(data.diagnostics().at(0).severity, Severity::Warning);
  }
}

TEST_F(Data, OfAnUnknownVersionIsRefused) {
  for (const std::uint32_t version : {12U, 51U, 5000000U}) {
    EXPECT_THAT(outcome(open(game_data_file({version}))),
                HasSubstr("its version would be " + std::to_string(version)));
  }
}

TEST(RoomData, GivesTheSameHandlersInEveryFormat) {
  for (const std::uint32_t format : {26U, 29U, 31U, 33U, 36306U, 4000000U, 4000017U, 4000033U}) {
    const RoomData room = *read_room_data("r", sample_room(format));
    EXPECT_TRUE(room.has_handlers);
    EXPECT_THAT(lines_of(room.elements),
                ElementsAre("Room 0 FirstLoad=first", "Hotspot 1 hDoor UseInv=use AnyClick=any",
                            "Object 0 oKey Look=look", "Region 1 WalksOff=off"))
        << format;
  }
  EXPECT_FALSE(read_room_data("r", sample_room(25))->has_handlers);
}

TEST(RoomData, OfAgs4NamesItsAreas) {
  const auto one = [](const char* name) { return field::number(1) + field::with_length(name); };
  const std::string names =
      one("oNew") + field::with_length("A key") + one("rPit") + one("waFloor") + one("wbTree");
  const std::string bytes =
      room_file(4000033, {"oOld"}, {}, {.blocks = field::named_block("v400_areanames", names)});
  EXPECT_THAT(lines_of(read_room_data("r", bytes)->elements),
              ElementsAre("Object 0 oNew", "Region 0 rPit", "WalkableArea 0 waFloor",
                          "Walkbehind 0 wbTree"));
}

TEST(RoomData, SaysIfItsHandlersAreUnknown) {
  std::string bytes = sample_room();
  bytes[bytes.find("look") - 1] = '\x7F';
  const Result<RoomData> room = read_room_data("r", bytes);
  EXPECT_FALSE(room->has_handlers);
  EXPECT_THAT(lines_of(room->elements), ElementsAre("Hotspot 1 hDoor", "Object 0 oKey"));
  EXPECT_THAT(to_text(room.diagnostics().at(0)), StartsWith("r: warning[damaged-room]"));
}

}  // namespace
}  // namespace ccs::test
