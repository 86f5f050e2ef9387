// Makes the files of games that AGS's engine has saved, for tests.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ccs::test {

struct SavedGameSample {
  std::map<std::string, std::string> plugins{};  // The data of each.
  std::uint32_t version = 3060300;
  bool is_compressed = false;  // Only from that version on.
};

// Of the game "{guid}". Its description looks like the start of the plugins' part.
std::string saved_game_file(const SavedGameSample& sample);

}  // namespace ccs::test
