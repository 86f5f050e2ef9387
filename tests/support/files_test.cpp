// What every system must do alike with files and paths. `./dev cross` runs it on the others.
#include "support/os/files.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <thread>

#include "support/os/file_primitives.h"
#include "support/os/paths.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Disk : public testing::Test {
 protected:
  TemporaryFolder disk_;
};

TEST_F(Disk, NamesAreUtf8AndBytesPassUnchanged) {
  const std::string bytes("a\r\nb\n\x1A\0\xFF", 8);
  ASSERT_TRUE(replace_file(disk_.path("é世😀"), "old"));
  ASSERT_TRUE(replace_file(disk_.path("é世😀"), bytes, Durability::OnDisk));
  EXPECT_EQ(*read_file(disk_.path("é世😀")), bytes);
  EXPECT_EQ(read_text(disk_.path("é世😀")), bytes);
  EXPECT_THAT(list_folder(disk_.path()), ElementsAre("é世😀"));
  EXPECT_FALSE(is_regular_file(disk_.path("\xFF")));
}

TEST_F(Disk, APathCanBeLongerThan260Characters) {
  const std::string name(150, 'n');
  const std::string folder = disk_.path(name + '/' + name);
  ASSERT_TRUE(make_folders(folder + '/'));
  ASSERT_TRUE(replace_file(folder + "/file", "text"));
  EXPECT_EQ(*read_file(canonical_path(folder + "/file")), "text");
  EXPECT_THAT(list_folder(folder), ElementsAre("file"));
  for (const std::string& path : {folder + "/file", folder, folder}) EXPECT_TRUE(remove_file(path));
  EXPECT_THAT(list_folder(disk_.path(name)), IsEmpty());
}

TEST_F(Disk, AFailureNamesItsCauseAndLeavesNothing) {
  disk_.write("folder/file", "");
  EXPECT_THAT(read_file(disk_.path("absent")).diagnostics().at(0).message, HasSubstr("No such"));
  EXPECT_THAT(read_file(disk_.path("folder")).diagnostics().at(0).message, HasSubstr("directory"));
  EXPECT_THAT(replace_file(disk_.path("folder"), "").diagnostics().at(0).message,
              HasSubstr("directory"));
  EXPECT_THAT(replace_file(disk_.path("absent/file"), "").diagnostics().at(0).message,
              HasSubstr("No such"));
  EXPECT_FALSE(make_folders(disk_.path("folder/file/folder")));
  EXPECT_THAT(list_folder(disk_.path()), ElementsAre("folder"));
}

// Windows may refuse, where POSIX lets the reader keep the old file.
TEST_F(Disk, AReaderNeverSeesPartOfANewFile) {
  const std::string path = disk_.write("file", "old");
  std::error_code error;
  const primitives::File reader = primitives::open(path, primitives::Opening::Read, error);
  const bool is_refused = !replace_file(path, "new");
  EXPECT_TRUE(kIsWindows || !is_refused);
  EXPECT_EQ(std::fgetc(reader.get()), 'o');
  EXPECT_EQ(*read_file(path), is_refused ? "old" : "new");
  EXPECT_THAT(list_folder(disk_.path()), ElementsAre("file"));
}

TEST_F(Disk, ASaveClearsAwayOnlyTheDraftsThatNobodyIsWriting) {
  for (const char* name : {".ccs-0123abcd.tmp", ".ccs-my-notes.tmp", ".ccs-89abcdef.tmp/file"})
    disk_.write(name, "");
  std::error_code error;
  primitives::File draft =
      primitives::open(disk_.path(".ccs-00000001.tmp"), primitives::Opening::CreateNew, error);
  primitives::File held = primitives::hold(draft.get(), error);
  draft.reset();
  ASSERT_TRUE(replace_file(disk_.path("save"), "", Durability::OnDisk));
  EXPECT_THAT(
      list_folder(disk_.path()),
      UnorderedElementsAre("save", ".ccs-my-notes.tmp", ".ccs-89abcdef.tmp", ".ccs-00000001.tmp"));
  held.reset();
  ASSERT_TRUE(replace_file(disk_.path("save"), "", Durability::OnDisk));
  EXPECT_FALSE(is_regular_file(disk_.path(".ccs-00000001.tmp")));
}

TEST_F(Disk, SavesIntoOneFolderDoNotDisturbEachOther) {
  const auto save_often = [&](const char* name) {
    for (int i = 0; i < 100; ++i)
      EXPECT_TRUE(replace_file(disk_.path(name), name, Durability::OnDisk));
  };
  std::thread other(save_often, "a");
  save_often("b");
  other.join();
  EXPECT_THAT(list_folder(disk_.path()), UnorderedElementsAre("a", "b"));
}

TEST_F(Disk, OneFileHasOneCanonicalPath) {
  const std::string path = disk_.write("folder/file", "");
  const std::string detour = disk_.path("folder/../folder/./file");
  EXPECT_EQ(canonical_path(detour), canonical_path(path));
  EXPECT_TRUE(is_same_file(detour, path));
  EXPECT_FALSE(is_same_file(disk_.write("folder/other", ""), path));
  EXPECT_FALSE(is_same_file(disk_.path("absent"), disk_.path("absent")));
}

TEST_F(Disk, AStampChangesWithTheSizeOrTheTime) {
  const std::string path = disk_.path("file");
  EXPECT_EQ(change_stamp(path), 0);
  const auto stamp_of = [&](std::string_view text, std::chrono::hours age) {
    static const auto kNow = std::filesystem::file_time_type::clock::now();
    std::filesystem::last_write_time(disk_.write("file", text), kNow - age);
    return change_stamp(path);
  };
  const std::uint64_t first = stamp_of("a", std::chrono::hours(1));
  EXPECT_EQ(stamp_of("a", std::chrono::hours(1)), first);
  EXPECT_NE(stamp_of("a", std::chrono::hours(2)), first);
  EXPECT_NE(stamp_of("ab", std::chrono::hours(1)), first);
}

TEST(Paths, DrivesAndSharesAreRootsOnWindowsOnly) {
  EXPECT_EQ(join_paths("/", "a"), "/a");
  EXPECT_EQ(join_paths(R"(C:\a\b)", R"(..\c)"), "C:/a/c");
  EXPECT_EQ(join_paths(R"(C:\a)", ".."), kIsWindows ? "C:/" : "C:");
  EXPECT_EQ(join_paths(R"(\\server\share\a)", "../b"),
            kIsWindows ? "//server/share/b" : "/server/share/b");
  EXPECT_EQ(root_of(R"(\\server\share)"), kIsWindows ? R"(\\server\share)" : R"(\)");
  EXPECT_EQ(root_of("a/b"), "");
}

}  // namespace
}  // namespace ccs::test
