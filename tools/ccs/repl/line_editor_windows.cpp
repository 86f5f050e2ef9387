// Windows' console edits lines by itself, and keeps their history for as long as it is open.
#include <array>
#include <csignal>

#include "support/os/process.h"
#include "support/os/win32.h"
#include "tools/ccs/repl/line_reader.h"

namespace ccs::tools {
namespace {

constexpr wchar_t kControlD = 4, kControlZ = 26;

// Windows forgets a handler once it has called it.
void survive(int /*signal*/) { std::signal(SIGINT, survive); }

class ConsoleEditor final : public LineReader {
 public:
  // Ctrl-C ends a read first and sends its signal later, so the handler stays between reads.
  ConsoleEditor() : previous_handler_(std::signal(SIGINT, survive)) {}
  ConsoleEditor(const ConsoleEditor&) = delete;
  ConsoleEditor& operator=(const ConsoleEditor&) = delete;
  ~ConsoleEditor() override { std::signal(SIGINT, previous_handler_); }

  Outcome read(bool continues, std::string& line) override {
    write_to_stream(stdout, continues ? kLaterPrompt : kFirstPrompt);
    std::wstring text;
    while (!text.ends_with(L'\n')) {
      std::array<wchar_t, 4096> buffer{};
      DWORD count = 0;
      CONSOLE_READCONSOLE_CONTROL ends_at{sizeof ends_at, 0, 1U << kControlD, 0};
      SetLastError(ERROR_SUCCESS);
      ReadConsoleW(GetStdHandle(STD_INPUT_HANDLE), buffer.data(), buffer.size(), &count, &ends_at);
      if (count == 0) {
        return give_up(GetLastError() == ERROR_OPERATION_ABORTED ? Outcome::Cancelled
                                                                 : Outcome::End);
      }
      text.append(buffer.data(), count);
      if (text.front() == kControlZ || text.front() == kControlD) return give_up(Outcome::End);
      if (text.find(kControlD) != std::wstring::npos) return give_up(Outcome::Cancelled);
    }
    text.erase(text.find_last_not_of(L"\r\n") + 1);
    line = win32::to_narrow(text);
    return Outcome::Line;
  }

 private:
  static Outcome give_up(Outcome outcome) {
    write_to_stream(stdout, "\n");
    return outcome;
  }

  void (*previous_handler_)(int);
};

}  // namespace

std::unique_ptr<LineReader> make_line_editor(std::string /*history_path*/) {
  return std::make_unique<ConsoleEditor>();
}

}  // namespace ccs::tools
