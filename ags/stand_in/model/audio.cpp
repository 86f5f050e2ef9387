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

// The first channel is for speech. Then come those that each type reserves, and then the free ones.
Thing& channel_for(const World& world, int type) {
  const std::vector<Thing*>& channels = world.all("AudioChannel");
  const auto all = static_cast<int>(channels.size());
  int first = 1, count = all;
  for (const Part& known : world.setup.lists.at("AudioType")) {
    const int reserved = std::clamp(known.number("MaxChannels"), 0, all);
    if (known.number("TypeID") == type && reserved > 0) {
      count = reserved;
      break;
    }
    first = std::min(first + reserved, all - 1);
  }
  return **std::ranges::min_element(channels.begin() + first,
                                    channels.begin() + std::min(first + count, all), {},
                                    [](const Thing* channel) { return channel->is("plays"); });
}

Thing& start_clip(const World& world, Thing& channel, Thing& clip, int repeat) {
  channel.values = {{"plays", true},
                    {"PlayingClip", &clip},
                    {"Volume", clip.number("DefaultVolume")},
                    {"repeats", repeat != kNoValue ? repeat : clip.number("DefaultRepeat")},
                    {"start", world.microseconds / kClipMilliseconds}};
  return channel;
}

Thing* play_clip(Call& c) {
  const int type = c.member.key == "PlayAsType" ? c.number(0) : c.self.number("Type");
  Thing& channel = c.member.key == "PlayOnChannel" ? c.world.at("AudioChannel", c.number(0))
                                                   : channel_for(c.world, type);
  return &start_clip(c.world, channel, c.self, c.number(c.arguments.size() - 1, kNoValue));
}

int position_of_channel(const World& world, const Thing& channel) {
  return static_cast<int>(world.microseconds / kClipMilliseconds - channel.number("start"));
}

}  // namespace

void play_frame_sound(World& world, const Thing& source, Thing& clip) {
  constexpr int kFull = 100;
  Thing& channel = start_clip(world, channel_for(world, clip.number("Type")), clip, kNoValue);
  const auto share = [&](const char* key) {
    return source.find(key) != nullptr ? std::clamp(source.number(key), 0, kFull) : kFull;
  };
  const std::int64_t percent = share("AudioVolume") * share("volume of animation") / kFull;
  channel.set("Volume", channel.number("Volume") * percent / kFull);
  if (source.find("AudioPanning") != nullptr) channel.set("Panning", source.get("AudioPanning"));
  if (source.find("AudioSpeed") != nullptr) channel.set("Speed", source.get("AudioSpeed"));
}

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
