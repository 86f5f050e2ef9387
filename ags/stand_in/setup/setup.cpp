#include "ags/stand_in/setup/setup.h"

#include <algorithm>
#include <array>

#include "ags/project/xml_file.h"
#include "ags/stand_in/setup/room_setup.h"
#include "support/ascii.h"

namespace ccs::stand_in {
namespace {

constexpr std::string_view kDefaultGame = R"(<AGSEditorDocument><Game>
<Settings><GameName>Test</GameName></Settings>
<Characters>
  <Character><StartX>160</StartX><StartY>150</StartY><NormalView>1</NormalView></Character>
  <Character><StartX>60</StartX><StartY>150</StartY><NormalView>1</NormalView></Character>
</Characters>
<InventoryItems><InventoryItem/><InventoryItem/></InventoryItems>
<Dialogs><Dialog><DialogOptions><DialogOption/><DialogOption/></DialogOptions></Dialog></Dialogs>
<GUIs><GUIMain><NormalGUI><Width>100</Width><Height>50</Height></NormalGUI><Controls>
  <GUIButton/><GUILabel/><GUISlider/><GUITextBox/><GUIListBox/><GUIInventory/>
</Controls></GUIMain></GUIs>
<Views><View><ID>1</ID><Loops>
  <Loop><Frames><ViewFrame/></Frames></Loop><Loop><Frames><ViewFrame/></Frames></Loop>
  <Loop><Frames><ViewFrame/></Frames></Loop><Loop><Frames><ViewFrame/></Frames></Loop>
</Loops></View></Views>
<Sprites><Sprite Slot="0" Width="32" Height="32"/></Sprites>
<Fonts><Font/><Font/><Font/></Fonts>
</Game></AGSEditorDocument>)";

struct SettingUse {
  const char* setting;
  const char* owner;
  const char* member;
  bool is_opposite = false;
};

// An option has the number that GetGameOption takes.
constexpr auto kSettingUses = std::to_array<SettingUse>({
    {"GameFPS", "Game", "Speed"},
    {"DebugMode", "game", "debug_mode"},
    {"MaximumScore", "game", "total_score"},
    {"DisplaySingleDialogOption", "game", "show_single_dialog_option"},
    {"SpeechStyle", "Speech", "Style"},
    {"SkipSpeech", "Speech", "SkipStyle"},
    {"DebugMode", "Game", "Option[0]"},
    {"WalkInLookMode", "Game", "Option[2]"},
    {"DialogOptionsGUI", "Game", "Option[3]"},
    {"AntiGlideMode", "Game", "Option[4]"},
    {"TextWindowGUI", "Game", "Option[5]"},
    {"DialogOptionsGap", "Game", "Option[6]"},
    {"AlwaysDisplayTextAsSpeech", "Game", "Option[9]"},
    {"SpeechStyle", "Game", "Option[10]"},
    {"PixelPerfect", "Game", "Option[11]"},
    {"AutoMoveInWalkMode", "Game", "Option[12]", true},
    {"InventoryCursors", "Game", "Option[14]", true},
    {"TurnBeforeWalking", "Game", "Option[18]"},
    {"HandleInvClicksInScript", "Game", "Option[20]"},
    {"MouseWheelEnabled", "Game", "Option[21]"},
    {"ThoughtGUI", "Game", "Option[26]"},
    {"TurnBeforeFacing", "Game", "Option[27]"},
    {"BackwardsText", "Game", "Option[28]"},
    {"DisplayMultipleInventory", "Game", "Option[29]"},
    {"RunGameLoopsWhileDialogOptionsDisplayed", "Game", "Option[37]"},
    {"UseOldKeyboardHandling", "Game", "Option[50]", true},
    {"TurnOrderPriority", "Game", "Option[60]"},
});

class SetupReader {
 public:
  SetupReader(pugi::xml_node root, const CompileOptions& options)
      : root_(root), reader_(setup_.defaults, options.encode_text) {
    setup_.dialect = options.dialect;
    setup_.defaults = engine_defaults();
    read_settings();
    read_characters();
    read_guis();
    read_views();
    read_list("InventoryItems", "InventoryItem", "InventoryItem", 1);
    read_list("Cursors", "MouseCursor", "Cursor");
    read_audio_clips();
    read_list("AudioClipTypes", "AudioClipType", "AudioType");
    read_list("Fonts", "Font", "Font");
    for (std::size_t i = 0; const auto node : read_list("Dialogs", "Dialog", "Dialog")) {
      Part& dialog = setup_.lists["Dialog"][i++];
      dialog.parts = read_parts(project::items_of(node.child("DialogOptions"), "DialogOption"),
                                "DialogOption", 1);
    }
    for (const pugi::xml_node sprite : list("Sprites", "Sprite")) {
      setup_.sprites[sprite.attribute("Slot").as_int()] = {sprite.attribute("Width").as_int(),
                                                           sprite.attribute("Height").as_int()};
    }
    for (const pugi::xml_node word : list("TextParser", "TextParserWord")) {
      setup_.words[ascii::lower(reader_.text(word, "Word"))] =
          word.child("WordGroup").text().as_int();
    }
    for (const pugi::xml_node item : list("PropertyDefinitions", "CustomPropertySchemaItem")) {
      const Value value = reader_.text(item, "DefaultValue");
      setup_.properties[property_key(reader_.text(item, "Name"))] =
          project::text_of(item, "Type") == "Text" ? value : value.number();
    }
  }

