// Finds the calls that one function can make, and which of their arguments are constants.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ags/project/checks/game_code.h"

namespace ccs::project {

// What is known of a value.
struct Known {
  enum class Kind : std::uint8_t { Nothing, Number, Text, Import, Function, Frame, Global };

  bool is_number(std::int32_t number) const { return kind == Kind::Number && bits == number; }
  bool operator==(const Known&) const = default;

  Kind kind = Kind::Nothing;
  // The number, the import's index, the function's position, or the offset in the frame or
  // among the globals.
  std::int32_t bits = 0;
  std::string_view name{};  // Of an import, such as "cEgo" or "player".
  // It depends on what the caller has passed. If nothing else is known, neither way of a branch on
  // it is sure to be taken. A branch on the game's state is taken both ways, sooner or later.
  bool is_callers = false;
  std::int32_t parameter = -1;  // Which one, if it is a parameter as it was passed.
};

struct Arguments {
  Known object;
  std::vector<Known> values;
  // A caller has stored one of its own arguments, which any variable may therefore hold.
  bool are_stored = false;
  // The globals to which callers have assigned a constant, as a bit for each. Several share a bit.
  std::uint64_t flags = 0;
};

struct FoundCall {
  std::string_view name;
  const Function* callee;  // Null for the API.
  Arguments arguments;
  std::uint32_t position;
  std::uint32_t line;
  bool is_doubtful;  // It may be that no caller lets it happen.
  bool is_certain;   // The game's state cannot prevent it either.
};

// Leaves out the calls that these arguments rule out. It takes about linear time.
std::vector<FoundCall> find_calls(const GameCode& code, const Function& function,
                                  const Arguments& arguments);

}  // namespace ccs::project
