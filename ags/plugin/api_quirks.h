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
  Formats,         // Its text is a format, even where an older API has no arguments for that.
  FormatsTwice,    // It translates nothing, and takes the finished text for a format again.
  FromAgs,         // Our library has it too, but the game would behave differently.
  // The rest need more than a call.
  UsesPart,  // Of an array of bytes, it needs only the part that an index and a count give.
  PutOff,    // It has AGS's engine do something once the script has ended, unless a restore comes
             // first.
  Saves,     // The same, for a saved game.
  ChangesEncoding,
  SetsOption,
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
    {"Character::SayAt", Quirk::Formats},
    {"Character::SayBackground", Quirk::Formats},
    {"DisplayAtY", Quirk::Formats},
    {"DrawingSurface::DrawStringWrapped", Quirk::Formats},
    {"System::Log", Quirk::FormatsTwice},
    {"Display", Quirk::FromAgs},
    {"Random", Quirk::FromAgs},
    {"Maths::Random", Quirk::FromAgs},
    {"Maths::RandomFloat", Quirk::FromAgs},
    {"File::ReadRawBytes", Quirk::UsesPart},
    {"File::WriteRawBytes", Quirk::UsesPart},
    {"Game::ChangeTranslation", Quirk::ChangesEncoding},
    {"SetGameOption", Quirk::SetsOption},
    {"SaveGameSlot", Quirk::Saves},
    {"SaveGameDialog", Quirk::Saves},
    {"SetRestartPoint", Quirk::Saves},
});

// These have Quirk::PutOff.
inline constexpr auto kPutOffFunctions =
    std::to_array<std::string_view>({"RestartGame",
                                     "RestoreGameDialog",
                                     "Game::ScanSaveSlots",
                                     "NewRoom",
                                     "NewRoomEx",
                                     "Character::ChangeRoom",
                                     "Character::ChangeRoomAutoPosition",
                                     "Character::SetAsPlayer",
                                     "SetPlayerCharacter",
                                     "RunDialog",
                                     "Dialog::Start",
                                     "StopDialog",
                                     "Dialog::Stop",
                                     "InventoryScreen",
                                     "CallRoomScript",
                                     "ProcessClick",
                                     "Room::ProcessClick",
                                     "GUI::ProcessClick",
                                     "GUI::Click",
                                     "Button::Click",
                                     "RunCharacterInteraction",
                                     "RunHotspotInteraction",
                                     "RunInventoryInteraction",
                                     "RunObjectInteraction",
                                     "RunRegionInteraction",
                                     "Character::RunInteraction",
                                     "Hotspot::RunInteraction",
                                     "InventoryItem::RunInteraction",
                                     "Object::RunInteraction",
                                     "Region::RunInteraction"});

}  // namespace ccs::plugin
