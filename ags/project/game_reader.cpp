// Reads the Game.agf of any Editor from 3.0 to 4.0. A setting that an older Editor did not write
// gets the value that today's Editor gives it on opening the project.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "ags/project/game.h"
#include "ags/project/limits.h"
#include "ags/project/xml_events.h"
#include "ags/project/xml_file.h"
#include "ccscript/source_text.h"
#include "compiler/input/transcoder.h"
#include "support/ascii.h"
#include "support/hash.h"
#include "support/unicode_text.h"

namespace ccs::project {
namespace {

// The first three numbers of a version such as "3.6.1.30".
using Version = std::array<int, 3>;

Version parse_version(std::string_view text) {
  Version version{};
  for (int& part : version) {
    std::from_chars(text.data(), text.data() + text.size(), part);
    const std::size_t dot = text.find('.');
    text = dot == std::string_view::npos ? "" : text.substr(dot + 1);
  }
  return version;
}

constexpr Version kFirstAgs4 = {3, 99, 0};
constexpr Version kFirstWithRoomFolders = {3, 99, 100};

// The Editors that had no setting for the API level yet, by the version that came next.
constexpr std::array<std::pair<Version, std::string_view>, 4> kLevelsOfOldEditors = {{
    {{3, 3, 0}, "v321"},
    {{3, 3, 4}, "v330"},
    {{3, 3, 5}, "v334"},
    {{3, 4, 0}, "v335"},
}};

// The values of VersionIndex that brought these changes.
constexpr int kIndentedDialogCode = 3;
constexpr int kNewDialogOptions = 12;
constexpr int kNewKeyboard = 3060020;
constexpr int kRoomFolders = 3999901;

std::string without_indents(std::string_view script) {
  std::string result;
  for (const char c : script) {
    const bool at_start = result.empty() || result.back() == '\n';
    if (!at_start || (c != ' ' && c != '\t')) result += c;
  }
  return result;
}

// Of all but what becomes script. It does not recurse, as the file decides the depth.
std::uint64_t fingerprint_of_data(pugi::xml_node game) {
  std::uint64_t hash = 0;
  for (std::vector<pugi::xml_node> pending{game}; !pending.empty();) {
    const pugi::xml_node node = pending.back();
    pending.pop_back();
    const std::string_view name = node.name();
    const std::string_view value = ascii::trim(node.value());
    if (name == "Scripts" || name == "Script" || name == "GlobalVariables") continue;
    if (!name.empty() || !value.empty()) hash = hash_bytes(name.empty() ? value : name, hash);
    for (const pugi::xml_attribute attribute : node.attributes()) {
      hash = hash_bytes(attribute.value(), hash);
    }
    pending.insert(pending.end(), node.begin(), node.end());
  }
  return hash;
}

class GameReader {
 public:
  explicit GameReader(const XmlFile& file)
      : file_(file),
        root_(file.root().child("Game")),
        settings_(root_.child("Settings")),
        editor_(parse_version(file.root().attribute("EditorVersion").value())),
        // AGS 4.0.0.20 stopped writing it.
        version_index_(file.root()
                           .attribute("VersionIndex")
                           .as_int(editor_ >= kFirstAgs4 ? kNewKeyboard : 0)) {}

  Result<Game> read(const std::string& path, std::string_view code_page) && {
    if (root_.empty()) fail(file_.root(), "the project has no <Game>");
    game_.path = path;
    game_.guid = setting("GUIDAsString");
    game_.data_fingerprint = fingerprint_of_data(root_);
    read_language();
    read_api_levels();
    read_encoding(code_page);
    read_files();
    read_items();
    read_elements();
    read_guis();
    read_variables();
    read_dialogs();
    if (error_) return *std::move(error_);
    return std::move(game_);
  }

 private:
  void fail(pugi::xml_node node, std::string message) {
    if (!error_) {
      error_ = diagnose(Problem::DamagedProject, std::move(message), file_.place_of(node));
    }
  }