  // The project's elements are in the order in which they were read here.
  void add_events(const std::vector<project::Element>& elements) {
    auto element = elements.begin();
    const auto take = [&](Part& part) {
      if (element != elements.end()) take_events(*element++, part);
    };
    for (const char* type : {"Character", "InventoryItem", "GUI"}) {
      for (Part& part : setup_.lists[type]) {
        take(part);
        std::ranges::for_each(part.parts, take);
      }
    }
  }

  void add_room(int number, const project::Room& room) {
    setup_.rooms[number] = read_room_setup(number, room, reader_);
  }

  Setup finish() && {
    constexpr int kStandardCursors = 10, kCycledCursors = 5;
    std::vector<Part>& characters = setup_.lists["Character"];
    if (characters.empty()) characters.push_back(reader_.blank("Character", 0));
    std::vector<Part>& cursors = setup_.lists["Cursor"];
    for (int id = cursors.empty() ? 0 : kStandardCursors; id < kStandardCursors; ++id) {
      cursors.push_back(reader_.blank("Cursor", id));
      cursors.back().values["StandardMode"] = id < kCycledCursors;
    }
    std::vector<Part>& items = setup_.lists["InventoryItem"];
    items.push_back(reader_.blank("InventoryItem", 0));
    // Folders in the Editor change the order.
    for (auto& [type, parts] : setup_.lists) {
      std::ranges::stable_sort(parts, {}, &Part::id);
      for (Part& part : parts) std::ranges::stable_sort(part.parts, {}, &Part::id);
    }
    setup_.player = std::clamp(root_.child("PlayerCharacter").text().as_int(), 0,
                               static_cast<int>(characters.size()) - 1);
    return std::move(setup_);
  }

 private:
  std::vector<pugi::xml_node> list(const char* list_name, std::string_view item_name) const {
    return project::items_of(root_.child(list_name), item_name);
  }

  std::vector<Part> read_parts(const std::vector<pugi::xml_node>& nodes, const std::string& type,
                               int first_id = 0) const {
    std::vector<Part> parts;
    parts.reserve(nodes.size());
    for (const pugi::xml_node node : nodes) parts.push_back(reader_.read(node, type, first_id++));
    return parts;
  }

  std::vector<pugi::xml_node> read_list(const char* list_name, std::string_view item_name,
                                        const std::string& type, int first_id = 0) {
    std::vector<pugi::xml_node> nodes = list(list_name, item_name);
    setup_.lists[type] = read_parts(nodes, type, first_id);
    return nodes;
  }

  void read_settings() {
    const pugi::xml_node node = root_.child("Settings");
    const Part settings = reader_.read(node, "Settings", 0);
    const auto set = [&](const char* owner, const char* member, Value value) {
      setup_.defaults[owner].values[member] = std::move(value);
    };
    for (const auto& [setting, owner, member, is_opposite] : kSettingUses) {
      if (!settings.values.contains(setting)) continue;
      set(owner, member,
          is_opposite ? Value(settings.number(setting) == 0) : settings.number(setting));
    }
    set("Game", "Name", reader_.text(node, "GameName"));
    set("GameInfo", "Title", reader_.text(node, "GameName"));
    set("Game", "TranslationFilename", "");
    for (const char* name : {"Resolution", "CustomResolution"}) {
      const Point size = pair_in(node.child_value(name));
      if (size.x <= 0 || size.y <= 0) continue;
      set("Screen", "Width", size.x);
      set("Screen", "Height", size.y);
    }
    const int width = setup_.defaults["Screen"].number("Width");
    const int height = setup_.defaults["Screen"].number("Height");
    setup_.defaults["Room"].values.merge(ByName<Value>{{"Width", width},
                                                       {"Height", height},
                                                       {"LeftEdge", 0},
                                                       {"TopEdge", 0},
                                                       {"RightEdge", width - 1},
                                                       {"BottomEdge", height - 1}});
  }

