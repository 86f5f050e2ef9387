// ccs.ini, and finding the project that a file belongs to.
#include <gmock/gmock.h>

#include "ccscript/project_settings.h"
#include "support/os/files.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

std::string settings_error(std::string_view text) {
  const Result<ProjectSettings> settings = parse_project_settings("ccs.ini", text);
  return settings ? "" : to_text(settings.diagnostics().at(0));
}

TEST(Settings, PathsStartAtTheProject) {
  const ProjectSettings settings = *parse_project_settings("my game/ccs.ini", R"(
    # The headers.
    API-Header = ..\tools\agsdefns.sh   ; as on Windows
    plugin-header = "C# things #2.ash"
    plugin-header=/joy.ash
    api-level = v360
    engine = scummvm
    engine-argument = --fullscreen
    warnings = error, no-unused-variable no-effect
    warnings = no-no-such-room
    [modules/Tween]
    warnings = none
    [room1.asc]
    warnings = no-missing-return)");
  EXPECT_EQ(settings.api_header, "tools/agsdefns.sh");
  EXPECT_THAT(settings.plugin_headers, ElementsAre("my game/C# things #2.ash", "/joy.ash"));
  EXPECT_EQ(settings.api_level, "v360");
  EXPECT_EQ(settings.ags_engine, "scummvm");
  EXPECT_THAT(settings.ags_engine_arguments, ElementsAre("--fullscreen"));
  EXPECT_THAT(settings.warnings,
              ElementsAre("error", "no-unused-variable", "no-effect", "no-no-such-room"));
  EXPECT_THAT(settings.disabled_in_files,
              ElementsAre(FieldsAre("Tween", ""), FieldsAre("room1.asc", "missing-return")));
  EXPECT_EQ(parse_project_settings("ccs.ini", "engine = ./ags")->ags_engine, "./ags");
}

TEST(Settings, RenameAndDropNamesOfOlderSaves) {
  using testing::Pair;
  EXPECT_THAT(
      parse_project_settings("ccs.ini",
                             "rename = gold->coins\nrename = My Old.asc -> New.asc\n"
                             "drop = Hero::luck ; unused")
          ->renames,
      ElementsAre(Pair("Hero::luck", ""), Pair("My Old.asc", "New.asc"), Pair("gold", "coins")));
  for (const char* line : {"rename = gold", "rename = gold ->", "rename = -> coins"})
    EXPECT_THAT(settings_error(line), HasSubstr("expected rename = OLD -> NEW")) << line;
  EXPECT_THAT(settings_error("drop = gold -> coins"), HasSubstr("expected drop = NAME"));
  EXPECT_THAT(settings_error("rename = a -> b\ndrop = a"),
              HasSubstr("ccs.ini:2: error[bad-settings]: 'a' is renamed or dropped twice"));
}

TEST(Settings, AreReadAsNotepadSavesThem) {
  using namespace std::string_view_literals;
  for (const std::string_view bytes : {"\xEF\xBB\xBF"
                                       "engine=\xC3\xA9\r\n"sv,
                                       "# caf\xE9\rengine=\xC3\xA9"sv,
                                       "\xFF\xFE"
                                       "e\0n\0g\0i\0n\0e\0=\0\xE9\0\r\0\n\0"sv}) {
    EXPECT_EQ(parse_project_settings("ccs.ini", bytes)->ags_engine, "\xC3\xA9");
  }
}

TEST(Settings, AMistakeIsNamedWithItsLine) {
  EXPECT_THAT(settings_error("\r\n\r\napi-headr = a"),
              HasSubstr("ccs.ini:3: error[bad-settings]: there is no setting 'api-headr'; did you "
                        "mean 'api-header'?"));
  EXPECT_THAT(settings_error("warning = error"), HasSubstr("did you mean 'warnings'?"));
  EXPECT_THAT(settings_error("warnings = no-unused-variabel"), HasSubstr("'unused-variable'?"));
  EXPECT_THAT(settings_error("compat-level = 350"), HasSubstr("no API level '350'"));
  EXPECT_THAT(settings_error("engine"), HasSubstr("expected NAME = VALUE"));
  EXPECT_THAT(settings_error("engine ="), HasSubstr("has no value"));
  EXPECT_THAT(settings_error("engine = a\nengine = b"), HasSubstr("set twice"));
  EXPECT_THAT(settings_error("[Tween]\nengine = a"), HasSubstr("must come before [Tween]"));
  EXPECT_THAT(settings_error("[Tween]\nwarnings = error"), HasSubstr("only be turned off"));
  EXPECT_THAT(settings_error("warnings = none"), HasSubstr("under the name of a script"));
  EXPECT_THAT(settings_error("engine = caf\xE9"), HasSubstr("not UTF-8"));
  EXPECT_THAT(settings_error(std::string(2 << 20, '\n')), HasSubstr("1 MiB"));
}

TEST(Settings, AreFoundFromAnyFileOfTheProject) {
  const TemporaryFolder folder;
  const std::string project = folder.write("game/Game.agf", "");
  const std::string header = folder.write("game/AGSDEFNS.SH", "");
  EXPECT_EQ(find_project(folder.write("game/Rooms/1/room1.asc", "")), project);
  EXPECT_EQ(find_project(folder.path("game")), project);
  EXPECT_EQ(find_project(folder.write("loose/a.asc", "")), std::nullopt);
  EXPECT_TRUE(is_same_file(read_project_settings(project)->api_header, header));

  folder.write("game/Ccs.ini", "api-header = other.sh");
  EXPECT_EQ(read_project_settings(project)->api_header, folder.path("game/other.sh"));
}

}  // namespace
}  // namespace ccs::test