  std::int32_t number(pugi::xml_node item, const char* name) {
    const std::string text = text_of(item, name);
    if (const auto value = ascii::parse_number(ascii::trim(text))) return *value;
    fail(item,
         fmt::format("this <{}> needs a number as its <{}>, not '{}'", item.name(), name, text));
    return 0;
  }

  std::string setting(const char* name) const {
    return std::string(ascii::trim(text_of(settings_, name)));
  }

  bool is_on(const char* name, bool if_absent) {
    const std::string value = ascii::lower(setting(name));
    if (value.empty()) return if_absent;
    if (value != "true" && value != "false") {
      fail(settings_.child(name), fmt::format("<{}> must be True or False, not '{}'", name, value));
    }
    return value == "true";
  }

  void read_language() {
    CompileOptions& options = game_.options;
    const auto define_if = [&](bool condition, const char* macro) {
      if (condition) options.macros.push_back({macro});
    };
    options.dialect = editor_ >= kFirstAgs4 ? Dialect::Ags4 : Dialect::Ags3;
    options.standard_headers = false;
    options.allow_open_comment = true;
    options.enabled_warnings = {"not-in-ags", "wrong-in-ags"};
    define_if(is_on("DebugMode", true), "DEBUG");
    define_if(!is_on("UseOldKeyboardHandling", version_index_ < kNewKeyboard), "NEW_KEYINPUT_API");
    if (options.dialect == Dialect::Ags4) return;  // It has no other choices.

    options.left_to_right = is_on("LeftToRightPrecedence", true);
    options.has_palette = setting("ColorDepth") == "Palette";
    options.old_strings = !is_on("EnforceNewStrings", true);
    define_if(is_on("EnforceObjectBasedScript", true), "STRICT");
    define_if(is_on("EnforceNewAudio", false), "STRICT_AUDIO");
    define_if(!is_on("UseOldCustomDialogOptionsAPI", version_index_ < kNewDialogOptions),
              "NEW_DIALOGOPTS_API");
  }

  // Empty for the newest.
  std::string api_level(const char* name) {
    std::string level = setting(name);
    if (level.empty() || level == "Highest") return {};
    const auto known = api_levels(game_.options.dialect);
    if (std::ranges::find(known, level) != known.end()) return level;
    game_.warnings.push_back(diagnose(
        Problem::NewerApiLevel,
        fmt::format("the API level '{}' is not known, so {} is used instead", level, known.back()),
        file_.place_of(settings_.child(name))));
    return {};
  }

  void read_api_levels() {
    CompileOptions& options = game_.options;
    options.api_level = api_level("ScriptAPIVersion");
    options.compat_level = api_level("ScriptCompatLevel");
    // AGS 3.4.0 wrote its own level where later Editors write "Highest".
    if (editor_ < Version{3, 4, 1} && options.api_level == "v340") options.api_level.clear();
    for (const auto& [before, level] : kLevelsOfOldEditors) {
      if (editor_ < before && options.compat_level.empty()) options.compat_level = level;
    }
  }

  // The setting only says "ANSI". Which code page that was shows in the XML declaration.
  void read_encoding(std::string_view code_page) {
    const auto is_unicode = [](std::string_view name) {
      return name.empty() || ascii::lower(name).starts_with("utf");
    };
    const std::string_view declared = file_.declared_encoding();
    const std::string chosen = setting("GameTextEncoding");
    game_.code_page = code_page;
    if (is_unicode(chosen.empty() ? declared : chosen)) return;

    if (code_page.empty()) game_.code_page = is_unicode(declared) ? chosen : declared;
    Result<TextEncoder> encoder = text_encoder(game_.code_page);
    if (encoder) {
      game_.options.encode_text = *std::move(encoder);
    } else {
      error_ = encoder.diagnostics().front();
      error_->place.file = game_.path;
    }
  }

  std::vector<pugi::xml_node> list(const char* list_name, std::string_view item_name) const {
    return items_of(root_.child(list_name), item_name);
  }

