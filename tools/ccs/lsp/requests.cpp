#include "tools/ccs/lsp/requests.h"

#include <array>

namespace ccs::lsp {
namespace {

// A client that lists no kinds knows only those up to 18.
struct KindNumbers {
  int completion;
  int older_completion;
  int symbol;
  int older_symbol;
};

// In the order of NameKind.
constexpr auto kKindNumbers = std::to_array<KindNumbers>({
    {22, 7, 23, 5},    // Struct
    {13, 13, 10, 10},  // Enum
    {8, 8, 11, 11},    // Delegate
    {20, 12, 22, 14},  // EnumValue
    {21, 12, 14, 14},  // Constant
    {6, 6, 13, 13},    // Variable
    {6, 6, 13, 13},    // Parameter
    {5, 5, 8, 8},      // Field
    {10, 10, 7, 7},    // Attribute
    {3, 3, 12, 12},    // Function
    {2, 2, 6, 6},      // Method
    {21, 12, 14, 14},  // Macro
    {14, 14, 13, 13},  // Keyword
});

}  // namespace

std::optional<Subject> subject_of(Session& session, const Json& params) {
  return session.subject(params.at("textDocument").at("uri"));
}

std::optional<Target> target_of(Session& session, const Json& params) {
  return target_at(session, params.at("textDocument").at("uri"), params.at("position"));
}

std::optional<Target> target_at(Session& session, const std::string& uri, const Json& position) {
  const std::optional<Subject> subject = session.subject(uri);
  if (!subject) return std::nullopt;
  const Position at = session.position_in(subject->workspace.text_of(subject->path), position);
  const auto cursor = subject->workspace.cursor_at(subject->path, at);
  if (!cursor) return std::nullopt;
  const auto names = cursor->file->occurrences_at(cursor->offset);
  return Target{*subject, at, *cursor->file, cursor->offset,
                names.empty() ? nullptr : names.data()};
}

int completion_kind(const Session& session, analysis::NameKind kind) {
  const KindNumbers& numbers = kKindNumbers.at(static_cast<std::size_t>(kind));
  return session.has_all_completion_kinds ? numbers.completion : numbers.older_completion;
}

int symbol_kind(const Session& session, analysis::NameKind kind) {
  const KindNumbers& numbers = kKindNumbers.at(static_cast<std::size_t>(kind));
  return session.has_all_symbol_kinds ? numbers.symbol : numbers.older_symbol;
}

}  // namespace ccs::lsp
