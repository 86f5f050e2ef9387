// A ccScript object: what the compiler makes, what a .o file holds and what the linker takes.
// It is plain data, and nothing in it is trusted until the linker has verified it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/reflection.h"

namespace ccs {

// Object format versions. 83 to 90 share one layout; 95 adds the rtti and sctoc blocks.
inline constexpr std::uint32_t kAgs3ObjectVersion = 90;
inline constexpr std::uint32_t kAgs4ObjectVersion = 95;

// What the word at a fixup's position holds before linking.
enum class FixupType : std::uint8_t {
  None = 0,
  GlobalData = 1,  // A byte offset in `globaldata`.
  Function = 2,    // The index in `code` of a function's entry.
  String = 3,      // A byte offset in `strings`.
  Import = 4,      // An index in `imports`.
  DataData = 5,    // The word lies in `globaldata`, and holds the offset of an old string's buffer.
  Stack = 6,       // A byte offset from the stack base of the host's call.
};

enum class ExportKind : std::uint8_t { Function = 1, Data = 2 };

// An entry of `export_addr` packs a kind and an offset: in words for code, in bytes for data.
inline constexpr std::uint32_t kExportOffsetMask = 0xFFFFFF;

constexpr std::uint32_t export_address(ExportKind kind, std::uint32_t offset) {
  return static_cast<std::uint32_t>(kind) << 24 | offset;
}
constexpr ExportKind export_kind(std::uint32_t address) {
  return static_cast<ExportKind>(address >> 24);
}
constexpr std::uint32_t export_offset(std::uint32_t address) { return address & kExportOffsetMask; }

// The source file that the code from `offset` on came from.
struct Section {
  std::string name;
  std::uint32_t offset = 0;

  bool operator==(const Section&) const = default;
};

// The fields keep the names that AGS gives them.
struct Script {
  std::string name;  // For messages, usually a file name. Object files do not store it.
  std::uint32_t version = kAgs4ObjectVersion;

  std::vector<std::uint8_t> globaldata;  // The initial values of the globals.
  std::vector<std::int32_t> code;        // See opcodes.h.
  std::string strings;                   // Literals, each ended by a NUL.

  std::vector<std::uint32_t> fixups;  // Positions, parallel to `fixuptypes`.
  std::vector<FixupType> fixuptypes;

  std::vector<std::string> imports;  // "v", "f^2", "T::f^1"; an empty name is an unused slot.
  std::vector<std::string> exports;  // "v", "f$2", "T::f$1"; parallel to `export_addr`.
  std::vector<std::uint32_t> export_addr;

  std::vector<Section> sections;

  // Only version 95 files store these, but a script in memory can have them in any version.
  std::optional<Rtti> rtti;
  std::optional<ScriptToc> sctoc;

  bool operator==(const Script&) const = default;
};

}  // namespace ccs
