#include "tests/tools/command_test.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "tests/harness/raised_ids.h"

namespace ccs::test {

std::ostream& operator<<(std::ostream& stream, const Ended& ended) {
  return stream << fmt::format("status {}\n--- output:\n{}--- errors:\n{}", ended.status, ended.out,
                               ended.err);
}

Ended CommandTest::shell(std::string_view command) const {
  // Paths reach the shell in variables, so that they need no quoting.
  setenv("COMMANDS", CCS_BIN_DIR, 1);
  setenv("SOURCE", source_path("").c_str(), 1);
  setenv("FOLDER", folder_.path().c_str(), 1);
  setenv("CAPTURED", captured_.path().c_str(), 1);
  const std::string script = fmt::format(
      R"(cd "$FOLDER" && PATH="$COMMANDS:$PATH" && ({}) </dev/null >"$CAPTURED/out" 2>"$CAPTURED/err")",
      command);
  const int status = std::system(script.c_str());
  Ended ended{WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(captured_.path("out")),
              read_text(captured_.path("err"))};
  note_printed_ids(ended.out + ended.err);
  return ended;
}

std::string CommandTest::on_terminal(std::string_view command) const {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  EXPECT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  shell(fmt::format("{}{}", command, ptsname(terminal)));
  std::string shown(256, '\0');
  const auto size = ::read(terminal, shown.data(), shown.size());
  close(terminal);
  return shown.substr(0, size > 0 ? static_cast<std::size_t>(size) : 0);
}

void CommandTest::write_script(std::string_view name, std::string_view statements) const {
  write(name, fmt::format("void game_start() {{\n{}\n}}\n", statements));
}

}  // namespace ccs::test