  // Text that reaches a script. It keeps the file's bytes also where the scripts were said to have
  // another code page, and is plain text again where they have none.
  std::string script_text(std::string text) const {
    if (file_.code_page().empty()) return text;
    const bool keeps_bytes = decoding_of(game_) == Decoding::KeepBytes;
    if (keeps_bytes && game_.code_page == file_.code_page()) return text;
    const Transcoder own(file_.code_page());
    const std::optional<std::string> bytes = own.is_unicode() ? std::nullopt : own.from_utf8(text);
    if (!bytes) return text;
    return keeps_bytes ? Transcoder(game_.code_page).to_utf8(*bytes, Decoding::KeepBytes)
                       : own.to_utf8(*bytes);
  }

  ScriptModuleInfo module_info(pugi::xml_node script) const {
    const auto text = [&](const char* name) { return script_text(text_of(script, name)); };
    return {text("Name"), text("Author"), text("Version"), text("Description"),
            script.child("Key").text().as_int()};
  }

  void read_files() {
    const std::vector<pugi::xml_node> scripts = list("Scripts", "Script");
    if (scripts.size() > kMaxListedFiles) {
      error_ = diagnose(Problem::ProjectTooLarge,
                        fmt::format("it lists more than {} scripts and headers", kMaxListedFiles),
                        {game_.path});
      return;
    }
    for (const pugi::xml_node script : scripts) {
      const std::string file(ascii::trim(text_of(script, "FileName")));
      // The name becomes a line of ScriptModules.lst.
      if (find_invalid_utf8(file) != std::string::npos) {
        fail(script, std::string(kUndecodableMessage));
      } else if (file.empty() || file.size() > kMaxFileNameLength ||
                 std::ranges::any_of(file, [](unsigned char c) { return c < ' '; })) {
        fail(script, "this <Script> needs a <FileName> that a file could have");
      }
      const std::string flag = ascii::lower(ascii::trim(text_of(script, "IsHeader")));
      game_.scripts.push_back(
          {file, flag == "true" || ascii::lower(file).ends_with(".ash"), module_info(script)});
      // A script sees its own header, whichever of the pair was written first.
      const pugi::xml_node earlier = script.parent().previous_sibling();
      if (game_.scripts.size() > 1 &&
          std::string_view(earlier.name()) == "ScriptAndHeader_Script" &&
          !earlier.child("Script").empty()) {
        std::iter_swap(game_.scripts.rbegin(), game_.scripts.rbegin() + 1);
      }
    }
    game_.has_room_folders = editor_ >= kFirstWithRoomFolders || version_index_ >= kRoomFolders;
    for (const pugi::xml_node room : list("Rooms", "UnloadedRoom")) {
      game_.rooms.push_back(number(room, "Number"));
    }
    for (const pugi::xml_node file : list("Plugins", "FileName")) {
      game_.plugins.emplace_back(file.child_value());
    }
  }

  // Without an `id_name`, the ids stay 0.
  std::vector<Item> items(const char* list_name, std::string_view item_name, const char* id_name) {
    std::vector<Item> result;
    for (const pugi::xml_node item : list(list_name, item_name)) {
      result.push_back({id_name != nullptr ? number(item, id_name) : 0, script_name_of(item)});
    }
    return result;
  }

  void read_items() {
    game_.cursors = items("Cursors", "MouseCursor", "ID");
    game_.fonts = items("Fonts", "Font", "ID");
    game_.characters = items("Characters", "Character", "ID");
    game_.audio_types = items("AudioClipTypes", "AudioClipType", "TypeID");
    game_.audio_clips = items("AudioClips", "AudioClip", nullptr);
    game_.inventory = items("InventoryItems", "InventoryItem", nullptr);
    game_.views = items("Views", "View", "ID");
  }

  // These only serve warnings, so a value that is no number counts as absent.
  Property property(pugi::xml_node item, const char* name) const {
    const auto value = ascii::parse_number(ascii::trim(text_of(item, name)));
    return {name, value.value_or(0), value ? file_.place_of(item.child(name)).line : 0};
  }

  Element& add_element(pugi::xml_node item, std::string type) {
    return game_.elements.emplace_back(read_element(file_, item, std::move(type), 0));
  }

