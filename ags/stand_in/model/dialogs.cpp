// A conversation goes from dialog to dialog, and asks the player for each option.
#include <fmt/core.h>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

// What a dialog's script returns, unless that is the number of the next dialog.
constexpr int kStay = -1, kStop = -2, kPrevious = -4;
constexpr int kSayAsSet = 1, kSayAlways = 2;
constexpr int kOptionOn = 1, kOptionOffForever = 2;

void begin_option(World& world, Thing& dialog, int number, int say_style) {
  send_event(world, GameEvent::DialogRun, {dialog.id, number});
  if (number == 0) return;
  Thing& option = dialog_option(dialog, number);
  option.set("was chosen", true);
  if (say_style == kSayAlways || (say_style == kSayAsSet && option.is("Say")))
    invoke(world, "Character::Say", *world.player, {option.text("Text")});
}

void tell_renderer(World& world, Thing& info, std::string_view function) {
  world.scripts.run_unblockable(function, {world.store.handle_of(info)});
}

// Null unless the game's script gives the options a size.
Thing* open_custom_options(World& world, Thing& dialog) {
  Thing& info = world.store.statics("DialogOptionsRenderingInfo");
  info.values = {{"DialogToRender", &dialog}, {"ActiveOptionID", 0}, {"X", 0}, {"Y", 0}};
  tell_renderer(world, info, "dialog_options_get_dimensions");
  if (info.number("Width") <= 0 || info.number("Height") <= 0) return nullptr;
  tell_renderer(world, info, "dialog_options_render");
  return &info;
}

// 0 if there is nothing to choose.
int ask_player(World& world, Thing& dialog) {
  require_blockable(world);
  const std::vector<int> options = options_on(dialog);
  if (options.empty()) return 0;
  if (options.size() == 1 && !world.fields.is("show_single_dialog_option") &&
      !dialog.is("ShowTextParser"))
    return options.front();
  send_event(world, GameEvent::OptionsOpen, {dialog.id});
  const frame::Scoped shown(world.options_shown, &dialog);
  const frame::Scoped custom(world.custom_options, open_custom_options(world, dialog));
  int chosen = world.host.choose(dialog, options);
  if (Thing* info = world.custom_options) {
    if (chosen == 0) chosen = info->number("chosen");
    tell_renderer(world, *info, "dialog_options_close");
  }
  send_event(world, GameEvent::OptionsClose, {dialog.id, chosen - 1});
  return chosen;
}

int run_entry_point(World& world, int option) {
  Conversation& talk = *world.conversation;
  const frame::Scoped running(talk.option, option);
  begin_option(world, *talk.dialog, option, kSayAsSet);
  const std::string function = fmt::format("_run_dialog{}", talk.dialog->id);
  const auto script = world.host.find_script("__DialogScripts.asc", function);
  const auto result =
      script ? world.scripts.run(*script, function, {static_cast<raw::Word>(option)}) : kStay;
  return world.arrival || talk.stops ? kStop : result.value_or(kStay);
}

void converse(World& world, Thing& first, int option) {
  send_event(world, GameEvent::DialogStart, {first.id});
  const frame::Scoped conversation(world.conversation, Conversation{&first});
  Conversation& talk = *world.conversation;
  std::vector<int> history;
  while (true) {
    world.host.begin_frame();  // Dialogs can lead to each other for ever.
    int result = run_entry_point(world, option);
    option = 0;
    if (result != kStop && talk.next) std::tie(result, option) = *std::exchange(talk.next, {});
    if (result == kPrevious && !history.empty()) {
      result = history.back();
      history.pop_back();
    }
    if (result < kStay) break;
    if (result >= 0) history.push_back(talk.dialog->id);
    if (result >= 0 && result != talk.dialog->id) {
      talk.dialog = &world.at("Dialog", result);
      continue;
    }
    if (option == 0) option = ask_player(world, *talk.dialog);
    if (option == 0) break;
  }
  send_event(world, GameEvent::DialogStop, {talk.dialog->id});
}

// dialog_request of AGS 3 notes in a field of `game` what is to happen next.
bool answers_request(World& world, int wish) {
  constexpr int kRunning = 1;
  if (!world.conversation || !world.fields.is("stop_dialog_at_end")) return false;
  if (world.fields.number("stop_dialog_at_end") == kRunning)
    world.fields.set("stop_dialog_at_end", wish);
  return true;
}

