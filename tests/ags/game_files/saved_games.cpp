#include "tests/ags/game_files/saved_games.h"

#include <algorithm>
#include <string_view>

#include "tests/ags/project/binary_files.h"

namespace ccs::test {
namespace {

// In zlib's format, with blocks that are only stored.
std::string deflated(std::string_view bytes) {
  constexpr std::size_t kBlock = 100;
  constexpr std::uint32_t kModulus = 65521;
  std::string stream = "\x78\x01";
  for (std::size_t at = 0; at < bytes.size(); at += kBlock) {
    const std::string_view block = bytes.substr(at, kBlock);
    stream += field::number(at + kBlock >= bytes.size() ? 1 : 0, 1) +
              field::number(block.size(), 2) + field::number(~block.size(), 2);
    stream += block;
  }
  std::uint32_t low = 1;
  std::uint32_t high = 0;
  for (const char byte : bytes) {
    low = (low + static_cast<std::uint8_t>(byte)) % kModulus;
    high = (high + low) % kModulus;
  }
  std::string checksum = field::number(high << 16 | low);
  std::ranges::reverse(checksum);
  return stream + checksum;
}

}  // namespace

std::string saved_game_file(const SavedGameSample& sample) {
  using field::number;
  using field::with_length;
  const bool has_names = sample.version >= 3060115;
  std::string part = has_names ? number(sample.plugins.size()) : "";
  for (const auto& [name, data] : sample.plugins)
    part += has_names ? with_length(name) + with_length(data) : data;
  const std::string stored = sample.is_compressed ? deflated(part) : part;
  const std::string header = sample.version >= 3060300
                                 ? number(24) + number(sample.is_compressed ? 1 : 0) + number(1) +
                                       number(stored.size()) + number(part.size()) + number(0)
                                 : number(has_names ? 1 : 0) + number(stored.size(), 8);
  return "Adventure Game Studio saved game v2" + number(sample.version) + with_length("{guid}") +
         with_length("<Plugin Data>, said the player, at some length") +
         "<Components><Plugin Data>" + header + stored + "</Plugin Data></Components>";
}

}  // namespace ccs::test
