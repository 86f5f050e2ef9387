#include "ags/game_files/guis.h"

#include <fmt/core.h>

#include <utility>

#include "ags/game_files/events.h"

namespace ccs::game_files {
namespace {

// The GUIs have a version of their own.
constexpr std::uint32_t kOldestGuis = 115;
constexpr std::uint32_t kLongListsGuis = 118;
constexpr std::uint32_t kNoStateGuis = 119;

enum class Control : std::size_t { Button, Label, InvWindow, Slider, TextBox, ListBox };
constexpr std::array kControlTypes = {"Button", "Label",   "InvWindow",
                                      "Slider", "TextBox", "ListBox"};

class GuiReader {
 public:
  explicit GuiReader(FieldReader& in) : in_(in) {}

  StoredGuis read() && {
    in_.enter("GUIs");
    in_.expect(kGuisMark, "first word");
    version_ = in_.word();
    if (version_ < kOldestGuis) in_.refuse(fmt::format("its GUIs have the version {}", version_));
    for (std::uint32_t left = in_.word(); left > 0; --left) read_gui();
    in_.enter("GUI controls");
    for (std::size_t type = 0; type < kControlTypes.size(); ++type) {
      for (std::uint32_t left = in_.word(); left > 0; --left) {
        read_control(add_element(stored_.controls.at(type), kControlTypes.at(type)));
        skip_properties(Control{type});
      }
    }
    return std::move(stored_);
  }

 private:
  // Older versions also store the state of a running game, in `old_words` more.
  void skip_words(std::uint64_t words, std::uint64_t old_words) {
    in_.skip_words(words + (version_ < kNoStateGuis ? old_words : 0));
  }

  void skip_text(std::size_t old_size) {
    version_ < kNoStateGuis ? in_.take(old_size) : in_.counted_text();
  }

  void read_gui() {
    constexpr std::size_t kOldGuiNameSize = 16, kOldHandlerSize = 20;
    constexpr std::uint32_t kOldControls = 30;
    const bool has_long_lists = version_ >= kLongListsGuis;

    CompiledGui& gui = add_element(stored_.guis, "GUI");
    skip_words(0, 1);
    gui.name = in_.name(has_long_lists ? in_.counted_text() : in_.fixed_text(kOldGuiNameSize));
    const std::string handler =
        in_.name(has_long_lists ? in_.counted_text() : in_.fixed_text(kOldHandlerSize));
    if (!handler.empty()) gui.handlers = {{event_at(gui.type, 0, EventOrder::Fixed), handler}};
    skip_words(4, 1);
    const std::uint32_t count = in_.word();
    skip_words(10, 11);

    if (!has_long_lists) in_.skip_words(kOldControls);
    std::vector<std::uint32_t>& references = stored_.references.emplace_back();
    for (std::uint32_t i = 0; i < count; ++i) references.push_back(in_.word());
    if (!has_long_lists && count < kOldControls) in_.skip_words(kOldControls - count);
  }

  void read_control(GameElement& control) {
    skip_words(6, 1);
    control.name = in_.name(in_.c_text());
    read_old_events(in_, control, EventOrder::Fixed);
  }

  void skip_properties(Control type) {
    constexpr std::size_t kOldButtonTextSize = 50, kOldBoxTextSize = 200;
    switch (type) {
      case Control::Button:
        skip_words(9, 3);
        skip_text(kOldButtonTextSize);
        return skip_words(1, 1);
      case Control::Label: in_.counted_text(); return skip_words(3, 0);
      case Control::InvWindow: return skip_words(3, 1);
      case Control::Slider: return skip_words(6, 1);
      case Control::TextBox: skip_text(kOldBoxTextSize); return skip_words(3, 0);
      case Control::ListBox: return skip_list_box();
    }
  }

  void skip_list_box() {
    constexpr std::uint32_t kListsSaves = 4;
    const std::uint32_t items = in_.word();
    skip_words(3, 6);
    const std::uint32_t flags = in_.word();
    skip_words(2, 1);
    for (std::uint32_t i = 0; i < items; ++i) in_.c_text();
    if (version_ < kNoStateGuis && (flags & kListsSaves) != 0) in_.take(2 * std::uint64_t{items});
  }

  FieldReader& in_;
  std::uint32_t version_ = 0;
  StoredGuis stored_;
};

}  // namespace

StoredGuis read_guis(FieldReader& in) { return GuiReader(in).read(); }

std::vector<CompiledGui> with_their_controls(StoredGuis stored, const FieldReader& in) {
  for (std::size_t i = 0; i < stored.guis.size(); ++i) {
    std::vector<GameElement>& controls = stored.guis[i].controls;
    for (const std::uint32_t reference : stored.references[i]) {
      const std::uint32_t type = (reference >> 16) - 1;
      const std::uint32_t index = reference & 0xFFFF;
      if (type >= stored.controls.size() || index >= stored.controls.at(type).size()) {
        in.refuse(fmt::format("its GUI {} has a control that does not exist", i));
      }
      // No control is on two GUIs, and a move keeps a false claim from multiplying its handlers.
      GameElement& kept = stored.controls.at(type)[index];
      GameElement& control = add_element(controls, kControlTypes.at(type));
      control.name = std::exchange(kept.name, {});
      control.handlers = std::exchange(kept.handlers, {});
    }
  }
  return std::move(stored.guis);
}

}  // namespace ccs::game_files