  void read_elements() {
    game_.player = property(root_, "PlayerCharacter").value;
    game_.displays_as_speech = is_on("AlwaysDisplayTextAsSpeech", false);
    const bool may_turn = is_on("TurnBeforeFacing", false);
    for (const pugi::xml_node item : list("Characters", "Character")) {
      const Element& element = add_element(item, "Character");
      CharacterSetup setup{{element.id, element.name}, property(item, "StartingRoom")};
      for (const char* view :
           {"NormalView", "SpeechView", "IdleView", "ThinkingView", "BlinkingView"}) {
        setup.views.push_back(property(item, view));
      }
      // Before AGS 3.6.2, one property served for both.
      const char* turns =
          item.child("TurnWhenFacing").empty() ? "TurnBeforeWalking" : "TurnWhenFacing";
      setup.turns_to_face = may_turn && item.child(turns).text().as_bool(true);
      game_.character_setups.push_back(std::move(setup));
    }
    for (const pugi::xml_node item : list("InventoryItems", "InventoryItem")) {
      add_element(item, "InventoryItem");
    }
  }

  void read_guis() {
    for (const pugi::xml_node main : list("GUIs", "GUIMain")) {
      const pugi::xml_node normal = main.child("NormalGUI");
      const Element owner =
          add_element(normal.empty() ? main.child("TextWindowGUI") : normal, "GUI");
      Gui gui{owner.name, {}};
      for (const pugi::xml_node control : main.child("Controls")) {
        Element& element = add_element(control, control_type(control.name()));
        element.gui = owner.name.substr(0, kMaxFileNameLength);  // Each control has a copy.
        element.script = owner.script.substr(0, kMaxFileNameLength);
        const std::string action(ascii::trim(text_of(control, "ClickAction")));
        element.runs_script = action.empty() || action == "RunScript";
        gui.controls.push_back({element.type, element.name});
      }
      game_.guis.push_back(std::move(gui));
    }
  }

  void read_variables() {
    for (const pugi::xml_node variable : list("GlobalVariables", "GlobalVariable")) {
      const std::string kind = text_of(variable, "ArrayType");
      std::string dimensions = kind == "DynamicArray" ? "[]" : "";
      if (kind == "Array") dimensions = fmt::format("[{}]", number(variable, "ArraySize"));
      game_.variables.push_back({{text_of(variable, "Type"), script_name_of(variable)},
                                 dimensions,
                                 script_text(text_of(variable, "DefaultValue"))});
    }
  }

  void read_dialogs() {
    game_.say_function = setting("DialogScriptSayFunction");
    if (game_.say_function.empty()) game_.say_function = "Say";
    game_.narrate_function = setting("DialogScriptNarrateFunction");
    if (game_.narrate_function.empty()) game_.narrate_function = "Display";

    for (const pugi::xml_node dialog : list("Dialogs", "Dialog")) {
      auto [script, line_starts] = file_.lines_of(dialog.child("Script"));
      if (editor_ < Version{3, 1, 1} && version_index_ < kIndentedDialogCode) {
        script = without_indents(script);
      }
      const std::size_t options = items_of(dialog.child("DialogOptions"), "DialogOption").size();
      game_.dialogs.push_back({{number(dialog, "ID"), script_name_of(dialog)},
                               script_text(std::move(script)),
                               static_cast<std::int32_t>(options),
                               std::move(line_starts)});
    }
  }

  const XmlFile& file_;
  pugi::xml_node root_;
  pugi::xml_node settings_;
  Version editor_;
  int version_index_;
  Game game_;
  // Only the first: the Editor wrote the file, so damage is rare.
  std::optional<Diagnostic> error_;
};

}  // namespace

Result<Game> read_game(const std::string& path, std::string_view bytes,
                       std::string_view code_page) {
  const Result<XmlFile> file =
      XmlFile::parse(path, bytes, "AGSEditorDocument", Problem::DamagedProject, code_page);
  if (!file) return file.diagnostics();
  return GameReader(*file).read(path, code_page);
}

}  // namespace ccs::project
