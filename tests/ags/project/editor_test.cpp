// Where a build must follow one version of the Editor or of AGS's engine, and files that it lacks.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "ags/version.h"
#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string mentioning(std::string_view level) {
  return "\n#ifdef SCRIPT_API_" + std::string(level) + "\n#endif\n";
}

TEST(OldHeader, GetsWhatItsEditorDeclared) {
  TestProject project;
  project.api_header += "managed struct Region { int id; };";
  project.add_room(1, R"(
    int limits() { return AGS_MAX_INV_ITEMS + AGS_MAX_CONTROLS_PER_GUI + AGS_MAX_OBJECTS; }
    int f() { return hotspot[AGS_MAX_HOTSPOTS - 1].id + region[AGS_MAX_REGIONS - 1].id; })");
  project.build();
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(project.object("room1.o").imports, ElementsAre("hotspot", "region"));

  project.api_header += R"(
    #define AGS_MAX_HOTSPOTS 50
    import Hotspot hotspot[AGS_MAX_HOTSPOTS];)";
  project.folder().write("room1.asc",
                         "int f() { return hotspot[1].id + AGS_MAX_CONTROLS_PER_GUI; }");
  project.build();
  EXPECT_THAT(project.messages(), ElementsAre("room1.asc:1 [undeclared-name]"));
}

TEST(OldHeader, LeavesTheNamesOfLaterFontsFree) {
  for (const auto& [level, errors] :
       std::map<std::string, std::size_t>{{"v361", 0}, {"v362", 1}, {"v363", 2}}) {
    TestProject project;
    project.api_header += mentioning(level);
    project.add_room(1, "enum Mine { eNullFont, eUndefinedFont };");
    project.build();
    EXPECT_EQ(project.messages().size(), errors) << level;
  }
}

TEST(OldHeader, GivesItsLevelAndVersion) {
  TestProject project;
  project.api_header += mentioning("v350") + mentioning("v3507");
  project.add_room(1, R"(
    #ifdef SCRIPT_API_v351
    #error level
    #endif
    #ifndef SCRIPT_COMPAT_v3507
    #error compatibility
    #endif
    #ifver 3.5.1
    #error version
    #endif)");
  project.build();
  EXPECT_THAT(project.messages(), ElementsAre());
}

TEST(OldHeader, ChangesNoChoiceAndNoOtherDialect) {
  CompileOptions chosen{.dialect = Dialect::Ags3, .api_level = "v363", .version = "3.6"};
  fit_to_api_header(chosen, mentioning("v341"));
  EXPECT_EQ(chosen.api_level + " " + chosen.version, "v363 3.6");
  CompileOptions ags4;
  fit_to_api_header(ags4, mentioning("v341"));
  EXPECT_EQ(ags4.api_level + ags4.version, "");
}

TEST(OldHeader, EachReleaseIsFoundAndHasAKnownLevel) {
  for (const AgsRelease& release : kAgsReleases) {
    EXPECT_EQ(release_of_api_header(release.mark)->version, release.version);
    EXPECT_EQ(std::ranges::count(api_levels(release.dialect()), release.api_level), 1);
  }
  // With today's headers, the defaults stay as they are.
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    EXPECT_EQ(std::ranges::find(kAgsReleases, dialect, &AgsRelease::dialect)->api_level,
              api_levels(dialect).back());
  }
}

TEST(CodePage, LiteralsKeepTheirBytesWhereverTheyAre) {
  const std::map<std::string, std::string> texts = {
      {"windows-1258", "a\xEC e\xCC \xEA\xF2"},  // Letters and accents that iconv would join.
      {"windows-1255", "\xE9\xC4 \xD9\xFF"},
      {"windows-1253", "\xAA\xD2\xFF\x81"},           // Undefined.
      {"shift_jis", "\x87\x90\xED\x40\x95\x5C\xA0"},  // Second codes of their characters.
  };
  for (const auto& [encoding, text] : texts) {
    TestProject project;
    project.encoding = encoding;
    project.add_room(1, "int f() { Display(\"<" + text + ">\"); return '\xFF'; }");
    project.add_dialog(0, "dOnly", "@S\nnarrator: <" + text + ">");
    project.lists["GlobalVariables"] =
        xml("GlobalVariable", xml("Type", "String") + xml("Name", "motto") +
                                  xml("DefaultValue", "&lt;" + text + "&gt;"));
    EXPECT_TRUE(project.build().succeeded) << encoding;
    for (const char* name : {"room1.o", "__DialogScripts.o", "_GlobalVariables.o"}) {
      EXPECT_THAT(project.object(name).strings, HasSubstr("<" + text + ">")) << encoding << name;
    }
    EXPECT_THAT(project.object("room1.o").code, testing::Contains(0xFF)) << encoding;
  }
}

