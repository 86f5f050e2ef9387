// What ccs run gives the library: a folder, a log and the system's time zone.
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

using RunLibrary = CommandTest;

TEST_F(RunLibrary, FileReachesOnlyTheFolderThatIsNamed) {
  write("data/in.txt", "text");
  write_script("a.asc", R"(Display("%d", File.Copy("in.txt", "$SAVEGAMEDIR$/out.txt"));)");
  EXPECT_THAT(shell("cd data && ccs run ../a.asc"),
              FieldsAre(0, "0\n", HasSubstr("no folder is mapped")));
  EXPECT_EQ(shell("ccs run --files data a.asc"), printed("1\n"));
  EXPECT_EQ(read("data/out.txt"), "text");
  EXPECT_THAT(shell("ccs run --files date a.asc"), fails(2, "'date' is not a folder"));
}

TEST_F(RunLibrary, TheLogGoesToStandardError) {
  write_script("a.asc", R"(Display("shown"); System.Log(eLogInfo, "\"%d\"", 1);)");
  EXPECT_EQ(shell("ccs run a.asc"), (Ended{0, "shown\n", "\"1\"\n"}));
  EXPECT_EQ(shell("ccs run a.asc 2>&1"), printed("shown\n\"1\"\n"));
  EXPECT_EQ(shell("ccs run --diagnostics json a.asc").err,
            R"({"severity":"log","level":5,"message":"\"1\""})"
            "\n");
}

TEST_F(RunLibrary, DatesAreInLocalTime) {
  write_script("a.asc", R"(Display("%d %d", DateTime.CreateFromRawTime(0).Hour,
                                   DateTime.CreateFromDate(1970, 1, 1, 3).RawTime);)");
  EXPECT_EQ(shell("TZ=UTC0 ccs run a.asc"), printed("0 10800\n"));
  EXPECT_EQ(shell("TZ=EET-2 ccs run a.asc"), printed("2 3600\n"));
}

}  // namespace
}  // namespace ccs::test
