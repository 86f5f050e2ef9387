// Works in a folder outside the repository, where every path has a space in it.
#pragma once

#include <string>

#include "tests/tools/command_test.h"

namespace ccs::test {

// Success, with this somewhere on standard output and nothing on standard error.
inline auto says(const std::string& part) {
  return testing::FieldsAre(0, testing::HasSubstr(part), "");
}

class InstallTest : public CommandTest {
 protected:
  // Into 'my ccs', and by way of another folder, as an installation can be moved.
  void install() const {
    ASSERT_THAT(
        shell(R"(cmake --install "$COMMANDS/.." --prefix "$PWD/first" && mv first 'my ccs')"),
        says("bin/ccs"));
  }

  // The project in 'my game' is built in 'my build'.
  Ended configure(const std::string& options) const {
    return shell("CXX='" CCS_CXX_COMPILER
                 R"(' cmake -S 'my game' -B 'my build' -DCMAKE_PREFIX_PATH="$PWD/my ccs" )"
                 "--no-warn-unused-cli " +
                 options);
  }

  bool has(const std::string& command) const { return shell("command -v " + command).status == 0; }
};

}  // namespace ccs::test
