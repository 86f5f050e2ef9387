#include <filesystem>
#include <fstream>

#include "tests/ags/game_files/game_folder.h"
#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Package = GameFolder;

TEST_F(Package, OfEveryVersionIsReadAloneAndInAProgram) {
  for (const int version : {6, 10, 11, 15, 20, 21, 30}) {
    for (const std::string& bytes :
         {sample_package(version), program_with(sample_package(version))}) {
      const CompiledGame game = *open(bytes);
      EXPECT_EQ(game.package_version, version);
      EXPECT_THAT(game.files, ElementsAre(folder_.path("game")));
      EXPECT_EQ(*read_asset(game, *find_asset(game, "ROOM7.crm")), sample_room()) << version;
      EXPECT_EQ(find_asset(game, "room8.crm"), nullptr);
      EXPECT_EQ(outcome(game), kSampleObjects) << version;
    }
  }
}

TEST_F(Package, ThatIsSplitNeedsOnlyThePartsWithScripts) {
  for (const int version : {15, 21, 30}) {
    const auto parts = package_parts(
        version,
        {{"game28.dta", game_data_file()}, {"a.spr", "", 1}, {"room7.crm", sample_room(), 2}},
        {"game.001", "..\\Game.002"});
    const std::string path = folder_.write("GAME.002", parts[2]);
    EXPECT_EQ(outcome(open(parts[0])), kSampleObjects);
    EXPECT_THAT(outcome(open_compiled_game(path)),
                StartsWith("not-a-compiled-game: this is part 2"));

    folder_.write("GAME.002", parts[2].substr(0, 100));
    EXPECT_THAT(outcome(open(parts[0])), HasSubstr("the file ends before room7.crm does"));
    std::filesystem::remove(native(path));
    EXPECT_EQ(outcome(open(parts[0])),
              "damaged-game: the package is split, and its part 'Game.002', which holds room7.crm, "
              "is missing");
  }
}

TEST_F(Package, MayHaveALongIndex) {
  std::vector<AssetSample> assets(5000, {"a_sound_with_a_long_name.ogg", ""});
  assets.push_back({"room1.crm", sample_room()});
  EXPECT_EQ(outcome(open(package_file(assets, 21))), "room1.o ");
}

#ifndef _WIN32  // There the gap would take room on the disk.
TEST_F(Package, OfSeveralGigabytesIsReadInParts) {
  constexpr std::uint64_t kStart = std::uint64_t{5} << 30;
  const std::string path = folder_.write("huge", "");
  std::filesystem::resize_file(path, kStart);
  std::ofstream(path, std::ios::app | std::ios::binary)
      << sample_package() << field::number(kStart, 8) << "CLIB\1\2\3\4SIGE";
  EXPECT_EQ(compiled_kind_of_file(path), CompiledKind::Package);
  EXPECT_EQ(outcome(open_compiled_game(path)), kSampleObjects);
}
#endif

TEST_F(Package, IsRefusedWhereverItIsCutShort) {
  for (const int version : {6, 11, 20, 21, 30}) {
    const std::string whole = package_file({{"room1.crm", sample_room()}, {"a.spr", "x"}}, version);
    for (std::size_t size = 5; size < whole.size(); size += size < 100 ? 1U : 37U) {
      EXPECT_THAT(outcome(open(whole.substr(0, size))),
                  StartsWith("damaged-game: the package is cut short"))
          << version << ' ' << size;
    }
  }
}

TEST_F(Package, ThatIsDamagedIsRefusedWithTheReason) {
  const std::string whole = package_file({{"room1.crm", sample_room()}});
  const auto with = [&](std::size_t at, const std::string& bytes) {
    return outcome(open(std::string(whole).replace(at, bytes.size(), bytes)));
  };
  const std::size_t entry = whole.find("room1.crm") + 10;
  EXPECT_EQ(with(5, "\x63"), "damaged-game: the package is damaged: no package has the version 99");
  EXPECT_THAT(with(11, "\xFF\xFF"), HasSubstr("it would have 65535 parts"));
  EXPECT_THAT(with(entry - 14, "\xFF\xFF\xFF\xFF"), HasSubstr("a field of its index"));
  EXPECT_THAT(with(entry, "\1"), HasSubstr("it has no part 1, where room1.crm would be"));
  EXPECT_THAT(with(entry + 1, std::string(8, '\xFF')), HasSubstr("ends before room1.crm does"));
  EXPECT_THAT(with(whole.find("\xFE\xCA"), "??"),
              AllOf(StartsWith("damaged-game: room1.crm is damaged"), HasSubstr("end mark")));

  std::string program = program_with(whole);
  program[program.size() - 20] = '\1';
  EXPECT_THAT(outcome(open(program)), HasSubstr("does not start where the end of the file says"));
}