void start_dialog(World& world, Thing& dialog, int option) {
  constexpr int kWishForDialog = 12000;
  require_blockable(world);
  if (answers_request(world, kWishForDialog + dialog.id)) return;
  world.scripts.delay(frame::Dispatcher::Command::Dialog, [&world, &dialog, option] {
    if (!world.conversation) return converse(world, dialog, option);
    world.conversation->next = {dialog.id, option};
  });
}

void stop_dialog(World& world) {
  constexpr int kWishToStop = 2;
  if (answers_request(world, kWishToStop)) return;
  if (world.conversation) world.conversation->stops = true;
  world.options_shown = nullptr;
}

}  // namespace

void update_custom_options(World& world) {
  Thing* info = world.custom_options;
  if (info == nullptr) return;
  tell_renderer(world, *info, "dialog_options_repexec");
  if (!info->is("has changed")) return;
  info->set("has changed", false);
  tell_renderer(world, *info, "dialog_options_render");
}

std::vector<int> options_on(const Thing& dialog) {
  std::vector<int> options;
  for (const Thing* option : dialog.children) {
    if (option->is("Show")) options.push_back(option->id + 1);
  }
  return options;
}

Thing& dialog_option(const Thing& dialog, int option) {
  if (option < 1 || option > std::ssize(dialog.children))
    refuse(fmt::format("{} has no option {}", dialog.spelling(), option));
  return *dialog.children[static_cast<std::size_t>(option - 1)];
}

void model_dialogs(Model& model) {
  model.add("Dialog::Start,StartOption",
            [](Call& c) { start_dialog(c.world, c.self, c.number(0)); });
  model.add("StopDialog Dialog::Stop", [](Call& c) { stop_dialog(c.world); });
  model.add("Dialog::DisplayOptions", [](Call& c) {
    const int option = ask_player(c.world, c.self);
    if (option != 0) begin_option(c.world, c.self, option, c.number(0, kSayAsSet));
    return option;
  });
  model.add("DialogOptionsRenderingInfo::Update", [](Call& c) { c.self.set("has changed", true); });
  model.add("DialogOptionsRenderingInfo::RunActiveOption", [](Call& c) {
    c.self.set("chosen", c.self.get("ActiveOptionID"));
    if (c.self.is("chosen")) c.world.options_shown = nullptr;
    return c.self.is("chosen");
  });
  model.add("Dialog::SetOptionState", [](Call& c) {
    Thing& option = dialog_option(c.self, c.number(0));
    if (c.number(1) == kOptionOffForever) option.set("is off for ever", true);
    option.set("Show", c.number(1) == kOptionOn && !option.is("is off for ever"));
  });
  model.add("Dialog::GetOptionState", [](Call& c) {
    const Thing& option = dialog_option(c.self, c.number(0));
    return option.is("is off for ever") ? kOptionOffForever : option.number("Show");
  });
  model.add("Dialog::GetOptionText",
            [](Call& c) { return dialog_option(c.self, c.number(0)).text("Text"); });
  model.add("Dialog::SetOptionText",
            [](Call& c) { dialog_option(c.self, c.number(0)).set("Text", c.text(1)); });
  model.add("Dialog::HasOptionBeenChosen",
            [](Call& c) { return dialog_option(c.self, c.number(0)).is("was chosen"); });
  model.add("Dialog::SetHasOptionBeenChosen",
            [](Call& c) { dialog_option(c.self, c.number(0)).set("was chosen", c.number(1)); });
  model.add("Dialog::get_OptionCount", [](Call& c) { return c.self.children.size(); });
  model.add("Dialog::get_CurrentDialog",
            [](Call& c) { return c.world.conversation ? c.world.conversation->dialog : nullptr; });
  model.add("Dialog::get_ExecutedOption",
            [](Call& c) { return c.world.conversation ? c.world.conversation->option : -1; });
  model.add("Dialog::get_AreOptionsDisplayed DialogOptions::get_AreDisplayed",
            [](Call& c) { return c.world.options_shown != nullptr; });
}

}  // namespace ccs::stand_in
