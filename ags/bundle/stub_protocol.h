// How a stub and the plugin talk. docs/architecture.md says why there are stubs.
//
// A stub's function calls kEnter with its key and its arguments, and gets a Request. It takes the
// request's words one by one, carries it out, and calls kResume with the value, which gives the
// next.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/hash.h"

namespace ccs::bundle {

// AGS's engine shows this name if it cannot load the plugin.
inline constexpr const char* kEnter = "the_plugin_agsccscript_is_missing";
inline constexpr const char* kResume = "ccscript_resume";
inline constexpr const char* kResetRoom = "ccscript_reset_room";
// The same function gives an object under this name and "_char", "_short" or "_int".
inline constexpr const char* kTake = "ccscript_take";

// AGS's engine passes no more to any function.
inline constexpr std::size_t kMostArguments = 5;

// AGS's engine refuses a save whose list of modules differs from the game's. So it always gets this
// many, under fixed names. Slot K stands for the Kth module that has a predefined function.
inline constexpr std::size_t kSlots = 64;

// The first slot always has these: one starts the VM, and the other tells it of each frame.
inline constexpr std::string_view kStartFunction = "game_start";
inline constexpr std::string_view kFrameFunction = "repeatedly_execute_always";

// Only AGS's own VM knows where the fields of some structs lie, and what writing them sets off.
enum class Request : std::int32_t {
  Done,    // The result is 0.
  Result,  // It has one word.
  // The words are an index, an object if there is one, and for a write the value. Each read is
  // followed by its write.
  ReadGame,
  WriteGame,
  ReadSystem,
  WriteSystem,
  ReadChar,
  WriteChar,
  ReadShort,
  WriteShort,
  ReadInt,
  WriteInt,
  // RunAGSGame for the game's own file, which plugins cannot call. The words are its mode and its
  // data. The script has ended, so nothing is resumed.
  RunAgain,
};

// A key is "SCRIPT FUNCTION TYPE...". SCRIPT is this, or '#' and the number of a slot from 0.
inline std::string script_key(std::string_view name) {
  return fmt::format("{:x}", hash_bytes(name));
}

}  // namespace ccs::bundle
