#include "tests/compiler/compile.h"

#include <fmt/core.h>

namespace ccs::test {

Result<Script> compile(std::string_view text, const CompileOptions& options) {
  return Compiler(options).compile({"test.asc", std::string(text)});
}

std::string errors(const Diagnostics& diagnostics) {
  std::string ids;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == Severity::Error) ids += (ids.empty() ? "" : " ") + diagnostic.id;
  }
  return ids;
}

std::string errors(std::string_view text, const CompileOptions& options) {
  return errors(compile(text, options).diagnostics());
}

std::string places(std::string_view text, const CompileOptions& options) {
  const Result<Script> result = compile(text, options);
  std::string summary;
  for (const Diagnostic& diagnostic : result.diagnostics()) {
    const Place& place = diagnostic.place;
    summary += fmt::format("{}{}:{}+{} {}", summary.empty() ? "" : ", ", place.line, place.column,
                           place.length, diagnostic.id);
  }
  return summary;
}

std::string messages(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += to_text(diagnostic);
  return text;
}

std::string messages(std::string_view text, const CompileOptions& options) {
  return messages(compile(text, options).diagnostics());
}

std::string repeat(std::string_view text, std::size_t count) {
  std::string repeated;
  repeated.reserve(text.size() * count);
  for (; count > 0; --count) repeated += text;
  return repeated;
}

}  // namespace ccs::test
