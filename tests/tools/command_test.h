// Runs the built commands as a user would: from a shell, in a new folder.
#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>
#include <string_view>

#include "tests/harness/files.h"

namespace ccs::test {

struct Ended {
  int status = 0;
  std::string out{};
  std::string err{};

  bool operator==(const Ended&) const = default;
};

std::ostream& operator<<(std::ostream& stream, const Ended& ended);

// Success, with this on standard output and nothing on standard error.
inline Ended printed(std::string out) { return {0, std::move(out)}; }

// This status, nothing on standard output, and the text somewhere on standard error.
inline auto fails(int status, const std::string& text) {
  return testing::FieldsAre(status, "", testing::HasSubstr(text));
}

class CommandTest : public testing::Test {
 protected:
  Ended shell(std::string_view command) const;
  // The command ends in a redirection, such as "2>", to a terminal. Gives the start of what it
  // shows.
  std::string on_terminal(std::string_view command) const;

  void write(std::string_view name, std::string_view bytes) const { folder_.write(name, bytes); }
  std::string read(std::string_view name) const { return read_text(folder_.path(name)); }

  // A script whose game_start has these statements, on line 2.
  void write_script(std::string_view name, std::string_view statements) const;

 private:
  TemporaryFolder folder_;
  TemporaryFolder captured_;
};

}  // namespace ccs::test
