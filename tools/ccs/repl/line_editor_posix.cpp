// libedit is loaded only when a terminal needs it. Linking it, with the three libraries that it
// brings, would slow the start of every command.
#include "tools/ccs/repl/line_reader.h"

#include <cstdio>

#ifdef CCS_LIBEDIT
#include <dlfcn.h>
#include <histedit.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <utility>
#endif

namespace ccs::tools {
namespace {

#ifdef CCS_LIBEDIT

// The library stays loaded until the process ends.
struct Libedit {
  template <typename Function>
  Function* find(const char* name) {
    void* address = library != nullptr ? dlsym(library, name) : nullptr;
    is_whole = is_whole && address != nullptr;
    return reinterpret_cast<Function*>(address);
  }

  void* library = dlopen(CCS_LIBEDIT, RTLD_LAZY);
  bool is_whole = true;
  decltype(el_init)* init = find<decltype(el_init)>("el_init");
  decltype(el_end)* end = find<decltype(el_end)>("el_end");
  decltype(el_set)* set = find<decltype(el_set)>("el_set");
  decltype(el_source)* source = find<decltype(el_source)>("el_source");
  decltype(el_gets)* gets = find<decltype(el_gets)>("el_gets");
  decltype(history_init)* init_history = find<decltype(history_init)>("history_init");
  decltype(history_end)* end_history = find<decltype(history_end)>("history_end");
  decltype(history)* use_history = find<decltype(history)>("history");
};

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
  LineEditor(const Libedit& libedit, std::string history_path)
      : libedit_(libedit),
        history_path_(std::move(history_path)),
        editor_(libedit.init("ccs", stdin, stdout, stderr), libedit.end),
        history_(libedit.init_history(), libedit.end_history) {
    constexpr int kLinesKept = 1000;
    tell_history(H_SETSIZE, kLinesKept);
    tell_history(H_SETUNIQUE, 1);
    if (!history_path_.empty()) tell_history(H_LOAD, history_path_.c_str());

    libedit_.set(editor_.get(), EL_EDITOR, "emacs");
    libedit_.set(editor_.get(), EL_SIGNAL, 1);
    libedit_.set(editor_.get(), EL_HIST, libedit_.use_history, history_.get());
    libedit_.set(editor_.get(), EL_BIND, "^I", "ed-insert", nullptr);
    libedit_.set(editor_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
    libedit_.source(editor_.get(), nullptr);
  }

  Outcome read(bool continues, std::string& line) override {
    const CancelOnSignal cancel;
    libedit_.set(
        editor_.get(), EL_PROMPT,
        continues ? +[](EditLine*) { return kLaterPrompt; }
                  : +[](EditLine*) { return kFirstPrompt; });
    int count = 0;
    const char* text = libedit_.gets(editor_.get(), &count);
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
    libedit_.use_history(history_.get(), &event, operation, argument);
  }

  Libedit libedit_;
  std::string history_path_;
  std::unique_ptr<EditLine, decltype(el_end)*> editor_;
  std::unique_ptr<History, decltype(history_end)*> history_;
};
// NOLINTEND(cppcoreguidelines-pro-type-vararg)

#endif

}  // namespace

std::unique_ptr<LineReader> make_line_editor([[maybe_unused]] std::string history_path) {
#ifdef CCS_LIBEDIT
  if (const Libedit libedit; libedit.is_whole) {
    std::setlocale(LC_CTYPE, "");  // Or else it takes only ASCII.
    return std::make_unique<LineEditor>(libedit, std::move(history_path));
  }
#endif
  return nullptr;
}

}  // namespace ccs::tools
