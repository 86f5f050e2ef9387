// An element's name and handlers lie in several places, and an extension block replaces what the
// older parts say.
#include "ags/game_files/game_elements.h"

#include <utility>

#include "ags/game_files/data_versions.h"
#include "ags/game_files/events.h"
#include "ags/game_files/guis.h"

namespace ccs::game_files {
namespace {

class ElementReader {
 public:
  ElementReader(const FieldReader& in, const DataCounts& counts, GameData data)
      : in_(in), counts_(counts), data_(std::move(data)) {}

  GameData read() && {
    skip_views();
    read_characters();
    skip_messages();
    read_old_dialogs();
    guis_ = read_guis(in_);
    read_plugins();
    skip_custom_properties();
    read_script_names();
    if (data_.version >= kAudioClipsData) read_audio_clips();
    if (counts_.has_room_list) skip_room_list();
    if (data_.version >= kExtensionsData) {
      in_.for_each_block(true, [&](std::uint8_t, std::string_view name, FieldReader& block) {
        read_extension(name, block);
      });
    }

    data_.guis = with_their_controls(std::move(guis_), in_);
    if (!data_.inventory.empty()) data_.inventory.erase(data_.inventory.begin());
    for (GameElement& view : data_.views) ++view.id;
    data_.has_elements = true;
    return std::move(data_);
  }

 private:
  void skip_views() {
    constexpr std::uint64_t kFrameSize = 28;
    in_.enter("views");
    for (std::uint32_t view = 0; view < counts_.views; ++view) {
      for (std::uint32_t loops = in_.value<std::uint16_t>(); loops > 0; --loops) {
        const auto frames = in_.value<std::uint16_t>();
        in_.skip_words(1);
        in_.take(frames * kFrameSize);
      }
    }
  }

  void read_characters() {
    constexpr std::size_t kBeforeName = 758, kNameSize = 20, kAfterName = 2;
    in_.enter("characters");
    for (GameElement& character : data_.characters) {
      in_.take(kBeforeName);
      character.name = in_.fixed_text(kNameSize);
      in_.take(kAfterName);
    }
  }

  void skip_messages() {
    constexpr std::size_t kLipSyncSize = 1000;
    in_.enter("messages");
    in_.take(kLipSyncSize);
    for (std::uint32_t i = 0; i < counts_.messages; ++i) in_.counted_text();
  }

  void read_old_dialogs() {
    constexpr std::size_t kOptionsSize = 4686;
    in_.enter("dialogs");
    std::vector<std::uint16_t> code_sizes;
    for (std::uint32_t i = 0; i < counts_.dialogs; ++i) {
      in_.take(kOptionsSize);
      code_sizes.push_back(in_.value<std::uint16_t>());
      add_element(data_.dialogs, "Dialog").option_count = in_.word();
      in_.skip_words(1);
    }
    if (data_.version >= kDialogScriptData) return;

    // Before dialogs became scripts, each had code of its own and a source. Their lines follow.
    for (const std::uint16_t size : code_sizes) {
      in_.take(size);
      in_.counted_text();
    }
    while (FieldReader(in_).word() != kGuisMark) in_.counted_text();
  }

  void read_plugins() {
    in_.enter("plugins");
    in_.expect(1, "version");
    const std::string_view start = in_.rest();
    for (std::uint32_t left = in_.word(); left > 0; --left) {
      data_.plugins.push_back(in_.name(in_.c_text()));
      in_.take(in_.word());
    }
    in_.mark(Mark::Kind::Plugins, start);
  }

  // Each list has a version, which says how its texts are stored, and a count.
  void skip_property_list(bool is_schema) {
    const bool is_old = in_.word() == 1;
    const auto skip_text = [&] { is_old ? in_.c_text() : in_.counted_text(); };
    for (std::uint32_t left = in_.word(); left > 0; --left) {
      skip_text();
      if (is_schema && !is_old) in_.skip_words(1);
      skip_text();
      if (is_schema) skip_text();
      if (is_schema && is_old) in_.skip_words(1);
    }
  }

  void skip_custom_properties() {
    in_.enter("custom properties");
    skip_property_list(true);
    for (std::size_t i = 0; i < data_.characters.size() + data_.inventory.size(); ++i) {
      skip_property_list(false);
    }
  }

