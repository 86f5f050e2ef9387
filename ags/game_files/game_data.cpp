// Up to its extension blocks the data has no lengths to skip by, so every part before the scripts
// must be understood. game_elements.cpp reads what comes after them.
#include "ags/game_files/game_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ags/game_files/data_versions.h"
#include "ags/game_files/events.h"
#include "ags/game_files/game_elements.h"
#include "compiler/input/transcoder.h"

namespace ccs::game_files {
namespace {

constexpr std::string_view kDataSignature = "Adventure Creator Game File v2";
// Later builds of AGS 4.0 are tried, since the Editor adds to the data only in blocks at its end.
constexpr std::uint32_t kNewestData = 4'009'999;

// Indices among the game's options.
constexpr std::size_t kDebugOption = 0, kApiOption = 43, kCompatOption = 44, kCodePageOption = 49;

std::string api_level_of(std::uint32_t number) {
  constexpr auto kLevels = std::to_array<std::pair<std::uint32_t, std::string_view>>({
      {0, "v321"},          {1, "v330"},          {2, "v334"},          {3, "v335"},
      {4, "v340"},          {5, "v341"},          {6, "v350"},          {7, "v3507"},
      {8, "v351"},          {3060000, "v360"},    {3060026, "v36026"},  {3060100, "v361"},
      {3060200, "v362"},    {3060300, "v363"},    {3990000, "v399"},    {4000003, "v400"},
      {4000007, "v400_07"}, {4000014, "v400_14"}, {4000016, "v400_16"}, {4000018, "v400_18"},
      {4000024, "v400_24"}, {4000033, "v400_33"},
  });
  for (const auto& [known, level] : kLevels) {
    if (known == number) return std::string(level);
  }
  return {};
}

class DataReader {
 public:
  DataReader(std::string_view bytes, const Subject& subject)
      : subject_(subject), in_(bytes, subject, "header") {}

  ParsedGameData read() && {
    read_versions();
    read_header();
    read_pictures();
    if (data_.version >= kAgs3Data) {
      read_handlers();
    } else {
      skip_interactions();
    }
    if (has_dictionary_) skip_dictionary();
    if (data_.has_global_script) read_scripts();
    if (data_.version >= kAgs3Data) try_elements();
    convert_names();
    return std::move(parsed_);
  }

 private:
  void read_versions() {
    if (!is_game_data(in_.rest())) in_.refuse("it does not start as a game's data does");
    in_.take(kDataSignature.size());
    const std::uint32_t version = data_.version = in_.word();
    if (!(version >= kOldestData && version <= kLastSerialData) &&
        !(version >= kExtensionsData && version <= kNewestData)) {
      throw_error(
          Problem::DamagedGame,
          fmt::format("{} is damaged, or is not from AGS 2.5 to 4.0: its version would be {}",
                      subject_.name, version),
          subject_.path);
    }
    data_.editor_version = in_.name(in_.counted_text());
    if (version < kCapabilitiesData) return;
    for (std::uint32_t left = in_.word(); left > 0; --left) in_.counted_text();
  }

  void read_header() {
    constexpr std::size_t kTitleSize = 50, kPaletteSize = 5 * 256;
    constexpr std::size_t kGuidSize = 40, kSaveExtensionSize = 20, kSaveFolderSize = 50;
    constexpr std::uint32_t kCustomSize = 8;

    data_.title = in_.fixed_text(kTitleSize);
    in_.take(2);
    read_options();
    in_.take(kPaletteSize);
    counts_.views = in_.word();
    characters_ = in_.word();
    in_.skip_words(2);
    inventory_ = in_.value<std::uint16_t>();
    in_.take(2);
    counts_.dialogs = in_.word();
    in_.skip_words(1);
    data_.font_count = in_.word();
    in_.skip_words(4);
    data_.unique_id = in_.value<std::int32_t>();
    in_.skip_words(1);
    cursors_ = in_.word();
    const bool has_size = in_.word() == kCustomSize && data_.version >= kCustomSizeData;
    if (has_size || data_.version >= kAgs4Data) in_.skip_words(2);
    in_.skip_words(18);
    const std::string_view offset = in_.rest();
    in_.word();
    if (data_.version >= kExtensionsData) in_.mark(Mark::Kind::ExtensionsOffset, offset);

    // These were pointers, and only tell whether something follows.
    const auto messages = in_.value<std::array<std::uint32_t, 500>>();
    counts_.messages =
        static_cast<std::uint32_t>(std::ssize(messages) - std::ranges::count(messages, 0U));
    has_dictionary_ = in_.word() != 0;
    in_.skip_words(2);
    data_.has_global_script = in_.word() != 0;

    if (data_.version < kAgs3Data) return;
    data_.guid = in_.fixed_text(kGuidSize);
    data_.save_extension = in_.fixed_text(kSaveExtensionSize);
    in_.take(kSaveFolderSize);
  }

  void read_options() {
    const auto options = in_.value<std::array<std::uint32_t, 100>>();
    counts_.has_room_list = data_.version >= kAlwaysRoomListData ||
                            (data_.version >= kRoomListData && options[kDebugOption] != 0);
    if (data_.version >= kExtensionsData) data_.code_page = options[kCodePageOption];
    if (data_.version < kApiLevelData) return;
    data_.api_level = api_level_of(options[kApiOption]);
    data_.compat_level = api_level_of(options[kCompatOption]);
  }

