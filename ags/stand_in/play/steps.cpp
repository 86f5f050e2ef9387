#include "ags/stand_in/play/steps.h"

#include <fmt/core.h>

#include <algorithm>

#include "ags/stand_in/model/subjects.h"
#include "support/value_text.h"

namespace ccs::stand_in {
namespace {

[[noreturn]] void refuse_call(const Call& c, std::string_view reason) {
  refuse_step({c.member.key, {c.arguments.begin(), c.arguments.end()}}, reason);
}

Thing& reachable(const Call& c, std::size_t index) {
  Thing& thing = c.thing(index);
  if (const std::string obstacle = obstacle_to(c.world, thing); !obstacle.empty())
    refuse_call(c, fmt::format("{} is out of reach, as {}", thing.spelling(), obstacle));
  return thing;
}

Point middle_of(const Thing& box) {
  Point corner = position_of(box);
  if (box.parent != nullptr) {
    corner.x = static_cast<int>(std::int64_t{corner.x} + box.parent->number("X"));
    corner.y = static_cast<int>(std::int64_t{corner.y} + box.parent->number("Y"));
  }
  return {static_cast<int>(std::int64_t{corner.x} + box.number("Width") / 2),
          static_cast<int>(std::int64_t{corner.y} + box.number("Height") / 2)};
}

void move_mouse(World& world, Point point, Thing* pointed) {
  world.mouse.set("x", std::max(std::min(point.x, world.screen.number("Width") - 1), 0));
  world.mouse.set("y", std::max(std::min(point.y, world.screen.number("Height") - 1), 0));
  world.pointed = pointed;
}

void point_at(World& world, Thing& thing) {
  Point point = mouse_position(world);
  if (thing.parent != nullptr || thing.type == "GUI") {
    point = middle_of(thing);
  } else if (const std::optional<Point> in_room = point_in(world, thing)) {
    point = to_screen(world, *in_room);
  }
  move_mouse(world, point, &thing);
}

void require_control(const Call& c) {
  if (c.world.fields.is("disabled_user_interface")) refuse_call(c, "the interface is disabled");
}

// A handler for any click goes by the cursor's mode. A game with verbs of its own has no use for
// that, so it is put back.
void interact_with(Call& c, std::size_t index, int mode) {
  World& world = c.world;
  require_control(c);
  Thing& thing = reachable(c, index);
  point_at(world, thing);
  world.fields.set("used_mode", mode);
  if (thing.type == "InventoryItem") world.fields.set("inv_activated", thing.id);
  const int before = world.mouse.number("Mode");
  if (world.find("Cursor", mode) != nullptr) world.mouse.set("Mode", mode);
  interact(world, thing, mode);
  if (world.mouse.number("Mode") != mode) return;
  if (before == kModeUseItem) return set_cursor_mode(world, before);  // The item may be gone.
  world.mouse.set("Mode", before);
}

// A frame passes first, as scripts follow the mouse.
void click_button(World& world, int button) {
  Session& session = Session::of(world);
  const std::uint32_t changes = world.scripts.room_changes();
  session.pass_free_frame();
  if (world.scripts.room_changes() != changes) return;
  session.tap(world.buttons_down, button);
  click(world, button);
}

void strike_key(World& world, int key, int modifiers) {
  Session::of(world).tap(world.keys_down, key);
  press_key(world, key, modifiers);
}

void step_onto(Call& c) {
  Thing& region = c.thing(0);
  if (!region.is("Enabled")) refuse_call(c, "the region is disabled");
  if (const std::optional<Point> point = point_in(c.world, region)) {
    set_position(*c.world.player, *point);
  } else {
    run_handler(c.world, region, "WalksOnto");
  }
}

void model_pointing(Model& steps) {
  steps.add("Play::Look", [](Call& c) { interact_with(c, 0, kModeLook); });
  steps.add("Play::Talk", [](Call& c) { interact_with(c, 0, kModeTalk); });
  steps.add("Play::Interact", [](Call& c) { interact_with(c, 0, c.number(1, kModeInteract)); });
  steps.add("Play::Use", [](Call& c) {
    c.forward("Character::set_ActiveInventory", *c.world.player, {&reachable(c, 0)});
    interact_with(c, 1, kModeUseItem);
  });
  steps.add("Play::MoveMouse", [](Call& c) {
    c.arguments.size() == 1 ? point_at(c.world, reachable(c, 0))
                            : move_mouse(c.world, c.point(0), nullptr);
  });
  steps.add("Play::Click", [](Call& c) {
    point_at(c.world, reachable(c, 0));
    click_button(c.world, c.number(1, kLeftButton));
  });
  steps.add("Play::ClickAt", [](Call& c) {
    move_mouse(c.world, c.point(0), nullptr);
    click_button(c.world, c.number(2, kLeftButton));
  });
}

Model model_of_steps() {
  Model steps;
  model_pointing(steps);
  steps.add("Play::Frames", [](Call& c) {
    // A dialog that no longer waits goes on at once.
    const Thing* waiting = c.world.options_shown;
    for (int i = 0; i < c.number(0) && c.world.options_shown == waiting; ++i)
      Session::of(c.world).pass_free_frame();
  });
  steps.add("Play::EnterRoom", [](Call& c) {
    c.forward("Character::ChangeRoom", *c.world.player, {c.arguments.begin(), c.arguments.end()});
  });
  steps.add("Play::Give",
            [](Call& c) { c.forward("Character::AddInventory", *c.world.player, {c.value(0)}); });
  steps.add("Play::WalkTo", [](Call& c) {
    require_control(c);
    if (c.arguments.size() == 1) return step_onto(c);
    c.forward("Character::Walk", *c.world.player, {c.value(0), c.value(1)});
  });
  steps.add("Play::PressKey", [](Call& c) { strike_key(c.world, c.number(0), c.number(1)); });
  steps.add("Play::HoldKey", [](Call& c) {
    c.world.keys_down.insert(c.number(0));
    press_key(c.world, c.number(0), 0);
  });
  steps.add("Play::ReleaseKey", [](Call& c) { c.world.keys_down.erase(c.number(0)); });
  steps.add("Play::Type", [](Call& c) {
    for (const char letter : c.text(0)) {
      if (Thing* box = active_text_box(c.world)) {
        box->set("Text", box->text("Text") + letter);
      } else {
        strike_key(c.world, static_cast<unsigned char>(letter), 0);
      }
    }
  });
  steps.add("Play::Choose", [](Call& c) { refuse_call(c, "no dialog is showing its options"); });
  return steps;
}

}  // namespace

void take_step(World& world, const Step& step) {
  static const Model kSteps = model_of_steps();
  const Member member = kSteps.find("Play::" + step.verb);
  Call{world, member, world.game, step.arguments}.run();
}

int chosen_option(World& world, const Step& step, const Thing& dialog) {
  if (step.verb == "Frames") return 0;
  const auto text_of = [&](int option) { return dialog_option(dialog, option).text("Text"); };
  std::vector<int> options = options_on(dialog), fitting;
  if (step.verb == "Choose") {
    const Value& wanted = step.arguments.front();
    const auto* part = wanted.as<std::string>();
    for (const int option : options) {
      if (part != nullptr ? text_of(option) == *part : option == wanted.number()) return option;
      if (part != nullptr && text_of(option).find(*part) != std::string::npos)
        fitting.push_back(option);
    }
  }
  if (fitting.size() == 1) return fitting.front();
  std::string list;
  for (const int option : fitting.empty() ? options : fitting) {
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", option,
                        in_quotes(Session::of(world).readable(text_of(option))));
  }
  if (!fitting.empty()) refuse_step(step, "that is a part of several options: " + list);
  refuse_step(step,
              fmt::format("{} waits for Play.Choose with one of {}", dialog.spelling(), list));
}

std::string obstacle_to(const World& world, const Thing& thing) {
  if (thing.type == "InventoryItem")
    return quantity_of(*world.player, thing) > 0 ? "" : "the player does not have it";
  if (thing.parent != nullptr && !thing.parent->is("Visible"))
    return thing.parent->spelling() + " is not visible";
  if (std::string reason = why_out_of_reach(world, thing); !reason.empty()) return reason;
  const Thing* cover = thing.parent != nullptr ? cover_of(thing) : nullptr;
  return cover != nullptr ? cover->spelling() + " covers it" : "";
}

void require_true_state(const World& world) {
  if (!world.ending || !world.ending->goes_on) return;
  throw_error(Problem::AssertionFailed,
              fmt::format("the game's state after {} is not modelled", world.ending->function));
}

void refuse_step(const Step& step, std::string_view reason) {
  throw_error(Problem::AssertionFailed,
              fmt::format("{} is not possible: {}", step.spelling(), reason));
}

}  // namespace ccs::stand_in
