// What the reader and the writer of object files agree on. Words and records are copied between
// the file and memory as they stand, so the two layouts must be the same.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ccscript/reflection.h"

namespace ccs::object_layout {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Rtti::Location) == 12 && sizeof(Rtti::Type) == 40 &&
              sizeof(Rtti::Field) == 20);
static_assert(sizeof(ScriptToc::Variable) == 36 && sizeof(ScriptToc::Function) == 52);

inline constexpr std::string_view kSignature = "SCOM";
inline constexpr std::uint32_t kEndMark = 0xBEEFCAFE;

// An extension block is kNamedBlock, a padded name, a 64-bit length and the payload.
inline constexpr std::uint8_t kNamedBlock = 0;
inline constexpr std::uint8_t kNoMoreBlocks = 0xFF;
inline constexpr std::size_t kBlockNameSize = 16;
inline constexpr std::string_view kRttiBlock = "rtti";
inline constexpr std::string_view kTocBlock = "sctoc";

// A payload opens with a BlockHeader, a TableHeader for each of its tables and a NamesHeader.
// Offsets count from the start of the payload.
struct BlockHeader {
  std::uint32_t format;
  std::uint32_t header_size;
  std::uint32_t total_size;
};

struct TableHeader {
  std::uint32_t record_size;
  std::uint32_t offset;
  std::uint32_t count;
};

struct NamesHeader {
  std::uint32_t offset;
  std::uint32_t size;
};

// Early files end each type before `base_id`.
constexpr std::size_t type_record_size(std::uint32_t format) {
  return format >= Rtti::kCurrentFormat ? sizeof(Rtti::Type) : offsetof(Rtti::Type, base_id);
}

}  // namespace ccs::object_layout
