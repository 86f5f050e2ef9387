#include "support/diagnostics.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/ids.h"

namespace ccs {
namespace {

struct Registered {
  std::string_view id;
  ProblemKind kind;
};

constexpr auto kRegistry = std::to_array<Registered>({
#define CCS_DIAGNOSTIC(name, id, kind) {id, ProblemKind::kind},
#include "support/diagnostics.def"
#undef CCS_DIAGNOSTIC
});

}  // namespace

std::string_view id_of(Problem problem) { return kRegistry[number_of(problem)].id; }

std::vector<std::string_view> ids_of(ProblemKind kind) {
  std::vector<std::string_view> ids;
  for (const Registered& entry : kRegistry)
    if (entry.kind == kind) ids.push_back(entry.id);
  return ids;
}

ProblemKind kind_of(Problem problem) { return kRegistry[number_of(problem)].kind; }

Severity severity_of(Problem problem) {
  return kind_of(problem) == ProblemKind::Error ? Severity::Error : Severity::Warning;
}

Diagnostic diagnose(Problem problem, std::string message, Place place) {
  note_raised(problem);
  return {severity_of(problem), std::string(id_of(problem)), std::move(message), std::move(place)};
}

Error make_error(Problem problem, std::string message, std::string file) {
  return Error({diagnose(problem, std::move(message), {std::move(file)})});
}

void throw_error(Problem problem, std::string message, std::string file) {
  throw make_error(problem, std::move(message), std::move(file));
}

bool has(const Diagnostics& diagnostics, Problem problem) {
  return std::ranges::count(diagnostics, id_of(problem), &Diagnostic::id) != 0;
}

const Diagnostic* find_error(const Diagnostics& diagnostics) {
  const auto error = std::ranges::find_if(diagnostics, is_error);
  return error != diagnostics.end() ? &*error : nullptr;
}

void append(Diagnostics& all, const Diagnostics& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace ccs
