// The versions of a game's data that brought each change to its layout.
#pragma once

#include <cstdint>

namespace ccs::game_files {

inline constexpr std::uint32_t kOldestData = 18;
inline constexpr std::uint32_t kSpriteCountData = 24;
inline constexpr std::uint32_t kModulesData = 31;
inline constexpr std::uint32_t kAgs3Data = 33;
inline constexpr std::uint32_t kRoomListData = 36;
inline constexpr std::uint32_t kDialogScriptData = 38;
inline constexpr std::uint32_t kAudioClipsData = 41;
inline constexpr std::uint32_t kCustomSizeData = 43;
inline constexpr std::uint32_t kApiLevelData = 47;
inline constexpr std::uint32_t kCapabilitiesData = 48;
inline constexpr std::uint32_t kLineSpacingData = 49;
inline constexpr std::uint32_t kLastSerialData = 50;
inline constexpr std::uint32_t kExtensionsData = 3'060'000;
inline constexpr std::uint32_t kAgs4Data = 3'990'000;
inline constexpr std::uint32_t kAlwaysRoomListData = 4'000'013;

}  // namespace ccs::game_files
