#include "tests/fuzz/targets.h"

#include <stdexcept>

#include "tests/harness/files.h"

namespace ccs::test::fuzz {

void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("it is not true that " + std::string(promise));
}

bool examine(bool succeeded, const Diagnostics& diagnostics) {
  bool has_error = false;
  for (const Diagnostic& diagnostic : diagnostics) {
    require(!diagnostic.id.empty() && to_text(diagnostic).ends_with('\n'),
            "a diagnostic has an id and a text");
    has_error = has_error || diagnostic.severity == Severity::Error;
  }
  require(succeeded || has_error, "a failure comes with an error");
  return succeeded;
}

std::vector<std::string> parts_of(std::string_view bytes) {
  std::vector<std::string> parts(1);
  for (const char c : bytes) {
    if (c == '\f') {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

EngineOptions tight_limits(EngineKind kind) {
  return {.kind = kind,
          .jit_threshold = 2,
          .translation_threshold = kind == EngineKind::Tiered ? 1U : 0U,
          .memory_limit = EngineOptions::kLeastMemoryLimit,
          .stack_size = 1 << 14,
          .loop_limit = 500,
          .time_limit = std::chrono::milliseconds(100),
          .random_seed = 1,
          .verifies_translations = true};
}

EngineKind any_engine(std::string_view bytes) {
  constexpr std::array kKinds = {EngineKind::Reference, EngineKind::Interpreter,
                                 EngineKind::Tiered};
  return kKinds.at(bytes.size() % kKinds.size());
}

Inputs test_sources() {
  constexpr std::size_t kLongest = 4000;
  Inputs sources;
  for (const std::string& path : find_files(source_path("tests/scripts"), ".asc")) {
    std::string text = read_text(path);
    if (text.size() <= kLongest) sources.push_back(std::move(text));
  }
  return sources;
}

}  // namespace ccs::test::fuzz
