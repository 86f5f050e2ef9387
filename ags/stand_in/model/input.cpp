// The mouse, its cursor modes, the keyboard, and the waits that they end.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kByKey = 0x02000000, kByMouse = 0x04000000;  // As InputType.
constexpr int kBackspace = 8, kReturn = 13, kSpace = 32, kLastPrintable = 126;
constexpr int kScriptHandlesItems = 20, kNewKeyboard = 50;  // Game options.

bool is_usable(const World& world, const Thing& cursor) {
  if (!cursor.is("Enabled")) return false;
  return cursor.id != kModeUseItem || world.player->thing("ActiveInventory") != nullptr;
}

void select_mode_from(World& world, int first, int step) {
  const auto count = static_cast<int>(world.all("Cursor").size());
  for (int i = 0; i < count; ++i) {
    const Thing& cursor = world.at("Cursor", (first + i * step + 2 * count) % count);
    if (is_usable(world, cursor) && (cursor.is("StandardMode") || cursor.id == kModeUseItem))
      return world.mouse.set("Mode", cursor.id);
  }
}

void point_at_button(World& world, std::size_t turn) {
  std::vector<Thing*> buttons;
  for (const Thing* gui : world.all("GUI")) {
    if (!is_shown(world, *gui)) continue;
    std::ranges::copy_if(gui->children, std::back_inserter(buttons), [](const Thing* control) {
      return control->type == "Button" && control->is("Visible") && control->is("Enabled");
    });
  }
  if (!buttons.empty()) world.pointed = buttons[turn % buttons.size()];
}

// A script that is not told of input, but asks for it frame after frame, waits for the player. So
// after a while the player presses everything, lets go again, and so on, over each button in
// turn.
bool is_impatient(World& world) {
  constexpr std::uint32_t kPatience = 200, kPress = 10;
  if (!world.answers_waits || !world.scripts.is_in_script() || !world.scripts.can_block() ||
      world.blocked_frames < 2)
    return false;
  if (std::exchange(world.last_poll, world.frame) != world.frame) {
    const std::uint32_t frames = ++world.polled_frames;
    if (frames > kPatience && frames % (2 * kPress) == 0)
      point_at_button(world, frames / (2 * kPress));
  }
  return world.polled_frames >= kPatience && world.polled_frames / kPress % 2 == 0;
}

// Without an end, it takes a second.
int wait_for(World& world, int frames, int inputs) {
  if (frames == 0) return 0;
  const int answer = (inputs & kByMouse) != 0 ? kByMouse | kLeftButton : kByKey | kSpace;
  const bool is_answered =
      inputs != 0 && world.answers_waits && (frames < 0 || is_impatient(world));
  const bool is_endless = frames < 0 && !is_answered;
  if (is_answered) frames = frames < 0 ? world.game.number("Speed") : 1;
  frames = std::min<int>(frames, INT16_MAX);
  const frame::Scoped skippable(world.skip_with, inputs);
  const frame::Scoped skipped(world.skipped, std::nullopt);
  block_while(world, [&] { return !world.skipped && (is_endless || --frames > 0); });
  const int result = world.skipped.value_or(is_answered ? answer : 0);
  return world.setup.has_wait_results ? result : static_cast<int>(result != 0);
}

void send_click(World& world, int button) {
  const Point at = mouse_position(world);
  world.scripts.run_claimable(
      "on_mouse_click",
      {static_cast<raw::Word>(button), static_cast<raw::Word>(at.x), static_cast<raw::Word>(at.y)});
}

void click_item(World& world, Thing& item, int button) {
  constexpr int kToInventoryButton = 4;
  const int mode = world.mouse.number("Mode");
  world.fields.set("inv_activated", item.id);
  if (world.option(kScriptHandlesItems)) {
    send_click(world, button + kToInventoryButton);
  } else if (button != kRightButton && mode == kModeInteract) {
    invoke(world, "Character::set_ActiveInventory", *world.player, {&item});
  } else {
    interact(world, item, button == kRightButton ? kModeLook : mode);
  }
}

// Says whether the key is used up.
bool type_into(World& world, Thing& box, int key) {
  std::string text = box.text("Text");
  if (key == kReturn) {
    activate(world, box, kLeftButton);
  } else if (key == kBackspace) {
    box.set("Text", text.substr(0, text.size() - (text.empty() ? 0 : 1)));
  } else if (key >= kSpace && key <= kLastPrintable) {
    box.set("Text", text + static_cast<char>(key));
  } else {
    return false;
  }
  return true;
}

// AGS 3 has codes such as eKeyCtrlS, which only its old keyboard handling gives to scripts.
Input as_scripts_get(const World& world, int key, int modifiers) {
  constexpr int kTab = 9, kLetters = 26, kLeftCtrl = 0x40000, kCtrl = 0xC0000;
  if (key >= 'a' && key <= 'z') key += 'A' - 'a';
  if (world.setup.dialect != Dialect::Ags3) return {true, key, modifiers};
  if (key >= 1 && key <= kLetters && key != kBackspace && key != kTab && key != kReturn) {
    key += 'A' - 1;
    modifiers |= kLeftCtrl;
  }
  const bool is_combined =
      key >= 'A' && key <= 'Z' && (modifiers & kCtrl) != 0 && !world.option(kNewKeyboard);
  return {true, is_combined ? key - 'A' + 1 : key, modifiers};
}

