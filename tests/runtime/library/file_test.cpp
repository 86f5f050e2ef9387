// File, seen from the disk: where paths lead, where they cannot, and the bytes that are written.
#include <fmt/core.h>
#include <sys/stat.h>

#include <chrono>
#include <filesystem>

#include "support/os/folder.h"
#include "tests/runtime/library/library_test.h"

namespace ccs::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Files : public LibraryTest {
 protected:
  Files() {
    disk_.write("outside/secret", "secret");
    disk_.write("saves/own", "own");
    disk_.write("game/asset", "asset");
    fs::create_directory(disk_.path("shared"));
    options_.library.save_game_folder = disk_.path("saves");
    options_.library.app_data_folder = disk_.path("shared");
    options_.library.install_folder = disk_.path("game");
  }

  std::string first_line_of(std::string_view path) {
    return run(fmt::format(R"(File* f = File.Open("{}", eFileRead);
                              if (f != null) Display("%s", f.ReadRawLineBack());)",
                           path));
  }

  std::string listing(std::string_view arguments) {
    return run(fmt::format(R"(String names[] = File.GetFiles({});
                              for (int i = 0; i < names.Length; i++) Display("%s", names[i]);)",
                           arguments));
  }

  // The names and contents of all that is on the disk.
  std::string snapshot() const {
    std::string text;
    for (const auto& entry : fs::recursive_directory_iterator(disk_.path())) {
      text += entry.path().string() + '\n';
      if (fs::is_regular_file(entry.symlink_status())) text += read_text(entry.path().string());
    }
    return text;
  }

  // In both dialects, each call fails, gives the reason and changes nothing.
  void expect_refused(const std::vector<std::string_view>& calls, std::string_view path,
                      const std::string& reason) {
    SCOPED_TRACE(path);
    const std::string before = snapshot();
    std::string statements = fmt::format(R"(String p = "{}", own = "$SAVEGAMEDIR$/own";)", path);
    for (const std::string_view call : calls) {
      statements += fmt::format(R"(if ({0}) Display("{0}");)", call);
    }
    for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
      dialect_ = dialect;
      EXPECT_EQ(run(statements), "");
      EXPECT_THAT(warnings_, AllOf(SizeIs(calls.size()), Each(HasSubstr(reason))));
    }
    EXPECT_EQ(snapshot(), before);
  }

  void expect_read_only(std::string_view path, const std::string& reason) {
    expect_refused(
        {"File.Open(p, eFileWrite) != null", "File.Open(p, eFileAppend) != null", "File.Delete(p)",
         "File.Copy(own, p)", "File.Rename(own, p)", "File.Rename(p, own)"},
        path, reason);
  }

  void expect_unreachable(std::string_view path, const std::string& reason) {
    expect_read_only(path, reason);
    expect_refused({"File.Open(p, eFileRead) != null", "File.Exists(p)", "File.Copy(p, own)",
                    "File.GetFileTime(p) != null", "!String.IsNullOrEmpty(File.ResolvePath(p))"},
                   path, reason);
  }

  TemporaryFolder disk_;
};

TEST_F(Files, EachTokenHasItsFolder) {
  EXPECT_EQ(run(R"(File.Copy("$INSTALLDIR$/asset", "$SAVEGAMEDIR$/a");
                   File.Copy("$DATA$/asset", "$APPDATADIR$b");
                   File.Copy("asset", "$CONFIGFILE$");)"),
            "");
  for (const char* name : {"saves/a", "shared/b", "saves/acsetup.cfg"}) {
    EXPECT_EQ(read_text(disk_.path(name)), "asset");
  }
}

TEST_F(Files, APlainPathIsWritableInAgs3Only) {
  EXPECT_EQ(value_of(R"(File.Copy("$SAVEGAMEDIR$/own", "asset"))"), "0");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("read-only")));

  dialect_ = Dialect::Ags3;
  EXPECT_EQ(first_line_of("asset"), "asset\n");
  EXPECT_EQ(run(R"(Display(File.ResolvePath("asset")); Display(File.ResolvePath("new"));)"),
            "$INSTALLDIR$/asset\n$APPDATADIR$/new\n");
  EXPECT_EQ(value_of(R"(File.Delete("asset"))"), "0");
  EXPECT_EQ(value_of(R"(File.Copy("$SAVEGAMEDIR$/own", "asset"))"), "1");
  EXPECT_EQ(first_line_of("asset"), "own\n");
  EXPECT_EQ(read_text(disk_.path("game/asset")), "asset");
  disk_.write("game/more", "");
  EXPECT_EQ(listing(R"("*")"), "asset\nmore\n");
}

