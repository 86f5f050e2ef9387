#include "compiler/check/repeated_cases.h"

#include <map>
#include <utility>

namespace ccs::compiler {

void check_repeated_cases(Context& context, const checked::Switch& selection) {
  struct Earlier {
    Range range;
    std::size_t group;  // Labels with no statement between them have the same.
  };
  std::map<std::pair<std::int32_t, std::string_view>, Earlier> seen;
  std::size_t next_group = 0;
  for (const checked::Case& entry : selection.cases) {
    const std::size_t group = entry.body.statements.empty() ? next_group : next_group++;
    if (entry.value == nullptr || entry.value->is_error()) continue;
    const auto* literal = entry.value->as<checked::Literal>();
    const auto* text = entry.value->as<checked::Text>();
    if (literal == nullptr && text == nullptr) continue;

    const Range range = entry.value->range;
    const auto [found, is_new] = seen.try_emplace(
        text != nullptr ? std::pair(1, text->bytes) : std::pair(literal->bits, std::string_view()),
        Earlier{range, group});
    const Earlier& earlier = found->second;
    // Two names of one value, such as eKeyTab and eKeyCtrlI, may lead to the same code.
    if (is_new || (earlier.group == group &&
                   context.unit.source.text(earlier.range) != context.unit.source.text(range))) {
      continue;
    }
    context
        .report(Problem::RepeatedCase, range,
                "this case is never chosen, as an earlier one has the same value")
        .note(context.at(earlier.range), "the earlier case is here")
        .hint("give it another value, or remove it");
  }
}

}  // namespace ccs::compiler