  void read_characters() {
    read_list("Characters", "Character", "Character");
    for (Part& character : setup_.lists["Character"]) {
      ByName<Value>& values = character.values;
      values["View"] = values["NormalView"];
      if (character.number("IdleView") < 2) values["IdleView"] = -1;
      if (!values.contains("MovementSpeed")) continue;
      const bool is_uniform = character.number("UniformMovementSpeed") != 0;
      values["WalkSpeedX"] = values[is_uniform ? "MovementSpeed" : "MovementSpeedX"];
      values["WalkSpeedY"] = values[is_uniform ? "MovementSpeed" : "MovementSpeedY"];
    }
  }

  void read_guis() {
    std::vector<Part>& guis = setup_.lists["GUI"];
    for (const pugi::xml_node main : list("GUIs", "GUIMain")) {
      const char* kind = main.child("NormalGUI").empty() ? "TextWindowGUI" : "NormalGUI";
      const bool is_normal = *kind == 'N';
      Part gui =
          reader_.read(main.child(kind), is_normal ? "GUI" : kind, static_cast<int>(guis.size()));
      // Before AGS 3.5, one property said both.
      const std::string old = project::text_of(main.child(kind), "Visibility");
      if (!old.empty()) gui.values["PopupStyle"] = gui.number("Visibility");
      if (!is_normal || old == "PopupModal" || old == "NormalButInitiallyOff")
        gui.values["Visible"] = false;
      for (int id = 0; const pugi::xml_node control : main.child("Controls")) {
        gui.parts.push_back(reader_.read(control, project::control_type(control.name()), id++));
      }
      guis.push_back(std::move(gui));
    }
  }

  // What a clip leaves open, it inherits from its folders.
  void read_audio_clips() {
    for (std::size_t i = 0;
         const pugi::xml_node node : read_list("AudioClips", "AudioClip", "AudioClip")) {
      Part& clip = setup_.lists["AudioClip"][i++];
      for (const char* name : {"DefaultRepeat", "DefaultVolume"}) {
        const auto is_open = [&](pugi::xml_node settings) {
          const std::string text = project::text_of(settings, name);
          return text.empty() || text == "Inherit" || text == "-1";
        };
        pugi::xml_node settings = node;
        for (auto up = node.parent(); !up.empty() && is_open(settings); up = up.parent())
          settings = up.child("AudioClipFolder");
        clip.values[name] =
            reader_.read(is_open(settings) ? pugi::xml_node() : settings, "AudioClip", 0)
                .number(name);
      }
    }
  }

  void read_views() {
    for (std::size_t i = 0; const pugi::xml_node node : read_list("Views", "View", "View", 1)) {
      Part& view = setup_.lists["View"][i++];
      for (int id = 0; const auto loop : project::items_of(node.child("Loops"), "Loop")) {
        view.parts.push_back(reader_.read(loop, "Loop", id++));
        view.parts.back().parts =
            read_parts(project::items_of(loop.child("Frames"), "ViewFrame"), "ViewFrame");
      }
    }
  }

  pugi::xml_node root_;
  Setup setup_;
  PartReader reader_;
};

project::XmlFile parse_game_file(const std::string& path, std::string_view bytes,
                                 std::string_view code_page) {
  return *project::XmlFile::parse(path, bytes, "AGSEditorDocument", Problem::DamagedProject,
                                  code_page);
}

}  // namespace

Setup read_setup(const project::Game& game, std::string_view bytes,
                 const project::BuildPlan& plan) {
  const project::XmlFile file = parse_game_file(game.path, bytes, game.code_page);
  SetupReader reader(file.root().child("Game"), game.options);
  reader.add_events(game.elements);
  for (std::size_t i = 0; const project::Unit& unit : plan.units) {
    if (unit.kind == project::UnitKind::Room) reader.add_room(game.rooms[i++], unit.room);
  }
  return std::move(reader).finish();
}

Setup default_setup(Dialect dialect) {
  const project::XmlFile file = parse_game_file("", kDefaultGame, "");
  Setup setup = SetupReader(file.root().child("Game"), {.dialect = dialect}).finish();
  setup.is_default_game = true;
  return setup;
}

}  // namespace ccs::stand_in
