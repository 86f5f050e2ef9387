// Where a function that AGS's engine gives to plugins differs from what the API header declares, or
// needs more than a call.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ccs::plugin {

enum class Quirk {
  None,
  HiddenArgument,  // It has one more parameter. Those that want 0 there need no entry.
  WordResult,      // It returns an int, though the header says bool or float.
  BoolResult,      // It returns a C++ bool, though the header says int.
  Untranslated,    // It does not translate its format.
  FromAgs,         // Our library has it too, but the game would behave differently.
  ChangesEncoding,
  SetsOption,
  Restores,
};

struct ApiQuirk {
  std::string_view function;
  Quirk quirk;
  std::int32_t argument = 0;
};

inline constexpr auto kApiQuirks = std::to_array<ApiQuirk>({
    {"DeleteSprite", Quirk::HiddenArgument, 1},
    {"SetRegionTint", Quirk::HiddenArgument, 100},
    {"VideoPlayer::get_FrameWidth", Quirk::WordResult},
    {"VideoPlayer::get_FrameHeight", Quirk::WordResult},
    {"System::Log", Quirk::Untranslated},
    {"Display", Quirk::FromAgs},
    {"Random", Quirk::FromAgs},
    {"Maths::Random", Quirk::FromAgs},
    {"Maths::RandomFloat", Quirk::FromAgs},
    {"Game::ChangeTranslation", Quirk::ChangesEncoding},
    {"SetGameOption", Quirk::SetsOption},
    {"RestoreGameSlot", Quirk::Restores},
});

}  // namespace ccs::plugin
