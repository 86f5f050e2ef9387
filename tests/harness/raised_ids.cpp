#include "tests/harness/raised_ids.h"

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/diagnostics.h"

namespace ccs {
namespace {

// Opened at the start, so that an earlier run's record goes even if nothing is raised. Writing to
// it is safe from any thread, and calls no operator new, which some tests count.
std::FILE* const record = [] {  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
  const char* path = std::getenv("CCS_RAISED_IDS");
  return path != nullptr ? std::fopen(path, "w") : nullptr;
}();

void note(std::string_view id) {
  if (record != nullptr) std::fprintf(record, "%.*s\n", static_cast<int>(id.size()), id.data());
}

}  // namespace

void note_raised(Problem problem) { note(id_of(problem)); }

void test::note_printed_ids(std::string_view messages) {
  for (const std::string_view start : {"error[", "warning["}) {
    for (std::size_t at = messages.find(start); at != std::string_view::npos;
         at = messages.find(start, at + 1)) {
      const std::string_view rest = messages.substr(at + start.size());
      note(rest.substr(0, rest.find_first_of("]\n")));
    }
  }
}

}  // namespace ccs
