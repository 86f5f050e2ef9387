#include "compiler/base/portability.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "support/ascii.h"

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

std::optional<std::string> without_word(std::string text, std::string_view word) {
  const std::size_t at = (' ' + text + ' ').find(fmt::format(" {} ", word));
  if (at == std::string::npos) return std::nullopt;
  return std::string(ascii::trim(text.erase(at, word.size() + 1)));
}

// What to write in place of the text that breaks the rule, if that takes no choice.
std::optional<std::string> portable_text(Unportable rule, std::string text,
                                         std::string_view subject, std::string_view after) {
  using enum Unportable;
  switch (rule) {
    case UnusualSpace: return " ";
    case DigitSeparator: return "";
    case TrailingComma: return text == "," ? std::optional("") : std::nullopt;
    case ZeroSpelling: return "0";
    case TinyFloat: return "0.0";
    case NegativeMacro: return ' ' + text;
    case MinusAfterUpdate:
    case StarEquals: return text + ' ';
    case SignAfterHexE: return ' ' + text + ' ';
    case CodePageCharacter:
    case ConstantOverflow:
    case ConstantTruth: return std::string(subject);
    case AutoptrStar:
      std::erase_if(text, [](char c) { return c == '*' || c == ' '; });
      return after.starts_with(' ') ? text : text + ' ';
    case OwnQualifier:
    case QualifierPair: return without_word(text, subject);
    case EnclosedInitializer:
      return text.starts_with('(') ? std::optional(text.substr(1, text.size() - 2)) : std::nullopt;
    case PrefixBeforeStep: {
      if (!text.ends_with(subject)) return std::nullopt;
      return text.insert(text.size() - subject.size(), "(") + ')';
    }
    case FloatTruth: return "((" + text + ") != 0)";
    default: return std::nullopt;
  }
}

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
  const Report report =
      reporter
          .report(problem, range,
                  fmt::runtime(outcome == Refused ? "AGS {} refuses {}" : "in AGS {}, {}"),
                  static_cast<int>(dialect), fmt::format(fmt::runtime(description), subject))
          .hint(fmt::runtime(portable_way), subject);
  if (reporter.index() == nullptr || !report) return report;
  if (auto text = portable_text(rule, std::string(reporter.source().text(range)), subject,
                                reporter.source().text().substr(range.end))) {
    reporter.offer_fix(report, range, *std::move(text));
  }
  return report;
}

}  // namespace ccs::compiler