  std::uint64_t font_size() const {
    if (data_.version >= kLastSerialData) return 20;
    if (data_.version >= kLineSpacingData) return 10;
    return data_.version >= kCapabilitiesData ? 6 : 2;
  }

  void read_pictures() {
    constexpr std::uint64_t kOldSprites = 6000, kItemSize = 68;
    in_.enter("fonts");
    in_.take(data_.font_count * font_size());
    in_.enter("sprites");
    in_.take(data_.version >= kSpriteCountData ? in_.word() : kOldSprites);
    in_.enter("inventory items");
    in_.take(inventory_ * kItemSize);
    in_.enter("cursors");
    for (std::uint32_t i = 0; i < cursors_; ++i) {
      in_.take(10);
      data_.cursors.emplace_back(in_.fixed_text(9));
      in_.take(5);
    }
  }

  void read_handlers() {
    in_.enter("events");
    for (std::uint32_t i = 0; i < characters_; ++i) {
      read_old_events(in_, add_element(data_.characters, "Character"), EventOrder::Fixed);
    }
    for (std::uint32_t i = 0; i < inventory_; ++i) {
      GameElement& item = add_element(data_.inventory, "InventoryItem");
      if (i > 0) read_old_events(in_, item, EventOrder::Fixed);
    }
  }

  // In AGS 2 an event has a tree of commands in place of a handler.
  void skip_interactions() {
    constexpr std::uint64_t kCommandSize = 68, kVariableSize = 28;
    in_.enter("interactions");
    for (std::uint64_t left = std::uint64_t{characters_} + inventory_; left > 0; --left) {
      in_.expect(1, "version");
      const std::uint32_t events = in_.word();
      in_.skip_words(events);
      std::uint64_t lists = 0;
      for (std::uint32_t i = 0; i < events; ++i) lists += in_.word() != 0 ? 1U : 0U;
      for (; lists > 0; --lists) {
        const std::uint32_t commands = in_.word();
        in_.skip_words(1);
        for (std::uint32_t i = 0; i < commands; ++i) {
          in_.take(kCommandSize);
          lists += in_.word() != 0 ? 1U : 0U;  // A list of its own.
          in_.skip_words(1);
        }
      }
    }
    in_.take(in_.word() * kVariableSize);
  }

  void skip_dictionary() {
    in_.enter("text parser's words");
    for (std::uint32_t left = in_.word(); left > 0; --left) {
      in_.counted_text();
      in_.take(2);
    }
  }

  void read_scripts() {
    in_.enter("scripts");
    parsed_.global_script = in_.object("global script");
    data_.has_dialog_script = data_.version >= kDialogScriptData;
    if (data_.has_dialog_script) parsed_.dialog_script = in_.object("dialogs' script");
    if (data_.version < kModulesData) return;
    const std::string_view start = in_.rest();
    for (std::uint32_t i = 0, count = in_.word(); i < count; ++i) {
      parsed_.modules.push_back(in_.object(fmt::format("script module {}", i + 1)));
      data_.modules.push_back(parsed_.modules.back().source);
    }
    in_.mark(Mark::Kind::Modules, start);
  }

  void try_elements() {
    Result<GameData> whole = as_result([&] { return read_elements(in_, counts_, data_); });
    if (whole) {
      data_ = *std::move(whole);
      return;
    }
    data_.characters.clear();
    data_.inventory.clear();
    Diagnostic& warning = parsed_.warnings.emplace_back(as_warning(whole.diagnostics().front()));
    warning.notes.push_back({"its scripts come before that, and are whole"});
  }

  // The Editor writes all text in the game's encoding.
  void convert_names() {
    const Transcoder transcoder(data_.code_page != 0 ? std::to_string(data_.code_page) : "1252");
    if (!transcoder.is_known()) return;
    const auto convert = [&](std::string& text) {
      if (!text.empty()) text = transcoder.to_utf8(text);
    };
    convert(data_.title);
    std::ranges::for_each(data_.modules, convert);
    std::ranges::for_each(data_.plugins, convert);
    for (GameElement& character : data_.characters) convert(character.script);
    for (GameElement& item : data_.inventory) convert(item.script);
    for (CompiledGui& gui : data_.guis) {
      convert(gui.script);
      for (GameElement& control : gui.controls) control.script = gui.script;
    }
  }

  const Subject& subject_;
  FieldReader in_;
  ParsedGameData parsed_;
  GameData& data_ = parsed_.data;
  DataCounts counts_;
  std::uint32_t characters_ = 0;
  std::uint32_t inventory_ = 0;  // With the unused item 0.
  std::uint32_t cursors_ = 0;
  bool has_dictionary_ = false;
};

}  // namespace

bool is_game_data(std::string_view start) { return start.starts_with(kDataSignature); }

ParsedGameData parse_game_data(std::string_view bytes, const Subject& subject) {
  return DataReader(bytes, subject).read();
}

}  // namespace ccs::game_files
