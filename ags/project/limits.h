// The limits that keep a build's time and memory bounded for any project. docs/safety.md lists
// them.
#pragma once

#include <cstddef>

namespace ccs::project {

// Scripts and headers. Each header adds a layer to the scopes of all that follow it.
inline constexpr std::size_t kMaxListedFiles = 4000;
// In bytes. Finding a file whatever its case takes more than linear time in its name.
inline constexpr std::size_t kMaxFileNameLength = 1024;
// Of all scripts together. A project can list one large file over and over.
inline constexpr std::size_t kMaxScriptMebibytes = 256;
// A hint takes a search through a whole script, or through all the names of the game.
inline constexpr std::size_t kMaxHints = 100;
// Following constants into functions may read this many words of code more than the game has.
// After that, the checks take a function's arguments as unknown.
inline constexpr std::size_t kSpareWordsToFollow = 1'000'000;

}  // namespace ccs::project