TEST(CodePage, DialogsFollowTheOneThatReplacesTheProjects) {
  TestProject project;
  project.encoding = "windows-1252";
  project.add_dialog(0, "dOnly", "@S\nnarrator: <\xE4\xE0>");
  for (const auto& [encoding, text] : {std::pair{"1251", "<\xE4\xE0>"}, {"utf-8", "<äà>"}}) {
    project.scripts_encoding = encoding;
    EXPECT_TRUE(project.build().succeeded);
    EXPECT_THAT(project.object("__DialogScripts.o").strings, HasSubstr(text));
  }
}

TEST(Ags4Room, IsReadOnlyFromItsFolder) {
  TestProject project(Dialect::Ags4);
  project.add_room(1, R"(void f() { Display("new"); })");
  project.folder().write("room1.asc", R"(void f() { Display("old"); })");
  project.build();
  EXPECT_THAT(project.object("room1.o").strings, HasSubstr("new"));
  EXPECT_EQ(project.object("room1.o").sections.at(0).name, R"(Rooms\1\room1.asc)");

  std::remove(project.folder().path("Rooms/1/room1.asc").c_str());
  project.build();
  EXPECT_THAT(project.diagnostics().at(0).notes.at(0).message, HasSubstr("does not read"));
  EXPECT_THAT(project.object("room1.o").strings, HasSubstr("new"));

  project.root_attributes = R"(EditorVersion="3.99.99.0" VersionIndex="3999900")";
  project.build();
  EXPECT_THAT(project.object("room1.o").strings, HasSubstr("old"));
  EXPECT_EQ(project.object("room1.o").sections.at(0).name, "room1.asc");
}

class PluginTypes : public testing::Test {
 protected:
  // The module of each header's struct, or else the header's name.
  Lines homes(const Lines& plugins, const Lines& headers, std::string_view more_text = "") {
    project.lists["Plugins"].clear();
    for (const std::string& name : plugins)
      project.lists["Plugins"] += xml("Plugin", xml("FileName", name));
    project.plugin_headers.clear();
    std::string script;
    for (const std::string& name : headers) {
      const std::string type = "T" + std::to_string(project.plugin_headers.size());
      project.plugin_headers.push_back(
          {name, "builtin managed struct " + type + " {};\n" + std::string(more_text)});
      script += type + "* the" + type + "; export the" + type + ";";
    }
    project.folder().write("Rooms/1/room1.asc", script);
    project.build();
    return homes_in(*project.object("room1.o").rtti, headers.size());
  }

  void SetUp() override { project.add_room(1, ""); }

  TestProject project{Dialect::Ags4};

 private:
  static Lines homes_in(const Rtti& rtti, std::size_t count) {
    Lines homes(count);
    for (const Rtti::Type& type : rtti.types) {
      for (std::size_t i = 0; i < count; ++i) {
        if (rtti.names.at(type.name) != "T" + std::to_string(i)) continue;
        homes[i] = rtti.names.at(rtti.locations.at(type.location).name);
      }
    }
    return homes;
  }
};

TEST_F(PluginTypes, AreInTheModuleOfThePluginThatTheHeaderIsNamedAfter) {
  EXPECT_THAT(homes({"agsbox.dll", "AGS_Snow.dll", "agsrain.dll", "rain.dll"},
                    {"in/snow.h", "AgsBox.ash", "rain.ash"}),
              ElementsAre("AGS_Snow", "agsbox", "rain"));
  EXPECT_THAT(project.messages(), ElementsAre());
}

