#include "ags/stand_in/setup/parts.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "ags/bundle/external.h"
#include "ags/project/xml_file.h"
#include "support/ascii.h"

namespace ccs::stand_in {
namespace {

using TwoWords = std::pair<std::string_view, std::string_view>;

// For each of some types, NAME=NUMBER, or a NAME alone for 0 or null.
constexpr auto kEngineDefaults = std::to_array<TwoWords>({
    {"Character Object GUI TextWindowGUI Button InvWindow Label ListBox Slider TextBox Overlay "
     "AnimatedOverlay",
     "Visible=1 Enabled=1 Clickable=1 Transparency X Y ZOrder Shader ScaleX=1 ScaleY=1"},
    {"Character Object",
     "Scaling=100 Loop Frame View Baseline Moving Animating MotionPath AudioVolume=100 "
     "AudioPanning AudioSpeed=1000"},
    {"Character",
     "x y z on=1 Room=1 PreviousRoom=-1 WalkSpeedX=3 WalkSpeedY=3 AnimationSpeed=4 Speaking "
     "Thinking ActiveInventory Following NormalView SpeechView IdleView=-1 IdleDelay=20 "
     "IdleAnimationDelay=5 Turning"},
    {"Object", "Graphic"},
    {"Button", "View Loop Frame Animating NormalGraphic"},
    {"ListBox", "SelectedIndex=-1 TopItem"},
    {"Slider", "Min Max=10 Value"},
    {"InvWindow", "TopItem CharacterToUse ItemWidth=40 ItemHeight=22 CharacterID=-1"},
    {"Hotspot Region WalkableArea Cursor", "Enabled=1"},
    {"Hotspot", "WalkToX=-1 WalkToY=-1"},
    {"DialogOption", "Show=1 Say=1"},
    {"Overlay AnimatedOverlay", "Valid=1 InRoom HasTint HasLightLevel"},
    {"DynamicSprite DrawingSurface", "ColorDepth=32 Valid=1"},
    {"AudioClip", "IsAvailable=1 DefaultVolume=100"},
    {"AudioChannel", "IsPaused PlayingClip Volume=100 Speed=1000 Panning"},
    {"Camera Viewport", "X Y ZOrder Visible=1 AutoTracking=1 Shader"},
    {"Room",
     "ColorDepth=32 BackgroundFrame BackgroundCount=1 ShowPlayerCharacter=1 BackgroundShader"},
    {"Mouse", "Mode Visible=1 Enabled=1 Speed=1 CursorShader"},
    {"Game",
     "Speed=40 NormalFont SpeechFont=1 TextReadingSpeed=15 MinimumTextDisplayTimeMs=1000 "
     "IgnoreUserInputAfterTextTimeoutMs=500 UseNativeCoordinates=1 SkippingCutscene "
     "InSkippableCutscene"},
    {"Screen", "Width=320 Height=200 AutoSizeViewportOnRoomLoad=1 Shader"},
    {"Speech", "TextOverlay PortraitOverlay SpeakingCharacter VoiceMode=1 TextAlignment=2"},
    {"DialogOptions", "Overlay"},
    {"System",
     "OperatingSystem=2 ColorDepth=32 Gamma=100 Volume=100 HasInputFocus=1 Windowed=1 "
     "HardwareAcceleration=1"},
    {"game",
     "score inv_activated usedinv used_mode roomscript_finished stop_dialog_at_end "
     "disabled_user_interface text_speed_modifier game_speed_modifier auto_use_walkto_points=1 "
     "talkanim_speed=5 lipsync_speed=15 speech_bubble_width=100 max_dialogoption_width=180 "
     "screenshot_width=160 screenshot_height=100 text_shadow_color=16 speech_text_gui=-1 "
     "read_dialog_option_color=-1 dialog_options_highlight_color=14 following_room_timer=150"},
});

// The Editor's name, and that of the attribute. A type before the first limits it to that type.
constexpr auto kAttributeNames = std::to_array<TwoWords>({
    {"Character.StartX", "x"},
    {"Character.StartY", "y"},
    {"Character.AnimationDelay", "AnimationSpeed"},
    {"Button.Image", "NormalGraphic"},
    {"ViewFrame.Delay", "Speed"},
    {"StartX", "X"},
    {"StartY", "Y"},
    {"Left", "X"},
    {"Top", "Y"},
    {"RealName", "Name"},
    {"Description", "Name"},
    {"StartingRoom", "Room"},
    {"ThinkingView", "ThinkView"},
    {"BlinkingView", "BlinkView"},
    {"AdjustSpeedWithScaling", "ScaleMoveSpeed"},
    {"AdjustVolumeWithScaling", "ScaleVolume"},
    {"Image", "Graphic"},
    {"BackgroundImage", "BackgroundGraphic"},
    {"MouseoverImage", "MouseOverGraphic"},
    {"PushedImage", "PushedGraphic"},
    {"HandleImage", "HandleGraphic"},
    {"CursorImage", "CursorGraphic"},
    {"InventoryItem.HotspotX", "CursorHotspotX"},
    {"InventoryItem.HotspotY", "CursorHotspotY"},
    {"Padding", "TextPadding"},
    {"MinValue", "Min"},
    {"MaxValue", "Max"},
    {"SelectedBackgroundColor", "SelectedBackColor"},
    {"LeftEdgeX", "LeftEdge"},
    {"RightEdgeX", "RightEdge"},
    {"TopEdgeY", "TopEdge"},
    {"BottomEdgeY", "BottomEdge"},
    {"MinScalingLevel", "ScalingMin"},
    {"MaxScalingLevel", "ScalingMax"},
});

// The Editor's words for the values of enums.
constexpr std::string_view kNamedNumbers =
    "True=1 False=0 Normal=0 MouseYPos=1 PopupModal=2 Persistent=3 TopLeft=1 TopCenter=2 "
    "TopMiddle=2 TopRight=4 MiddleLeft=8 CentreLeft=8 MiddleCenter=16 Centred=16 MiddleRight=32 "
    "CentreRight=32 BottomLeft=64 BottomCenter=128 BottomMiddle=128 BottomRight=256 Left=1 "
    "Center=2 Centre=2 Right=4 OGG=1 MP3=2 WAV=3 VOC=4 MIDI=5 MOD=6 Lucasarts=0 "
    "SierraTransparent=1 SierraWithBackground=2 WholeScreen=3 MouseOrKeyboardOrTimer=0 "
    "KeyboardOrTimer=1 TimerOnly=2 MouseOrKeyboard=3 MouseOrTimer=4 KeyboardOnly=5 MouseOnly=6 "
    "CounterClockwise=1";

ByName<Value> read_assignments(std::string_view text) {
  ByName<Value> values;
  for (const std::string_view word : bundle::split(text, ' ')) {
    const std::vector<std::string_view> sides = bundle::split(word, '=');
    values.emplace(sides.front(), ascii::parse_number(sides.back()).value_or(0));
  }
  return values;
}

Value number_or_word(std::string_view text) {
  static const ByName<Value> kNumbers = read_assignments(kNamedNumbers);
  if (const auto number = ascii::parse_number(text)) return *number;
  if (const auto named = kNumbers.find(text); named != kNumbers.end()) return named->second;
  const std::string word(text);
  // AGS 4's colours.
  return text.starts_with("0x") ? Value(std::strtoul(word.c_str(), nullptr, 16)) : Value(word);
}

std::string_view attribute_name(const std::string& type, std::string_view property) {
  static const std::map<std::string_view, std::string_view> kNames(kAttributeNames.begin(),
                                                                   kAttributeNames.end());
  auto found = kNames.find((type + '.').append(property));
  if (found == kNames.end()) found = kNames.find(property);
  return found != kNames.end() ? found->second : property;
}

}  // namespace

std::string property_key(std::string_view name) { return "property " + ascii::lower(name); }

ByName<Part> engine_defaults() {
  ByName<Part> defaults;
  for (const auto& [types, assignments] : kEngineDefaults) {
    for (const std::string_view type : bundle::split(types, ' ')) {
      Part& part = defaults[std::string(type)];
      part.type = type;
      part.values.merge(read_assignments(assignments));
    }
  }
  return defaults;
}

Point pair_in(std::string_view text) {
  const std::size_t middle = text.find_first_of(",x");
  if (middle == std::string_view::npos) return {};
  const std::size_t start = text.starts_with('R') ? 1 : 0;
  const auto number = [](std::string_view part) {
    return ascii::parse_number<std::int16_t>(ascii::trim(part)).value_or(0);
  };
  return {number(text.substr(start, middle - start)), number(text.substr(middle + 1))};
}

Part PartReader::blank(const std::string& type, int id) const {
  const auto found = defaults_.find(type);
  Part part = found != defaults_.end() ? found->second : Part{type};
  part.id = id;
  return part;
}

std::string PartReader::text(pugi::xml_node node, const char* name) const {
  std::string utf8 = project::text_of(node, name);
  return encode_ ? encode_(utf8).value_or(utf8) : utf8;
}

Part PartReader::read(pugi::xml_node node, const std::string& type, int id) const {
  Part part = blank(type, node.child("ID").text().as_int(id));
  part.name = project::script_name_of(node);
  for (const pugi::xml_node child : node.children()) {
    const std::string_view property = child.name();
    if (property.empty() || property == "Name" || property == "Script") continue;
    const std::string name(attribute_name(type, property));
    if (name == "Name" || name == "Text" || name == "EventName") {
      part.values[name] = text(node, child.name());
    } else if (const std::string_view value = ascii::trim(child.child_value()); !value.empty()) {
      part.values[name] = number_or_word(value);
    }
  }
  for (const pugi::xml_node property : node.child("Properties").children("CustomProperty")) {
    part.values[property_key(text(property, "Name"))] = text(property, "Value");
  }
  if (const pugi::xml_node scaled = node.child("UseRoomAreaScaling"); !scaled.empty()) {
    part.values["ManualScaling"] = part.values["IgnoreScaling"] = !scaled.text().as_bool();
    part.values["IgnoreLighting"] = part.number("UseRoomAreaLighting") == 0;
  }
  return part;
}

void take_events(const GameElement& element, Part& part) {
  for (const auto& [event, function] : element.handlers) part.handlers[event] = function;
  part.script = element.script;
}

}  // namespace ccs::stand_in
