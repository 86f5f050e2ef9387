#include "tools/ccs/repl/line_reader.h"

#include <cstdio>

namespace ccs::tools {
namespace {

class PlainReader final : public LineReader {
 public:
  explicit PlainReader(bool shows_prompts) : shows_prompts_(shows_prompts) {}

  Outcome read(bool continues, std::string& line) override {
    if (shows_prompts_) {
      std::fputs(continues ? kLaterPrompt : kFirstPrompt, stdout);
      std::fflush(stdout);
    }
    line.clear();
    int c = std::getchar();
    if (c == '\n' && ended_in_cr_) c = std::getchar();
    for (; c != '\n' && c != '\r'; c = std::getchar()) {
      if (c == EOF) return line.empty() ? Outcome::End : Outcome::Line;
      line += static_cast<char>(c);
    }
    ended_in_cr_ = c == '\r';
    return Outcome::Line;
  }

 private:
  bool shows_prompts_;
  bool ended_in_cr_ = false;  // Waiting to see if an LF follows would hold the line up.
};

}  // namespace

std::unique_ptr<LineReader> make_plain_reader(bool shows_prompts) {
  return std::make_unique<PlainReader>(shows_prompts);
}

}  // namespace ccs::tools
