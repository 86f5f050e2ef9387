// Turns a snapshot into the bytes of a save, and back. docs/save-format.md describes them.
#pragma once

#include <cstdint>
#include <iosfwd>

#include "runtime/saves/snapshot.h"

namespace ccs::saves {

inline constexpr std::uint32_t kFormatVersion = 2;
inline constexpr std::uint32_t kHeaderSize = 24;

// Completes the snapshot's own buffer, so that the objects are not copied.
ByteSpan encode(Snapshot& snapshot);

// Checks all but the bodies of objects and the frames of tasks, which are checked as they are used.
// Throws Error.
Snapshot decode(std::istream& stream);

}  // namespace ccs::saves
