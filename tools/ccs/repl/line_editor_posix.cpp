#include "tools/ccs/repl/line_reader.h"

#include <cstdio>

#ifdef CCS_LIBEDIT
#include <histedit.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <utility>
#endif

namespace ccs::tools {
namespace {

#ifdef CCS_LIBEDIT

// While one exists, Ctrl-C makes a read fail with EINTR.
class CancelOnSignal {
 public:
  CancelOnSignal() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) {};
    sigaction(SIGINT, &action, &previous_);
  }
  CancelOnSignal(const CancelOnSignal&) = delete;
  CancelOnSignal& operator=(const CancelOnSignal&) = delete;
  ~CancelOnSignal() { sigaction(SIGINT, &previous_, nullptr); }

 private:
  struct sigaction previous_ {};
};

// NOLINTBEGIN(cppcoreguidelines-pro-type-vararg): libedit is set up through such functions.
class LineEditor final : public LineReader {
 public:
  explicit LineEditor(std::string history_path)
      : history_path_(std::move(history_path)),
        editor_(el_init("ccs", stdin, stdout, stderr), el_end),
        history_(history_init(), history_end) {
    constexpr int kLinesKept = 1000;
    tell_history(H_SETSIZE, kLinesKept);
    tell_history(H_SETUNIQUE, 1);
    if (!history_path_.empty()) tell_history(H_LOAD, history_path_.c_str());

    el_set(editor_.get(), EL_EDITOR, "emacs");
    el_set(editor_.get(), EL_SIGNAL, 1);
    el_set(editor_.get(), EL_HIST, history, history_.get());
    el_set(editor_.get(), EL_BIND, "^I", "ed-insert", nullptr);
    el_set(editor_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_source(editor_.get(), nullptr);
  }

  Outcome read(bool continues, std::string& line) override {
    const CancelOnSignal cancel;
    el_set(
        editor_.get(), EL_PROMPT,
        continues ? +[](EditLine*) { return kLaterPrompt; }
                  : +[](EditLine*) { return kFirstPrompt; });
    int count = 0;
    const char* text = el_gets(editor_.get(), &count);
    if (text == nullptr) {
      const bool is_cancelled = count < 0 && errno == EINTR;
      std::fputc('\n', stdout);
      return is_cancelled ? Outcome::Cancelled : Outcome::End;
    }
    line = text;
    if (line.ends_with('\n')) line.pop_back();
    if (line.empty()) return Outcome::Line;
    tell_history(H_ENTER, line.c_str());
    // After each line, as a second Ctrl-C ends the process.
    if (!history_path_.empty()) tell_history(H_SAVE, history_path_.c_str());
    return Outcome::Line;
  }

 private:
  template <typename Argument>
  void tell_history(int operation, Argument argument) {
    HistEvent event{};
    history(history_.get(), &event, operation, argument);
  }

  std::string history_path_;
  std::unique_ptr<EditLine, decltype(el_end)*> editor_;
  std::unique_ptr<History, decltype(history_end)*> history_;
};
// NOLINTEND(cppcoreguidelines-pro-type-vararg)

#endif

}  // namespace

std::unique_ptr<LineReader> make_line_editor([[maybe_unused]] std::string history_path) {
#ifdef CCS_LIBEDIT
  std::setlocale(LC_CTYPE, "");  // Or else it takes only ASCII.
  return std::make_unique<LineEditor>(std::move(history_path));
#else
  return nullptr;
#endif
}

}  // namespace ccs::tools