TEST_F(Files, LookupIgnoresCaseAndPrefersTheExactName) {
  disk_.write("saves/Été/Notes.txt", "old");
  EXPECT_EQ(run(R"(File* f = File.Open("$SAVEGAMEDIR$\\éTÉ//x/.././NOTES.TXT", eFileAppend);
                   f.WriteRawChar('!');
                   Display(f.Path);
                   Display(File.ResolvePath("$SAVEGAMEDIR$/été/New/file"));)"),
            "$SAVEGAMEDIR$/Été/Notes.txt\n$SAVEGAMEDIR$/Été/New/file\n");
  EXPECT_EQ(read_text(disk_.path("saves/Été/Notes.txt")), "old!");
  EXPECT_FALSE(exists(disk_.path("saves/Été/New")));

  disk_.write("saves/OWN", "capitals");
  EXPECT_EQ(first_line_of("$SAVEGAMEDIR$/OWN"), "capitals\n");
}

TEST_F(Files, TheInstallFolderIsReadOnly) {
  for (const char* path : {"$INSTALLDIR$/asset", "$DATA$/asset", "$INSTALLDIR$/new/file"}) {
    expect_read_only(path, "read-only");
  }
}

TEST_F(Files, DotsDoNotLeadOut) {
  for (const char* path : {"$SAVEGAMEDIR$/../outside/secret", "$SAVEGAMEDIR$../outside/secret",
                           R"($SAVEGAMEDIR$\\..\\outside\\secret)", "../outside/secret",
                           "$SAVEGAMEDIR$/new/.//../../outside/secret"}) {
    expect_unreachable(path, "leads out");
  }
  EXPECT_EQ(listing(R"("$SAVEGAMEDIR$/../outside/*")"), "");
}

TEST_F(Files, AbsolutePathsAreRefused) {
  const std::string path = disk_.path("outside/secret");
  expect_unreachable(path.substr(path.find('/')), "absolute");
  expect_unreachable(R"(\\outside\\secret)", "absolute");
  EXPECT_EQ(first_line_of("$SAVEGAMEDIR$/" + path), "");
}

TEST_F(Files, NamesThatAreSpecialOnWindowsAreRefused) {
  expect_unreachable(R"(C:\\secret)", "not a valid name");
  for (const std::string name : {"C:secret", "own:stream", ".. /secret", "...", "own.", "a*", "nul",
                                 "new/Com1.txt", "con .txt", R"(a\nb)"}) {
    expect_unreachable("$SAVEGAMEDIR$/" + name, "not a valid name");
  }
  EXPECT_EQ(value_of(R"(File.Copy("$DATA$/asset", "$SAVEGAMEDIR$/console/com10/..a"))"), "1");
}

TEST_F(Files, APathHasAtMost1024Bytes) {
  const std::string longest = "$SAVEGAMEDIR$" + std::string(1008, '/') + "own";
  EXPECT_EQ(first_line_of(longest), "own\n");
  EXPECT_EQ(first_line_of(longest + '/'), "");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("longer than 1024")));
}

// Windows has no such pipes, and lets few users make links.
#ifndef _WIN32

TEST_F(Files, LinksAndPipesAreRefused) {
  fs::create_symlink(disk_.path("outside/secret"), disk_.path("saves/to_file"));
  fs::create_symlink(disk_.path("outside/new"), disk_.path("saves/to_nothing"));
  fs::create_directory_symlink("../outside", disk_.path("saves/to_folder"));
  ASSERT_EQ(mkfifo(disk_.path("saves/pipe").c_str(), S_IRWXU), 0);
  for (const std::string name :
       {"to_file", "TO_FILE", "to_nothing", "to_folder/secret", "to_folder/new/file", "pipe"}) {
    expect_unreachable("$SAVEGAMEDIR$/" + name, "is a link, a device or a pipe");
  }
  EXPECT_EQ(listing(R"("$SAVEGAMEDIR$/*")"), "own\n");
  EXPECT_EQ(listing(R"("$SAVEGAMEDIR$/to_folder/*")"), "");
}

// A script's path is checked before it gets this far, so this is what a late link would meet.
TEST_F(Files, ALinkThatAppearsAfterTheCheckIsNotFollowed) {
  const os::Folder folder = os::Folder::open(disk_.path("saves")).value();
  fs::create_symlink(disk_.path("outside/secret"), disk_.path("saves/file"));
  fs::create_directory_symlink(disk_.path("outside"), disk_.path("saves/folder"));
  ASSERT_EQ(mkfifo(disk_.path("saves/pipe").c_str(), S_IRWXU), 0);
  EXPECT_FALSE(folder.enter("folder"));
  for (const auto mode : {os::FileMode::Read, os::FileMode::Write, os::FileMode::Append}) {
    EXPECT_FALSE(folder.open_file("file", mode));
    EXPECT_FALSE(folder.open_file("pipe", mode));
  }

  // Nor does an open folder move when a link takes its name.
  fs::rename(disk_.path("saves"), disk_.path("moved"));
  fs::create_directory_symlink(disk_.path("outside"), disk_.path("saves"));
  EXPECT_FALSE(folder.remove("secret"));
  EXPECT_EQ(read_text(disk_.path("outside/secret")), "secret");
}

TEST_F(Files, TheHostsOwnPathMayBeALinkButMustExist) {
  fs::create_directory_symlink("saves", disk_.path("link"));
  options_.library.save_game_folder = disk_.path("link");
  EXPECT_EQ(first_line_of("$SAVEGAMEDIR$/own"), "own\n");
  options_.library.save_game_folder = disk_.path("missing");
  EXPECT_EQ(first_line_of("$SAVEGAMEDIR$/own"), "");
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("cannot be opened")));
}

#endif

TEST_F(Files, AFileIsNoFolderAndAFolderNoFile) {
  disk_.write("saves/folder/file", "");
  for (const char* path : {"$SAVEGAMEDIR$", "$SAVEGAMEDIR$/folder"}) {
    expect_refused({"File.Open(p, eFileWrite) != null", "File.Rename(own, p)"}, path, "a folder");
  }
  expect_refused({"File.Open(p, eFileWrite) != null"}, "$SAVEGAMEDIR$/own/a", "Not a directory");
  EXPECT_EQ(first_line_of("$SAVEGAMEDIR$/folder") + first_line_of("$SAVEGAMEDIR$/own/a"), "");
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(Files, GetFilesMatchesAndSorts) {
  const auto now = fs::file_time_type::clock::now();
  int age = 0;
  for (const std::string name : {"B.txt", "é.TXT", "a.txt", "a.txt.old", "folder.txt/c.txt"}) {
    fs::last_write_time(native(disk_.write("shared/" + name, "")), now - std::chrono::hours(++age));
  }
  EXPECT_EQ(listing(R"("$APPDATADIR$/*.txt")"), "a.txt\nB.txt\né.TXT\n");
  EXPECT_EQ(listing(R"("$APPDATADIR$/?.t?t", eFileSort_Name, eSortDescending)"),
            "é.TXT\nB.txt\na.txt\n");
  EXPECT_EQ(listing(R"("$APPDATADIR$/*t", eFileSort_Time)"), "a.txt\né.TXT\nB.txt\n");
  EXPECT_EQ(listing(R"("$APPDATADIR$/A*.*d**")"), "a.txt.old\n");
  EXPECT_EQ(listing(R"("$APPDATADIR$/FOLDER.txt/*")"), "c.txt\n");
  EXPECT_EQ(listing(R"("$APPDATADIR$/missing/*")") + listing(R"("$APPDATADIR$")"), "");
  EXPECT_EQ(value_of(R"(File.GetFileTime("$APPDATADIR$/b.txt").RawTime -
                        File.GetFileTime("$APPDATADIR$/a.txt").RawTime)"),
            "7200");
}

TEST_F(Files, TheBytesAreAgssAndReachTheDiskWithoutClose) {
  EXPECT_EQ(run_script(R"(File* f;
                          void game_start() {
                            f = File.Open("$SAVEGAMEDIR$/own", eFileWrite);
                            f.WriteInt(258); f.WriteFloat(1.0); f.WriteString("ok");
                            f.WriteRawLine("x"); f.WriteRawInt(-2); f.WriteRawChar(255);
                          })"),
            "");
  EXPECT_EQ(read_text(disk_.path("saves/own")),
            "I\2\1\0\0F\0\0\x80\x3F\3\0\0\0ok\0x\r\n\xFE\xFF\xFF\xFF\xFF"s);
}

TEST_F(Files, LinesEndInAnyWayAndTextAtANul) {
  disk_.write("game/lines", "a\nb\rc\r\n\r\nd\0e\nf\r"s);
  EXPECT_EQ(run(R"(File* f = File.Open("lines", eFileRead);
                   while (!f.EOF) { String s = f.ReadRawLineBack(); Display("%s%d", s, s.Length); })"),
            "a1\nb1\nc1\n0\nd1\nf1\n");
}

TEST_F(Files, ReadingStaysWithinTheMemoryLimit) {
  options_.memory_limit = EngineOptions::kLeastMemoryLimit;
  const std::string huge_length = "\xFF\xFF\xFF\xFF";
  const char* read_string = R"(Display(File.Open("data", eFileRead).ReadStringBack());)";
  disk_.write("game/data", huge_length + "short");
  EXPECT_EQ(run(read_string), "short\n");

  disk_.write("game/data", huge_length + std::string(options_.memory_limit, 'x'));
  EXPECT_EQ(run(read_string), "out-of-memory");
  EXPECT_EQ(first_line_of("data"), "out-of-memory");
}

}  // namespace
}  // namespace ccs::test
