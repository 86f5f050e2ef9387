// The requests that say how a document should look.
#include <array>

#include "compiler/analysis/calls.h"
#include "compiler/analysis/outline.h"
#include "tools/ccs/lsp/requests.h"

namespace ccs::lsp {
namespace {

using analysis::NameKind;

constexpr auto kTokenTypes =
    std::to_array<const char*>({"struct", "enum", "type", "enumMember", "variable", "parameter",
                                "property", "function", "method", "macro", "comment"});
// Those for each NameKind, and the one that every editor shows dimmed.
constexpr auto kTokenTypeOfKind = std::to_array<int>({0, 1, 2, 3, 4, 4, 5, 6, 6, 7, 8, 9, 2});
constexpr int kInactiveTokenType = 10;

constexpr auto kTokenModifiers = std::to_array<const char*>(
    {"declaration", "readonly", "static", "deprecated", "defaultLibrary"});

unsigned modifiers_of(const CheckedFile& file, const analysis::Occurrence& name) {
  const NameKind kind = analysis::kind_of(name);
  const auto has = [&](compiler::Qualifier qualifier) {
    return name.symbol != nullptr && !name.is_parameter() && name.symbol->has(qualifier);
  };
  const std::array<bool, kTokenModifiers.size()> holds = {
      name.declares(), kind == NameKind::Constant || has(compiler::Qualifier::Readonly),
      kind != NameKind::Constant && has(compiler::Qualifier::Static),
      !analysis::deprecation_of(file, name).empty(), analysis::location_of(name).is_api()};
  unsigned bits = 0;
  for (std::size_t i = 0; i < holds.size(); ++i) bits |= holds[i] ? 1U << i : 0;
  return bits;
}

}  // namespace

Json semantic_token_legend() {
  return {{"tokenTypes", kTokenTypes}, {"tokenModifiers", kTokenModifiers}};
}

Json answer_semantic_tokens(Session& session, const Json& params) {
  const std::optional<Subject> subject = subject_of(session, params);
  const CheckedFile* file = subject ? subject->workspace.checked_file(subject->path) : nullptr;
  if (file == nullptr) return nullptr;
  const Text& text = subject->workspace.text_of(subject->path);
  std::vector<std::uint32_t> data;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  for (const auto& [span, name] : analysis::highlights(*file, subject->path)) {
    const std::uint32_t start = text.column_in(session.units(), span.begin);
    const int type = name != nullptr
                         ? kTokenTypeOfKind.at(static_cast<std::size_t>(analysis::kind_of(*name)))
                         : kInactiveTokenType;
    data.insert(
        data.end(),
        {span.begin.line - line, span.begin.line == line ? start - column : start,
         text.column_in(session.units(), span.end) - start, static_cast<std::uint32_t>(type),
         name != nullptr ? modifiers_of(*file, *name) : 0});
    line = span.begin.line;
    column = start;
  }
  Json tokens;
  tokens["data"] = data;
  return tokens;
}

Json answer_inlay_hints(Session& session, const Json& params) {
  constexpr int kParameterHint = 2;
  const std::optional<Subject> subject = subject_of(session, params);
  const CheckedFile* file = subject ? subject->workspace.checked_file(subject->path) : nullptr;
  if (file == nullptr) return nullptr;
  const Text& text = subject->workspace.text_of(subject->path);
  const Position first = session.position_in(text, params.at("range").at("start"));
  const Position last = session.position_in(text, params.at("range").at("end"));
  Json hints = Json::array();
  for (const auto& [argument, name] : analysis::parameter_hints(*file, subject->path)) {
    if (argument.begin < first || argument.begin > last) continue;
    hints.push_back({{"position", session.range_of(subject->workspace, argument)["start"]},
                     {"label", std::string(name) + ':'},
                     {"kind", kParameterHint},
                     {"paddingRight", true}});
  }
  return hints;
}

Json answer_folding(Session& session, const Json& params) {
  const std::optional<Subject> subject = subject_of(session, params);
  if (!subject || subject->workspace.checked_file(subject->path) == nullptr) return nullptr;
  Json ranges = Json::array();
  for (const auto& [kind, first, last] :
       analysis::folds(subject->workspace.text_of(subject->path).whole())) {
    Json range = {{"startLine", first}, {"endLine", last}};
    if (kind != analysis::Fold::Kind::Block)
      range["kind"] = kind == analysis::Fold::Kind::Comment ? "comment" : "region";
    ranges.push_back(std::move(range));
  }
  return ranges;
}

}  // namespace ccs::lsp