TEST_F(Package, WhoseAssetsAllOverlapIsRefused) {
  const std::string room = room_file(33, {}, {}, {sample_object(std::string(2000, 'x'))});
  CompiledGame game = *open(package_file({{"room1.crm", room}}));
  game.assets.resize(100, game.assets[0]);
  EXPECT_EQ(outcome(game), "damaged-game: the package is damaged: its assets overlap");
}

TEST_F(Package, OtherFilesAreNoGames) {
  for (const std::string& bytes : {std::string(), std::string("int x;"), sample_object("a.asc"),
                                   program_with(""), package_file({{"music1.ogg", "SCOM"}})}) {
    EXPECT_THAT(outcome(open(bytes)), StartsWith("not-a-compiled-game: this "));
  }
  EXPECT_THAT(outcome(open(std::string(kLfsPointer))), StartsWith("git-lfs-pointer"));
  EXPECT_THAT(outcome(open_compiled_game(folder_.path("none"))), StartsWith("unreadable-file"));
}

TEST_F(Package, InAFolderIsFoundAsAgsFindsIt) {
  const auto main_file = [&] {
    const Result<std::string> path = find_main_game_file(folder_.path());
    return path ? path->substr(path->rfind('/') + 1) : path.diagnostics().at(0).id;
  };
  folder_.write("audio.ags", package_file({{"music1.ogg", ""}}));
  folder_.write("winsetup.exe", program_with(""));
  folder_.write("other.dat", sample_package());
  EXPECT_EQ(main_file(), "not-a-compiled-game");
  folder_.write("broken.ags", "CLIB\x1A\x1E");
  EXPECT_EQ(main_file(), "damaged-game");
  folder_.write("A.EXE", program_with(sample_package(21)));
  EXPECT_EQ(main_file(), "A.EXE");
  folder_.write("z.ags", sample_package());
  EXPECT_EQ(main_file(), "z.ags");
  folder_.write("acsetup.cfg", "[misc]\r\ndatafile = OTHER.dat\r\n[sound]\r\ndatafile=z.ags\r\n");
  EXPECT_THAT(main_file(), testing::StrCaseEq("other.dat"));
  EXPECT_THAT(open_compiled_game(folder_.path("winsetup.exe")).diagnostics().at(0).notes,
              ElementsAre(FieldsAre(StartsWith("the game beside it is "), testing::_)));
}

TEST_F(Package, GivesWayToTheLooseFilesOfItsFolder) {
  folder_.write("game28.dta", game_data_file({.modules = {"Loose.asc"}}));
  folder_.write("room2.crm", sample_room());
  folder_.write("_blank.crm", sample_room());
  EXPECT_EQ(outcome(open_compiled_game(folder_.path())),
            "GlobalScript.o __DialogScripts.o Loose.o room2.o ");

  folder_.write("game.ags", sample_package());
  const CompiledGame game = *open_compiled_game(folder_.path());
  EXPECT_EQ(outcome(game), "GlobalScript.o __DialogScripts.o Loose.o room2.o room7.o ");
  EXPECT_THAT(read_game_data(game)->rooms, ElementsAre(2, 7));
  EXPECT_EQ(outcome(open_compiled_game(folder_.path("game.ags"))), kSampleObjects);
}

TEST(CompiledKinds, AreToldByContentAndNoScriptHasOne) {
  using namespace std::string_literals;
  EXPECT_EQ(compiled_kind_of_bytes(sample_object("")), CompiledKind::Object);
  EXPECT_EQ(compiled_kind_of_bytes(game_data_file()), CompiledKind::GameData);
  EXPECT_EQ(compiled_kind_of_bytes(sample_package()), CompiledKind::Package);
  EXPECT_EQ(compiled_kind_of_bytes(program_with("")), CompiledKind::Program);
  for (const std::uint32_t format : {17U, 26U, 32U, 33U, 36306U, 4000000U, 4000033U}) {
    EXPECT_EQ(compiled_kind_of_bytes(sample_room(format)), CompiledKind::Room) << format;
  }

  const TemporaryFolder folder;
  for (const std::string& script :
       {""s, " "s, "\x1A"s, "SCOMBO x;"s, "CLIB x;"s, "MZ" + std::string(80, ' ') + "x;",
        " \0i\0n\0t\0"s, "#\0d\0e\0f\0"s, "\0\t\0i\0n\0t"s, "int x; // .... CLIB\1\2\3\4SIGE"s}) {
    EXPECT_EQ(compiled_kind_of_file(folder.write("room1.crm", script)), std::nullopt) << script;
  }
}

}  // namespace
}  // namespace ccs::test
