// docs/library.md against the library itself.
#include <sstream>

#include "support/ascii.h"
#include "tests/runtime/library/library_test.h"

namespace ccs::test {
namespace {

class Manual : public LibraryTest {
 protected:
  const std::string manual_ = read_text(source_path("docs/library.md"));
};

// The comment after a Display is what it shows.
std::string promised_output(const std::string& sample) {
  std::string output;
  std::istringstream lines(sample);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t comment = line.find("// ");
    if (comment != std::string::npos) output += line.substr(comment + 3) + '\n';
  }
  return output;
}

TEST_F(Manual, TheSamplesShowWhatTheySay) {
  const TemporaryFolder folder;
  options_.library.save_game_folder = folder.path();
  constexpr std::string_view kOpening = "```c\n";
  std::size_t at = manual_.find(kOpening);
  ASSERT_NE(at, std::string::npos);
  for (; at != std::string::npos; at = manual_.find(kOpening, at)) {
    at += kOpening.size();
    const std::string sample = manual_.substr(at, manual_.find("```", at) - at);
    EXPECT_EQ(run_script(sample), promised_output(sample)) << sample;
  }
}

// The name that a line with `import` declares.
std::string imported_name(std::string_view line) {
  line = line.substr(0, line.find_first_of("(;"));
  if (line.ends_with("[]")) line.remove_suffix(2);
  return std::string(line.substr(line.find_last_of(' ') + 1));
}

bool has_word(const std::string& text, const std::string& word) {
  for (auto at = text.find(word, 1); at != std::string::npos; at = text.find(word, at + 1)) {
    if (!ascii::is_word(text[at - 1]) && !ascii::is_word(text[at + word.size()])) return true;
  }
  return false;
}

TEST_F(Manual, NamesEveryImportOfTheStandardHeaders) {
  int count = 0;
  for (const std::string& path : find_files(source_path("headers/script"), ".ash")) {
    std::istringstream lines(read_text(path));
    for (std::string line; std::getline(lines, line);) {
      if (line.find("import ") == std::string::npos) continue;
      EXPECT_TRUE(has_word(manual_, imported_name(line))) << line;
      ++count;
    }
  }
  EXPECT_GT(count, 100);
}

}  // namespace
}  // namespace ccs::test
