#include <gmock/gmock.h>

#include <cstdio>

#include "ags/project/room_names.h"
#include "tests/ags/project/binary_files.h"
#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

using project::GameItem;
using testing::ElementsAre;
using testing::HasSubstr;

Result<std::vector<GameItem>> only_names(const Result<project::Room>& room) {
  if (!room) return room.diagnostics();
  return {names_in(*room), room.diagnostics()};
}

Result<std::vector<GameItem>> read_crm_names(const std::string& path, std::string_view bytes) {
  return only_names(project::read_room_crm(path, bytes));
}

TEST(RoomFile, GivesItsNamesInEveryFormat) {
  for (const std::uint32_t format : {25U, 28U, 29U, 31U, 32U, 33U, 36306U, 4000000U, 4000033U}) {
    const std::string bytes = room_file(format, {"", "oKey"}, {"hDoor", ""});
    EXPECT_THAT(*read_crm_names("r", bytes),
                ElementsAre(GameItem{"Hotspot", "hDoor"}, GameItem{"Object", "oKey"}))
        << format;
  }
}

TEST(RoomFile, IsRefusedWhereverItIsCutShort) {
  const std::string whole = room_file(33, {"oKey"}, {"hDoor"});
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(summarise(read_crm_names("r", whole.substr(0, size)).diagnostics()),
                ElementsAre("r:0 [damaged-room]"));
  }
}

TEST(RoomFile, NeverGivesANameThatIsNotOne) {
  const std::string whole = room_file(33, {"oKey"}, {"hDoor"});
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string bytes = whole;
    bytes[i] = '\xFF';
    const auto names = read_crm_names("r", bytes);
    if (!names) continue;
    for (const GameItem& entity : *names) {
      EXPECT_THAT(entity.name, testing::AnyOf("oKey", "hDoor")) << i;
    }
  }
  EXPECT_FALSE(read_crm_names("r", room_file(33, {"a; int b"}, {})));
}

TEST(RoomFile, OfAgs4NamesAreasToo) {
  const std::string room = xml(
      "Room", xml("Hotspots", xml("RoomHotspot", xml("Name", "old") + xml("ScriptName", "hNew"))) +
                  xml("Regions", "<RoomRegion/>") +
                  xml("WalkBehinds", xml("RoomWalkBehind", xml("ScriptName", "wbTree"))));
  EXPECT_THAT(names_in(*project::read_room_xml("data.xml", room)),
              ElementsAre(GameItem{"Hotspot", "hNew"}, GameItem{"Walkbehind", "wbTree"}));
  EXPECT_THAT(summarise(project::read_room_xml("data.xml", "<Room>\n<Obj").diagnostics()),
              ElementsAre("data.xml:2 [damaged-room]"));
}

TEST(RoomFile, GivesItsNamesThoughItsEventsAreDamaged) {
  std::string bytes = room_file(33, {"oKey"}, {}, {.handlers = {{"Room", {"left"}}}});
  bytes[bytes.find("left") - 1] = '\x7F';
  const auto names = read_crm_names("r", bytes);
  EXPECT_THAT(*names, ElementsAre(GameItem{"Object", "oKey"}));
  EXPECT_THAT(names.diagnostics(), testing::IsEmpty());
}

TEST(RoomFile, OfAgs4GivesHandlersInBothOrdersOfEvents) {
  const std::string old_room = R"(<Room>
    <Interactions><Event Index="0" /><Event Index="4">first</Event></Interactions>
    <Hotspots><RoomHotspot><ID>3</ID><Name>hDoor</Name>
      <Interactions><Event Index="0">walk</Event><Event Index="3">use</Event></Interactions>
    </RoomHotspot></Hotspots></Room>)";
  const std::string new_room = R"(<Room>
    <OnFirstTimeEnter>first</OnFirstTimeEnter><OnLoad />
    <Hotspots><RoomHotspot><ID>3</ID><ScriptName>hDoor</ScriptName><OnWalkOn>walk</OnWalkOn>
      <Interactions Version="4.0.0.24"><Event Index="4" Name="Use_inv">use</Event></Interactions>
    </RoomHotspot></Hotspots></Room>)";
  for (const std::string& text : {old_room, new_room}) {
    const project::Room room = *project::read_room_xml("data.xml", text);
    ASSERT_EQ(room.elements.size(), 2);
    EXPECT_EQ(room.elements[0].lines, std::vector<std::uint32_t>{2});
    EXPECT_EQ(static_cast<const GameElement&>(room.elements[0]),
              (GameElement{"Room", 0, "", {{"FirstLoad", "first"}}}));
    EXPECT_THAT(static_cast<const GameElement&>(room.elements[1]),
                testing::FieldsAre("Hotspot", 3, "hDoor",
                                   testing::UnorderedElementsAre(EventHandler{"WalkOn", "walk"},
                                                                 EventHandler{"UseInv", "use"}),
                                   ""));
  }
}

TEST(Room, SeesItsOwnNamesAndNoOthers) {
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    TestProject project(dialect);
    project.add_room(1, "int f() { return oKey.X + hDoor.id; }", {"oKey"}, {"hDoor"});
    project.add_room(2, "\nint f() { return oKey.X; }");
    project.build();
    EXPECT_THAT(project.compiled(), ElementsAre("room1.o"));
    EXPECT_THAT(project.messages(), ElementsAre(HasSubstr("room2.asc:2")));
  }
}

TEST(Room, AModulesMacroHidesItsName) {
  TestProject project;
  project.add_module("Doors", "#define hDoor 7", "");
  project.add_room(1, "int f() { return hDoor; }", {}, {"hDoor"});
  EXPECT_TRUE(project.build().succeeded);
}

TEST(Room, CompilesWithoutNamesIfItsFileIsAbsentButNotIfItIsDamaged) {
  TestProject project;
  for (int room = 1; room <= 3; ++room) project.add_room(room, "int f() { return 1; }");
  std::remove(project.folder().path("room1.crm").c_str());
  project.folder().write("room2.crm", kLfsPointer);
  project.folder().write("room3.crm", "GIF89a");

  EXPECT_EQ(project.build().failed, 1);
  EXPECT_THAT(project.compiled(), ElementsAre("room1.o", "room2.o"));
  EXPECT_THAT(project.messages(),
              ElementsAre("room1.crm:0 [missing-room]", "room2.crm:0 [missing-room]",
                          "room3.crm:0 [damaged-room]"));
  EXPECT_THAT(project.diagnostics()[1].message, HasSubstr("git lfs pull"));
}

}  // namespace
}  // namespace ccs::test