void model_cursors(Model& model) {
  model.add("Mouse::set_Mode", [](Call& c) { set_cursor_mode(c.world, c.number(0)); });
  model.add("Mouse::SelectNextMode",
            [](Call& c) { select_mode_from(c.world, c.self.number("Mode") + 1, 1); });
  model.add("Mouse::SelectPreviousMode",
            [](Call& c) { select_mode_from(c.world, c.self.number("Mode") - 1, -1); });
  model.add("Mouse::EnableMode,DisableMode", [](Call& c) {
    if (Thing* cursor = c.world.find("Cursor", c.number(0)))
      cursor->set("Enabled", c.member.key == "EnableMode");
    set_cursor_mode(c.world, c.self.number("Mode"));
  });
  model.add("Mouse::IsModeEnabled", [](Call& c) {
    const Thing* cursor = c.world.find("Cursor", c.number(0));
    return cursor != nullptr && is_usable(c.world, *cursor);
  });
  model.add("Mouse::ChangeModeGraphic",
            [](Call& c) { c.world.at("Cursor", c.number(0)).set("Graphic", c.number(1)); });
  model.add("Mouse::GetModeGraphic",
            [](Call& c) { return c.world.at("Cursor", c.number(0)).number("Graphic"); });
}

}  // namespace

Point mouse_position(const World& world) {
  return {world.mouse.number("x"), world.mouse.number("y")};
}

void set_cursor_mode(World& world, int mode) {
  const Thing& cursor = world.at("Cursor", mode);
  if (is_usable(world, cursor)) return world.mouse.set("Mode", mode);
  select_mode_from(world, cursor.is("Enabled") ? 0 : mode, 1);
}

void click(World& world, int button) {
  constexpr int kFirstWheel = 8;
  if (world.fields.is("disabled_user_interface")) return;
  const Point at = mouse_position(world);
  Thing* gui = button < kFirstWheel ? gui_at(world, at) : nullptr;
  Thing* control = control_at(world, at);
  Thing* item = button < kFirstWheel ? item_at(world, at) : nullptr;
  if (gui == nullptr)
    return item != nullptr ? click_item(world, *item, button) : send_click(world, button);
  const std::vector data = {gui->id, button, at.x - gui->number("X"), at.y - gui->number("Y")};
  if (control == nullptr && item == nullptr) activate(world, *gui, button);
  send_event(world, GameEvent::GuiMouseDown, data);
  if (item != nullptr) {
    click_item(world, *item, button);
  } else if (control != nullptr && control->type != "TextBox" && control->is("Enabled")) {
    activate(world, *control, button);
  }
  send_event(world, GameEvent::GuiMouseUp, data);
}

void press_key(World& world, int key, int modifiers) {
  if (Thing* box = active_text_box(world); box != nullptr && type_into(world, *box, key)) return;
  const Input given = as_scripts_get(world, key, modifiers);
  world.scripts.run_claimable("on_key_press", {static_cast<raw::Word>(given.code),
                                               static_cast<raw::Word>(given.modifiers)});
  if (world.option(kNewKeyboard) && modifiers == 0 && key >= kSpace && key <= kLastPrintable)
    world.scripts.run_claimable("on_text_input", {static_cast<raw::Word>(key)});
}

void take_inputs(World& world, std::vector<std::function<void()>>& events) {
  for (const Input& input : std::exchange(world.inputs, {})) {
    const int kind = input.is_key ? kByKey : kByMouse;
    if ((world.skip_with & kind) != 0) world.skipped = kind | input.code;
    events.emplace_back([&world, input] {
      input.is_key ? press_key(world, input.code, input.modifiers) : click(world, input.code);
    });
  }
}

void model_input(Model& model) {
  model_cursors(model);
  model.add("Wait", [](Call& c) {
    if (c.number(0) > 0 || c.world.setup.has_wait_results) wait_for(c.world, c.number(0), 0);
  });
  model.add("WaitKey", [](Call& c) { return wait_for(c.world, c.number(0), kByKey); });
  model.add("WaitMouse", [](Call& c) { return wait_for(c.world, c.number(0), kByMouse); });
  model.add("WaitMouseKey",
            [](Call& c) { return wait_for(c.world, c.number(0), kByKey | kByMouse); });
  model.add("WaitInput", [](Call& c) { return wait_for(c.world, c.number(1), c.number(0)); });
  model.add("InputBox Game::InputBox", [](Call& c) {
    // A game may insist on an answer.
    const bool asks_again = std::exchange(c.world.last_question, c.world.frame) == c.world.frame;
    return c.guess(asks_again ? "Player" : "");
  });
  model.add("SkipWait", [](Call& c) { c.world.skipped = c.number(0); });

  model.add("IsKeyPressed", [](Call& c) {
    return c.world.keys_down.contains(c.number(0)) || is_impatient(c.world);
  });
  model.add("IsAnyKeyPressed",
            [](Call& c) { return !c.world.keys_down.empty() || is_impatient(c.world); });
  model.add("Mouse::IsButtonDown", [](Call& c) {
    return c.world.buttons_down.contains(c.number(0)) || is_impatient(c.world);
  });
  model.add("Mouse::IsAnyButtonDown",
            [](Call& c) { return !c.world.buttons_down.empty() || is_impatient(c.world); });
  model.add("Game::SimulateKeyPress", [](Call& c) {
    c.world.inputs.push_back({true, c.number(0), c.number(1)});
  });
  model.add("Mouse::Click", [](Call& c) { c.world.inputs.push_back({false, c.number(0)}); });
  model.add("Mouse::SetPosition", [](Call& c) {
    c.assign({"x", "y"});
    c.world.pointed = nullptr;
  });
}

}  // namespace ccs::stand_in
