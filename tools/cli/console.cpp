#include "tools/cli/console.h"

#include <cstdio>
#include <cstdlib>

#include "support/os/files.h"
#include "support/os/process.h"
#include "support/unicode_text.h"
#include "tools/cli/diagnostic_json.h"

namespace ccs::tools {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

}  // namespace

Failure bad_call(std::string message) {
  return {ExitStatus::BadInput, {diagnose(Problem::BadCall, std::move(message))}};
}

void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output) {
  for (const std::string& input : inputs) {
    if (!is_regular_file(output) || !is_same_file(input, output)) continue;
    throw Failure{
        ExitStatus::BadInput,
        {diagnose(Problem::OutputIsInput, "this file is an input, and the output would replace it",
                  {.file = input})}};
  }
}

bool is_standard_output(const std::string& path) {
  return path == "-" || leads_to_standard_output(path);
}

Console::Console(Supervisor* supervisor)
    : supervisor_(supervisor),
      on_terminal_(is_terminal(stderr)),
      is_output_console_(is_console(stdout)) {
  prepare_standard_streams();
  if (on_terminal_ && environment_variable("NO_COLOR").empty()) style_ = TextStyle::Coloured;
}

void Console::print(std::string_view text) {
  if (!is_output_reserved_) {
    write_output(printable(text));
  } else if (!text.empty()) {
    tell(text);
  }
}

void Console::print_verbatim(std::string_view bytes) {
  if (is_output_console_ || is_output_reserved_) return print(bytes);
  write_output(bytes);
}

void Console::print_verbatim_line(std::string_view bytes) {
  if (is_output_reserved_) return log(LogLevel::Info, bytes);
  if (is_supervised()) return write_output(std::string(bytes) + '\n');
  print_verbatim(bytes);
  write_output("\n");
}

void Console::write_output(std::string_view bytes) {
  if (is_supervised()) return supervisor_->print(Supervisor::Stream::Output, bytes);
  clear_progress();
  require_output(write_standard_output(bytes));
}

// If this fails, there is nowhere left to say so.
void Console::write_standard_error(std::string_view text) {
  if (is_supervised()) return supervisor_->print(Supervisor::Stream::Errors, text);
  write_to_stream(stderr, text);
}

void Console::reserve_output_for(const std::string& path) {
  if (is_standard_output(path) && std::exchange(is_output_reserved_, true)) {
    throw bad_call("two outputs cannot both go to standard output");
  }
}

void Console::flush() {
  clear_progress();
  require_output(flush_standard_output());
}

void Console::write(const std::string& path, std::string_view bytes) {
  if (path == "-") {
    write_output(is_output_console_ ? printable(bytes) : std::string(bytes));
  } else {
    require_success(replace_file(path, bytes));
  }
}

void Console::report(const Diagnostic& diagnostic) {
  // Where both streams go to one place, a script's output comes before its error.
  const Result<void> flushed = flush_standard_output();
  write_diagnostic(diagnostic);
  require_output(flushed);
}

void Console::report(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) report(diagnostic);
}

void Console::log(LogLevel level, std::string_view text) {
  flush();
  write_standard_error(
      printable(format_ == Format::Json ? to_json(level, text) : std::string(text) + '\n'));
}

void Console::tell(std::string_view lines) {
  if (lines.ends_with('\n')) lines.remove_suffix(1);
  log(LogLevel::Info, lines);
}

void Console::show_progress(std::string_view line) {
  if (!on_terminal_ || format_ != Format::Text) return;
  write_standard_error(std::string(kEraseLine).append(printable_line(line)));
  showing_progress_ = true;
}

void Console::clear_progress() {
  if (std::exchange(showing_progress_, false)) write_standard_error(kEraseLine);
}

void Console::write_diagnostic(const Diagnostic& diagnostic) {
  clear_progress();
  write_standard_error(format_ == Format::Json ? printable(to_json(diagnostic))
                                               : to_text(diagnostic, style_));
}

void Console::require_output(const Result<void>& written) {
  if (written) return;
  write_diagnostic(written.diagnostics().front());
  std::_Exit(static_cast<int>(ExitStatus::BadInput));
}

}  // namespace ccs::tools
