// What is said and displayed. Speech lasts as long as in AGS, and a message is dismissed at once.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kDisplaysAsSpeech = 9;  // A game option.

// It is the last argument of all these functions.
std::string text_of_line(const Call& c) {
  std::string text = c.text(c.arguments.size() - 1);
  // The number of a voice clip is not shown.
  if (text.starts_with('&')) text.erase(0, std::min(text.find(' '), text.size() - 1) + 1);
  return text;
}

void note_line(World& world, Thing* speaker, const std::string& text) {
  constexpr std::size_t kMostLines = 10'000;
  if (world.said.size() == kMostLines) world.said.pop_front();
  world.said.push_back({speaker != nullptr ? speaker->shared_from_this() : nullptr, text});
  world.host.show(world.said.back());
}

int frames_to_read(const World& world, const std::string& text) {
  constexpr std::int64_t kSecond = 1000, kFastest = 1000;
  const std::int64_t speed = std::int64_t{world.game.number("TextReadingSpeed")} +
                             world.fields.number("text_speed_modifier");
  const std::int64_t milliseconds =
      std::max<std::int64_t>((std::ssize(text) / std::max<std::int64_t>(speed, 1) + 1) * kSecond,
                             world.game.number("MinimumTextDisplayTimeMs"));
  const auto rate = std::clamp<std::int64_t>(world.game.number("Speed"), 1, kFastest);
  return static_cast<int>(milliseconds * rate / kSecond);
}

void say(World& world, Thing& speaker, const std::string& text, const char* state) {
  if (text.empty()) return;
  require_blockable(world);
  note_line(world, &speaker, text);
  stop_walking(world, speaker);
  stop_idling(world, speaker);
  Thing& speech = world.store.statics("Speech");
  speaker.set(state, true);
  speech.set("SpeakingCharacter", &speaker);
  block_while(world, [left = frames_to_read(world, text)]() mutable { return --left > 0; });
  speaker.set(state, false);
  speech.set("SpeakingCharacter", {});
}

void display(Call& c) {
  World& world = c.world;
  if (world.option(kDisplaysAsSpeech) && c.member.key == "Display")
    return say(world, *world.player, text_of_line(c), "Speaking");
  note_line(world, nullptr, text_of_line(c));
}

}  // namespace

void model_speech(Model& model) {
  model.add("Character::Say,SayAt",
            [](Call& c) { say(c.world, c.self, text_of_line(c), "Speaking"); });
  model.add("Character::Think", [](Call& c) { say(c.world, c.self, text_of_line(c), "Thinking"); });
  model.add("Character::SayBackground", [](Call& c) {
    note_line(c.world, &c.self, text_of_line(c));
    const ThingPtr overlay = add_overlay(c.world);
    overlay->set("frames left", frames_to_read(c.world, text_of_line(c)));
    return Value(overlay.get());
  });
  model.add("Display,DisplayAt,DisplayAtY,DisplayTopBar", [](Call& c) { display(c); });
  model.add("GetTranslation", [](Call& c) { return c.text(0); });
  model.add("IsTranslationAvailable", [](Call&) { return false; });
}

}  // namespace ccs::stand_in
