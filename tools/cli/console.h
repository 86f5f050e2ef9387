// How a command speaks and how it ends: results on standard output, diagnostics on standard error,
// and an exit status. Scripts and files supply much of the text, so control characters are escaped.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ccscript/library.h"
#include "support/diagnostics.h"

namespace ccs {
class Engine;
}

namespace ccs::tools {

// `ccs run` also ends with whatever the script's `main` returns.
enum class ExitStatus : int {
  Success = 0,
  CompileError = 1,
  TestFailed = 1,
  BadInput = 2,  // A bad call, a file that cannot be read or written, a load or link error.
  ScriptError = 3,
};

// Thrown to end a command. What it carries is reported on the way out.
struct Failure {
  ExitStatus status;
  Diagnostics diagnostics{};
};

template <typename T>
void require_success(const Result<T>& result) {
  if (!result) throw Failure{ExitStatus::BadInput, result.diagnostics()};
}

// The failure for a command line that makes no sense.
Failure bad_call(std::string message);

// Throws a Failure if the output is one of the inputs, however either is spelt.
void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output);

// Whether the path of an output is "-", or another name for standard output.
bool is_standard_output(const std::string& path);

// `ccs debug`, for a command that it runs in its own process.
class Supervisor {
 public:
  enum class Stream { Output, Errors };

  virtual void print(Stream stream, std::string_view bytes) = 0;
  virtual void take(Engine& engine) = 0;
  virtual bool has_cancelled() const = 0;

 protected:
  ~Supervisor() = default;
};

class Console {
 public:
  enum class Format { Text, Json };

  // A supervisor takes the place of the standard streams.
  explicit Console(Supervisor* supervisor = nullptr);

  bool is_supervised() const { return supervisor_ != nullptr; }
  // For each engine, once its scripts are linked and before they run.
  void offer_to_debugger(Engine& engine) const {
    if (is_supervised()) supervisor_->take(engine);
  }
  // For a loop that goes on until the user ends it.
  bool is_cancelled() const { return is_supervised() && supervisor_->has_cancelled(); }

  void set_format(Format format) { format_ = format; }

  // If standard output cannot be written, these report that and end the process, since a running
  // script cannot be stopped from within its Display.
  void print(std::string_view text);
  // For what users own, such as a script's output. It is escaped only for a terminal.
  void print_verbatim(std::string_view bytes);
  void print_verbatim_line(std::string_view bytes);
  void flush();

  // Writes the bytes to a file, all or nothing, or to standard output if the path is "-".
  void write(const std::string& path, std::string_view bytes);
  // For a path that is written later. If it is standard output, it gets that to itself, and what is
  // printed goes to standard error. Throws a Failure if another path has it already.
  void reserve_output_for(const std::string& path);

  void report(const Diagnostic& diagnostic);
  void report(const Diagnostics& diagnostics);
  // A line of a script's own, for standard error.
  void log(LogLevel level, std::string_view text);

  // Lines for people, on standard error. Among JSON diagnostics, they are logged.
  void tell(std::string_view lines);

  // Reports the result's warnings and gives its value, or fails with its errors.
  template <typename T>
  T take(Result<T> result, ExitStatus on_error) {
    if (!result) throw Failure{on_error, result.diagnostics()};
    report(result.diagnostics());
    return *std::move(result);
  }

  // On a terminal, shows one short line until the next is shown or anything else is written.
  void show_progress(std::string_view line);

 private:
  void write_output(std::string_view bytes);
  void write_standard_error(std::string_view text);
  void clear_progress();
  void write_diagnostic(const Diagnostic& diagnostic);
  void require_output(const Result<void>& written);

  Supervisor* supervisor_;
  Format format_ = Format::Text;
  bool on_terminal_;
  bool is_output_console_;
  bool is_output_reserved_ = false;
  TextStyle style_ = TextStyle::Plain;
  bool showing_progress_ = false;
};

}  // namespace ccs::tools
