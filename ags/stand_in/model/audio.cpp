// Nothing is played, but a clip takes a channel. It ends after a second, unless it repeats.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kClipMilliseconds = 1000;

void stop_channel(Thing& channel) {
  channel.set("plays", false);
  channel.set("PlayingClip", {});
}

bool plays_type(const Thing& channel, int type) {
  const Thing* clip = channel.thing("PlayingClip");
  return clip != nullptr && (type == kNoValue || clip->number("Type") == type);
}

// The first channel is for speech.
Thing& channel_for(const World& world, int type) {
  const std::vector<Part>& types = world.setup.lists.at("AudioType");
  const bool takes_one = std::ranges::any_of(types, [&](const Part& known) {
    return known.number("TypeID") == type && known.number("MaxChannels") == 1;
  });
  const std::vector<Thing*>& channels = world.all("AudioChannel");
  return **std::min_element(channels.begin() + 1, channels.end(), [&](Thing* a, Thing* b) {
    const auto rank = [&](const Thing* channel) {
      return std::pair(!takes_one || !plays_type(*channel, type), channel->is("plays"));
    };
    return rank(a) < rank(b);
  });
}

Thing* play_clip(Call& c) {
  Thing& channel = c.member.key == "PlayOnChannel" ? c.world.at("AudioChannel", c.number(0))
                                                   : channel_for(c.world, c.self.number("Type"));
  const int repeat = c.number(c.arguments.size() - 1, kNoValue);
  channel.values = {{"plays", true},
                    {"PlayingClip", &c.self},
                    {"repeats", repeat != kNoValue ? repeat : c.self.number("DefaultRepeat")},
                    {"start", c.world.microseconds / kClipMilliseconds}};
  return &channel;
}

int position_of_channel(const World& world, const Thing& channel) {
  return static_cast<int>(world.microseconds / kClipMilliseconds - channel.number("start"));
}

}  // namespace

void advance_audio(World& world) {
  for (Thing* channel : world.all("AudioChannel")) {
    if (channel->values.contains("start") && channel->is("plays") && !channel->is("repeats") &&
        position_of_channel(world, *channel) >= kClipMilliseconds)
      stop_channel(*channel);
  }
}

void model_audio(Model& model) {
  model.add("AudioClip::Play,PlayFrom,PlayQueued,PlayOnChannel,PlayAsType",
            [](Call& c) { return play_clip(c); });
  model.add("AudioClip::Stop", [](Call& c) {
    for (Thing* channel : c.world.all("AudioChannel")) {
      if (channel->thing("PlayingClip") == &c.self) stop_channel(*channel);
    }
  });
  model.add("Game::StopAudio", [](Call& c) {
    for (Thing* channel : c.world.all("AudioChannel")) {
      if (plays_type(*channel, c.number(0, kNoValue))) stop_channel(*channel);
    }
  });
  model.add("Game::IsAudioPlaying", [](Call& c) {
    return c.guess(std::ranges::any_of(c.world.all("AudioChannel"), [&](const Thing* channel) {
      return plays_type(*channel, c.number(0, kNoValue));
    }));
  });
  model.add("AudioChannel::get_IsPlaying", [](Call& c) { return c.guess(c.self.is("plays")); });
  model.add("AudioChannel::Stop", [](Call& c) { stop_channel(c.self); });
  model.add("AudioChannel::Pause,Resume",
            [](Call& c) { c.self.set("IsPaused", c.member.key == "Pause"); });
  model.add("AudioChannel::get_Position,get_PositionMs", [](Call& c) {
    return c.guess(c.self.is("plays") ? position_of_channel(c.world, c.self) % kClipMilliseconds
                                      : 0);
  });
  model.add("AudioChannel::get_LengthMs",
            [](Call& c) { return c.guess(c.self.is("plays") ? kClipMilliseconds : 0); });
  model.add("System::geti_AudioChannels",
            [](Call& c) { return &c.world.at("AudioChannel", c.number(0)); });
  model.add("System::get_AudioChannelCount",
            [](Call& c) { return c.world.all("AudioChannel").size(); });
  model.add("Game::geti_AudioClips",
            [](Call& c) { return c.world.find("AudioClip", c.number(0)); });
}

}  // namespace ccs::stand_in
