#include "tests/ags/game_files/game_folder.h"
#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ObjectNames : public GameFolder {
 protected:
  std::vector<std::string> module_names(const std::vector<std::string>& sources,
                                        std::uint32_t version = 3060203) const {
    const GameDataSample sample{.version = version, .modules = sources, .code_page = 65001};
    return scripts_of(open(game_data_file(sample)))->modules.value();
  }
};

TEST_F(ObjectNames, NeverLeadOutOfAFolderOnAnySystem) {
  EXPECT_THAT(module_names({"../../a.asc", "C:\\Windows\\b.asc", "C:c.asc", "/", "..", "nul.asc",
                            "COM1.x.asc", "d\ne\x1B*.asc", "GLOBAL~1.asc", "f\xFF.asc"}),
              ElementsAre("a.o", "b.o", "C_c.o", "Module4.o", "_...o", "_nul.o", "_COM1.x.o",
                          "d_e__.o", "GLOBAL_1.o", "f_.o"));
  EXPECT_EQ(module_names({std::string(900, 'x')}).at(0), std::string(200, 'x') + ".o");
}

TEST_F(ObjectNames, DifferInEveryLetterCase) {
  EXPECT_THAT(module_names({"a.asc", "A.asc", "a_2.asc", "a.asc", "É.asc", "é.asc",
                            "globalscript.asc", "Room7.asc", "dialogscript.asc"}),
              ElementsAre("a.o", "A_2.o", "a_2_2.o", "a_3.o", "É.o", "é_2.o", "globalscript_2.o",
                          "Room7_module.o", "dialogscript.o"));
}

TEST_F(ObjectNames, ComeFromTheSectionsOfOlderGames) {
  EXPECT_THAT(module_names({"Caf\xE9.asc", "Tween 1.2", "Only.ash", ""}, 50),
              ElementsAre("Café.o", "Tween 1.2.o", "Module3.o", "Module4.o"));
}

TEST_F(ObjectNames, OfRoomsComeFromTheFileOrElseTheScript) {
  EXPECT_EQ(outcome(open(sample_room(), "ROOM12.CRM")), "room12.o ");
  EXPECT_EQ(outcome(open(sample_room(17), "intro.crm")), "room0.o ");
  EXPECT_EQ(outcome(open(sample_room(4000033), "backup.bin")), "room1.o ");
  EXPECT_EQ(outcome(open(room_file(33, {}, {}, {sample_object("")}), "_blank.crm")), "_blank.o ");
  EXPECT_EQ(outcome(open(room_file(33, {}, {}))), "");
  EXPECT_EQ(scripts_of(open(sample_room()))->modules, std::nullopt);
}

TEST_F(ObjectNames, GoFirstToTheObjectsThatAgsLoads) {
  const Result<CompiledGame> game = open(package_file({
      {"game28.dta", game_data_file()},
      {"room1.crm", sample_room()},
      {"ScriptModules.lst", "new.O\r\n\r\nmod/Last.bin\r\nAbsent.o\r\n"},
      {"globalscript.o", sample_object("first")},
      {"GlobalScript.o", sample_object("second")},
      {"room1.o", sample_object("room") + "more"},
      {"New.o", sample_object("new")},
      {"mod/Last.bin", sample_object("last")},
      {"../New.o", sample_object("unlisted")},
      {"model.o", "Not a script"},
      {"map.crm", "Not a room"},
  }));
  const Result<GameScripts> scripts = scripts_of(game);
  std::map<std::string, std::string> objects;
  for (const auto& [name, bytes] : scripts->objects) objects[name] = bytes;
  EXPECT_EQ(objects, (std::map<std::string, std::string>{
                         {"GlobalScript.o", sample_object("second")},
                         {"globalscript_2.o", sample_object("first")},
                         {"GlobalScript_3.o", sample_object("GlobalScript.asc")},
                         {"__DialogScripts.o", sample_object("Dialog 0")},
                         {"Tween.o", sample_object("Tween.asc")},
                         {"Menus.o", sample_object("Menus.asc")},
                         {"room1.o", sample_object("room") + "more"},
                         {"room1_2.o", sample_object("room1.asc")},
                         {"New.o", sample_object("new")},
                         {"New_2.o", sample_object("unlisted")},
                         {"Last.bin.o", sample_object("last")},
                     }));
  EXPECT_THAT(scripts->modules.value(), ElementsAre("New.o", "Menus.o", "Last.bin.o"));
  EXPECT_THAT(scripts.diagnostics().at(0).message,
              HasSubstr("names absent.o, which the game lacks"));

  EXPECT_THAT(outcome(open(package_file({{"room1.o", "Not a script"}}))),
              HasSubstr("damaged-game: room1.o is damaged"));
}

}  // namespace
}  // namespace ccs::test