TEST_F(PluginTypes, AreInTheOnlyPluginThatIsLeft) {
  EXPECT_THAT(homes({"agsbox.dll"}, {"a.ash", "b.ash"}), ElementsAre("agsbox", "agsbox"));
  EXPECT_THAT(homes({"agsbox.dll", "agssnow.dll"}, {"a.ash", "box.ash"}),
              ElementsAre("agssnow", "agsbox"));
  EXPECT_THAT(project.messages(), ElementsAre());
}

TEST_F(PluginTypes, NeedAClearMatchOrAModuleOfTheirOwn) {
  homes({"agsbox.dll", "agssnow.dll"}, {"a.ash"});
  ASSERT_THAT(project.messages(), ElementsAre("a.ash:0 [missing-plugin-header]"));
  EXPECT_THAT(project.diagnostics()[0].notes.at(0).message, HasSubstr("agsbox.ash or agssnow.ash"));
  for (const char* header : {"a.ash", "box.ash"}) {
    EXPECT_THAT(homes({"agsbox.dll", "agssnow.dll"}, {header}, "#module own"), ElementsAre("own"));
    EXPECT_THAT(project.messages(), ElementsAre());
  }
}

class MissingFile : public testing::Test {
 protected:
  MissingFile() {
    project.add_module("Config", "#define LOUD", "int quiet() { return 0; }");
    project.add_room(1, "#ifdef LOUD\nint loud() { return 1; }\n#endif");
  }

  void remove(const char* name) { std::remove(project.folder().path(name).c_str()); }

  TestProject project;
};

TEST_F(MissingFile, DoesNotReplaceTheObjectOfItsScript) {
  project.build();
  remove("Config.asc");
  project.disabled_warnings = {"missing-script"};
  const BuildSummary summary = project.build();
  EXPECT_FALSE(summary.succeeded);
  EXPECT_EQ(summary.failed, 1);
  EXPECT_THAT(project.messages(), ElementsAre("Config.asc:0 [missing-script]"));
  EXPECT_THAT(project.object("Config.o").exports, ElementsAre("quiet$0"));

  project.folder().write("Config.asc", "");
  EXPECT_TRUE(project.build().succeeded);
  EXPECT_THAT(project.object("Config.o").exports, ElementsAre());
}

TEST_F(MissingFile, DoesNotReplaceTheObjectsThatItsHeaderChanged) {
  project.build();
  remove("Config.ash");
  EXPECT_EQ(project.build().failed, 1);
  EXPECT_THAT(project.compiled(), ElementsAre("Config.o"));
  EXPECT_THAT(project.diagnostics().back().message, HasSubstr("room1.o"));
  EXPECT_THAT(project.object("room1.o").exports, ElementsAre("loud$0"));
}

TEST_F(MissingFile, ThatNeverWasThereHoldsNothingUp) {
  remove("Config.ash");
  remove("Config.asc");
  EXPECT_TRUE(project.build().succeeded);
  project.folder().write("room1.asc", "int edited() { return 1; }");
  EXPECT_TRUE(project.build().succeeded);
  EXPECT_THAT(project.object("room1.o").exports, ElementsAre("edited$0"));
}

TEST(DialogObject, HasTheNameOfEachEngineWhichNoModuleTakes) {
  TestProject project;
  project.add_dialog(0, "dOnly", "@S\nstop");
  const BuildSummary summary = project.build();
  EXPECT_EQ(summary.compiled, 1);
  EXPECT_THAT(summary.objects,
              ElementsAre("__DialogScripts.o", "DialogScripts.o", "DialogScript.o"));
  EXPECT_EQ(project.compiled(), summary.objects);

  project.add_module("dialogscript", "", "");
  EXPECT_THAT(project.build().modules, ElementsAre("dialogscript.obj"));
  EXPECT_THAT(project.compiled(), testing::Contains("DialogScript.o"));
  EXPECT_THAT(project.messages(), ElementsAre());
}

}  // namespace
}  // namespace ccs::test
