// AGS's tables are those of Unicode 2. So today's mappings are used, but only for the letters that
// had one then.
#include "runtime/library/letter_case.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace ccs {
namespace {

struct Letters {
  std::int32_t first;
  std::int32_t last;
};

constexpr auto kLettersWithCase = std::to_array<Letters>(
    {{0x41, 0x7A},    {0xC0, 0xDE},     {0xE0, 0x17F},    {0x181, 0x194},   {0x196, 0x199},
     {0x19C, 0x19D},  {0x19F, 0x1BD},   {0x1C4, 0x1F5},   {0x1FA, 0x217},   {0x253, 0x25B},
     {0x260, 0x260},  {0x263, 0x263},   {0x268, 0x269},   {0x26F, 0x26F},   {0x272, 0x275},
     {0x280, 0x280},  {0x283, 0x283},   {0x288, 0x288},   {0x28A, 0x28B},   {0x292, 0x292},
     {0x345, 0x345},  {0x386, 0x3CE},   {0x3D0, 0x3D6},   {0x3E2, 0x3F1},   {0x401, 0x40C},
     {0x40E, 0x44F},  {0x451, 0x45C},   {0x45E, 0x481},   {0x490, 0x4BF},   {0x4C1, 0x4C4},
     {0x4C7, 0x4C8},  {0x4CB, 0x4CC},   {0x4D0, 0x4EB},   {0x4EE, 0x4F5},   {0x4F8, 0x4F9},
     {0x531, 0x586},  {0x1E00, 0x1E9B}, {0x1EA0, 0x1EF9}, {0x1F00, 0x1FFC}, {0x2160, 0x217F},
     {0x24B6, 0x24E9}});

bool has_case(std::int32_t code) {
  const auto* const letters = std::ranges::lower_bound(kLettersWithCase, code, {}, &Letters::last);
  return letters != kLettersWithCase.end() && code >= letters->first;
}

}  // namespace

std::int32_t to_lower_case(std::int32_t code) {
  // Georgian's old capitals become its modern letters, which have no capitals.
  constexpr std::int32_t kFirstCapital = 0x10A0, kLastCapital = 0x10C5, kFirstModern = 0x10D0;
  if (code >= kFirstCapital && code <= kLastCapital) return code - kFirstCapital + kFirstModern;
  return has_case(code) ? utf8proc_tolower(code) : code;
}

std::int32_t to_upper_case(std::int32_t code) {
  constexpr std::int32_t kLunateSigma = 0x3F2, kCapitalSigma = 0x3A3;
  if (code == kLunateSigma) return kCapitalSigma;
  return has_case(code) ? utf8proc_toupper(code) : code;
}

}  // namespace ccs
