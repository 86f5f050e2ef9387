#include "tools/ccs/build/object_folder.h"

#include <gtest/gtest.h>

#include "tests/harness/files.h"
#include "tools/cli/console.h"

namespace ccs::test {
namespace {

using tools::ObjectFolder;

Script script_holding(std::uint8_t byte) {
  Script script;
  script.globaldata = {byte};
  return script;
}

class ObjectFolderTest : public testing::Test {
 protected:
  ObjectFolderTest() {
    ObjectFolder objects = open();
    objects.keep({"my module.o", 1}, script_holding(7));
    objects.keep({"room1.o", 2}, {});
    objects.keep({"room2.o", 3}, {});
    objects.finish({.objects = {"my module.o", "room1.o", "room2.o"}, .modules = {"my module.o"}});
  }

  ObjectFolder open(const char* compiler = "first") const {
    return {folder.path("a/out"), compiler};
  }

  TemporaryFolder folder;
};

TEST_F(ObjectFolderTest, ListsTheModules) {
  EXPECT_EQ(read_text(folder.path("a/out/ScriptModules.lst")), "my module.o\n");
}

TEST_F(ObjectFolderTest, FindsOnlyWhatTheSameCompilerMadeOfTheSameText) {
  EXPECT_EQ(open().find({"my module.o", 1}).value().globaldata.at(0), 7);
  EXPECT_FALSE(open().find({"my module.o", 2}));
  EXPECT_FALSE(open("second").find({"my module.o", 1}));
}

TEST_F(ObjectFolderTest, DoesNotTrustAnObjectThatHasChanged) {
  open().keep({"room1.o", 4}, script_holding(1));  // A build that never finished.
  EXPECT_FALSE(open().find({"room1.o", 2}));
}

TEST_F(ObjectFolderTest, StartsAfreshIfItsRecordIsDamaged) {
  folder.write("a/out/.ccs-build", "\xFF\n\n1 2");
  EXPECT_FALSE(open().find({"room1.o", 2}));
}

TEST_F(ObjectFolderTest, RemovesOnlyItsOwnObjectsOfScriptsThatAreGone) {
  folder.write("a/out/room2.o", "replaced by the user");
  folder.write("a/out/other.o", "never ours");
  open().finish({.objects = {"my module.o"}});
  EXPECT_FALSE(exists(folder.path("a/out/room1.o")));
  EXPECT_EQ(find_files(folder.path(), ".o").size(), 3);
}

TEST_F(ObjectFolderTest, KnowsWhichObjectsWereMadeFromMoreFiles) {
  ObjectFolder objects = open();
  EXPECT_TRUE(objects.has_better({"my module.o", 5, 1}, {}));
  EXPECT_FALSE(objects.has_better({"my module.o", 5, 1}, script_holding(7)));
  EXPECT_FALSE(objects.has_better({"new.o", 5, 1}, {}));

  objects.keep({"new.o", 5, 1}, script_holding(1));
  objects.finish({.objects = {"new.o"}});
  EXPECT_TRUE(open().find({"new.o", 5, 1}));
  EXPECT_FALSE(open("second").has_better({"new.o", 6, 1}, {}));
  EXPECT_TRUE(open().has_better({"new.o", 6, 2}, {}));
  folder.write("a/out/new.o", "from elsewhere");
  EXPECT_TRUE(open().has_better({"new.o", 6, 1}, {}));
}

TEST_F(ObjectFolderTest, FailsIfAFileIsInTheWay) {
  EXPECT_THROW(ObjectFolder(folder.path("a/out/room1.o"), ""), tools::Failure);
}

}  // namespace
}  // namespace ccs::test