  void read_script_names() {
    in_.enter("script names");
    for (std::uint32_t i = 0; i < counts_.views; ++i) {
      add_element(data_.views, "View").name = in_.name(in_.c_text());
    }
    for (GameElement& item : data_.inventory) item.name = in_.name(in_.c_text());
    for (GameElement& dialog : data_.dialogs) dialog.name = in_.name(in_.c_text());
  }

  void read_audio_clips() {
    constexpr std::uint64_t kTypeSize = 20, kNameSize = 30, kAfterName = 30;
    in_.enter("audio clips");
    in_.take(in_.word() * kTypeSize);
    for (std::uint32_t left = in_.word(); left > 0; --left) {
      in_.skip_words(1);
      add_element(data_.audio_clips, "AudioClip").name = in_.fixed_text(kNameSize);
      in_.take(kAfterName);
    }
    in_.skip_words(1);
  }

  void skip_room_list() {
    in_.enter("list of rooms");
    for (std::uint32_t left = in_.word(); left > 0; --left) {
      in_.skip_words(1);
      in_.c_text();
    }
  }

  void read_extension(std::string_view name, FieldReader& block) {
    if (name == "v361_objnames") {
      read_long_names(block);
    } else if (name == "v362_interevents") {
      read_handlers_with_scripts(block);
    } else if (name == "v362_interevent2") {
      read_module_names(block);
      read_handlers_with_scripts(block);
    } else if (name == "v363_dialogsnew") {
      read_dialogs(block);
    } else if (name == "v400_eventtables") {
      read_event_tables(block, data_.characters);
      read_event_tables(block, data_.inventory);
      read_event_tables(block, guis_.guis);
      for (auto& controls : guis_.controls) read_event_tables(block, controls);
    }
  }

  // A script name, and another text, for each element.
  static void read_name_pairs(FieldReader& block, std::vector<GameElement>& elements) {
    block.expect(elements.size(), "number of names");
    for (GameElement& element : elements) {
      element.name = block.name(block.counted_text());
      block.counted_text();
    }
  }

  void read_long_names(FieldReader& block) {
    const auto skip_texts = [&] {
      for (std::uint32_t left = block.word(); left > 0; --left) block.counted_text();
    };
    data_.title = block.counted_text();
    block.counted_text();  // The folder for saves.
    read_name_pairs(block, data_.characters);
    skip_texts();  // Inventory items' descriptions.
    skip_texts();  // Cursors' names.
    read_name_pairs(block, data_.audio_clips);
  }

  void read_module_names(FieldReader& block) {
    block.counted_text();  // The global script's.
    block.counted_text();  // The dialogs'.
    // Data without scripts may still name them.
    std::vector<std::string> names;
    const std::string_view start = block.rest();
    for (std::uint32_t left = block.word(); left > 0; --left) {
      names.push_back(block.name(block.counted_text()));
    }
    block.mark(Mark::Kind::Modules, start);
    if (names.size() == data_.modules.size()) data_.modules = std::move(names);
  }

  void read_handlers_with_scripts(FieldReader& block) {
    for (std::vector<GameElement>* list : {&data_.characters, &data_.inventory}) {
      block.expect(list->size(), "number of event tables");
      for (GameElement& element : *list) read_events(block, element, event_order(data_.version));
    }
    block.expect(guis_.guis.size(), "number of GUIs");
    for (GameElement& gui : guis_.guis) gui.script = block.script_name();
  }

  void read_dialogs(FieldReader& block) {
    data_.dialogs.clear();
    for (std::uint32_t left = block.word(); left > 0; --left) {
      CompiledDialog& dialog = add_element(data_.dialogs, "Dialog");
      dialog.name = block.name(block.counted_text());
      block.skip_words(4);
      dialog.option_count = block.word();
      for (std::uint32_t i = 0; i < dialog.option_count; ++i) {
        block.counted_text();
        block.skip_words(4);
      }
    }
  }

  template <typename Element>
  static void read_event_tables(FieldReader& block, std::vector<Element>& elements) {
    const NamedEvents events(block);
    block.expect(elements.size(), "number of event tables");
    for (GameElement& element : elements) events.read(block, element);
  }

  FieldReader in_;
  DataCounts counts_;
  GameData data_;
  StoredGuis guis_;
};

}  // namespace

GameData read_elements(const FieldReader& in, const DataCounts& counts, GameData data) {
  return ElementReader(in, counts, std::move(data)).read();
}

}  // namespace ccs::game_files
