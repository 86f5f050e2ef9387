// A small project and its packed game, for ccs build --into and ccs play. A shell script stands in
// for AGS's engine.
#pragma once

#include <string>
#include <string_view>

#include "tests/ags/game_files/compiled_files.h"
#include "tests/tools/command_test.h"

namespace ccs::test {

// It matches game_data_file().
inline constexpr const char* kPackedProject = R"(<?xml version="1.0" encoding="windows-1252"?>
<AGSEditorDocument EditorVersion="3.6.2"><Game>
  <Settings><GUIDAsString>{guid}</GUIDAsString></Settings>
  <Characters><Character><ID>0</ID><ScriptName>cEgoWithAVeryLongScriptName</ScriptName>
    <Interactions><ScriptModule>Cast.asc</ScriptModule><Event Index="0">cEgo_Look</Event>
      <Event Index="4">cEgo_AnyClick</Event></Interactions></Character></Characters>
  <InventoryItems><InventoryItem><Name>iKey</Name>
    <Interactions><Event Index="3">iKey_UseInv</Event></Interactions></InventoryItem></InventoryItems>
  <AudioClips><AudioClip><ScriptName>aDoor</ScriptName></AudioClip></AudioClips>
  <Views><View><ID>1</ID><Name>vWalk</Name></View></Views>
  <Fonts><Font><ID>0</ID></Font><Font><ID>1</ID></Font><Font><ID>2</ID></Font></Fonts>
  <Cursors><MouseCursor><ID>0</ID><Name>Walk to</Name></MouseCursor>
    <MouseCursor><ID>1</ID><Name>Look at things</Name></MouseCursor></Cursors>
  <Plugins><Plugin><FileName>AGSBlend.dll</FileName></Plugin></Plugins>
  <Rooms><UnloadedRoom><Number>7</Number></UnloadedRoom></Rooms>
  <Dialogs><Dialog><ID>0</ID><Name>dHello</Name><Script>@S
return</Script><DialogOptions><DialogOption/><DialogOption/></DialogOptions></Dialog></Dialogs>
  <GUIs><GUIMain><NormalGUI><Name>gMenu</Name><OnClick>gMenu_Click</OnClick>
    <ScriptModule>Menus.asc</ScriptModule></NormalGUI><Controls>
    <GUIListBox><Name>lstSaves</Name><OnSelectionChanged>picked</OnSelectionChanged></GUIListBox>
    <GUITextBox><Name>txtName</Name></GUITextBox>
    <GUISlider><Name>sldVolume</Name></GUISlider><GUIInventory><Name>invMain</Name></GUIInventory>
    <GUILabel><Name>lblTitle</Name></GUILabel>
    <GUIButton><Name>btnOk</Name><OnClick>btnOk_Click</OnClick></GUIButton>
  </Controls></GUIMain></GUIs>
  <Scripts>
    <Script><FileName>Tween.asc</FileName></Script>
    <Script><FileName>GlobalScript.asc</FileName></Script>
  </Scripts>
</Game></AGSEditorDocument>)";

class Playing : public CommandTest {
 protected:
  Playing() {
    std::string api =
        "#define function int\n#define RUN_DIALOG_RETURN -1\n#define RUN_DIALOG_STOP_DIALOG -2\n";
    for (const char* type :
         {"Character", "InventoryItem", "AudioClip", "Dialog", "GUI", "Button", "Label",
          "InvWindow", "Slider", "TextBox", "ListBox", "Object", "Hotspot"}) {
      api += std::string("builtin managed struct ") + type + " { import void Use(); };\n";
    }
    write("game/agsdefns.sh", api + "#ifdef SCRIPT_API_v363\nimport void Newest();\n#endif\n");
    write("game/Game.agf", kPackedProject);
    write("game/ccs.ini", "warnings = no-missing-handler");
    write("game/Tween.asc", "void ease() {}");
    write("game/GlobalScript.asc", "void game_start() { iKey.Use(); }");
    write("game/room7.asc", "void first() { oKey.Use(); }");
    write("game/room7.crm", sample_room());
    pack("game/Compiled/Data/my.ags");
    pack("copy/my.ags");
    write("bin/ags", "#!/bin/sh\nfor a; do echo \"${a#$(pwd -P)/}\"; done; exit 7\n");
    shell("chmod +x bin/ags");
  }

  void pack(const std::string& path, const GameDataSample& sample = {},
            const std::string& room = sample_room()) const {
    write(path, package_file({{"game28.dta", game_data_file(sample)}, {"room7.crm", room}}));
  }
  void edit(std::string_view from, std::string_view to) const {
    std::string project = read("game/Game.agf");
    write("game/Game.agf", project.replace(project.find(from), from.size(), to));
  }
  Ended into() const { return shell("ccs build game --into copy"); }
  Ended play(const std::string& options = "") const {
    return shell("PATH=\"$PWD/bin:$PATH\" ccs play game " + options);
  }
  std::string list(const std::string& folder) const {
    return shell("cd " + folder + " && LC_ALL=C ls | xargs").out;
  }
  void expect_refusal(const std::string& message) const {
    using namespace testing;
    EXPECT_THAT(into(), FieldsAre(1, EndsWith("as they were\n"),
                                  AllOf(HasSubstr("error[game-mismatch]"), HasSubstr(message))));
    EXPECT_EQ(list("copy"), "my.ags\n");
  }
};

}  // namespace ccs::test
