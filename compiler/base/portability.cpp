#include "compiler/base/portability.h"

#include <fmt/core.h>

#include <array>

namespace ccs::compiler {
namespace {

struct UnportableInfo {
  enum class Dialects : std::uint8_t { Ags3, Ags4, Both };
  enum class Outcome : std::uint8_t { Refused, Fails, Differs };

  Dialects dialects;
  Outcome outcome;
  std::string_view description;
  std::string_view portable_way;
};

constexpr std::array kUnportables = {
#define CCS_UNPORTABLE(name, dialects, outcome, description, portable_way)             \
  UnportableInfo{UnportableInfo::Dialects::dialects, UnportableInfo::Outcome::outcome, \
                 description, portable_way},
#include "compiler/base/portability.def"
#undef CCS_UNPORTABLE
};

}  // namespace

Report warn_unportable(Reporter& reporter, Unportable rule, Range range, std::string_view subject) {
  using enum UnportableInfo::Dialects;
  using enum UnportableInfo::Outcome;
  const auto& [dialects, outcome, description, portable_way] =
      kUnportables[static_cast<std::size_t>(rule)];
  const Dialect dialect = reporter.options().dialect;
  const Problem problem = outcome == Differs ? Problem::WrongInAgs : Problem::NotInAgs;
  if (dialects == (dialect == Dialect::Ags3 ? Ags4 : Ags3) || !reporter.wants(problem) ||
      reporter.is_hidden_from_ags(range.begin)) {
    return Report();
  }
  return reporter
      .report(problem, range,
              fmt::runtime(outcome == Refused ? "AGS {} refuses {}" : "in AGS {}, {}"),
              static_cast<int>(dialect), fmt::format(fmt::runtime(description), subject))
      .hint(fmt::runtime(portable_way), subject);
}

}  // namespace ccs::compiler
