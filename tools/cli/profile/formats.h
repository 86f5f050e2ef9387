// The forms in which a profile is written.
#pragma once

#include <optional>
#include <string>

#include "framework/profiling/profile.h"

namespace ccs::tools {

// Tables of the functions, the lines and the types that take the most.
std::string profile_tables(const Profile& profile);

// A line for each chain of calls, as in "main;Update;Move 1500", with its own time in nanoseconds.
// Nothing if that would be longer than this.
inline constexpr std::size_t kLongestFoldedStacks = std::size_t{200} << 20;
std::optional<std::string> folded_stacks(const Profile& profile);

// An SVG picture that needs no other file.
std::string flame_graph(const Profile& profile);

// What the formats share. A function's name has its file if another function has the same name.
std::vector<std::string> function_labels(const Profile& profile);
std::string milliseconds(Profile::Time time);
double percentage(Profile::Time part, const Profile& profile);

}  // namespace ccs::tools
