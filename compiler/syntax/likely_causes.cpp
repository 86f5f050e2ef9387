#include "compiler/syntax/likely_causes.h"

#include <algorithm>

#include "compiler/syntax/grammar.h"
#include "support/nearest_name.h"

namespace ccs::compiler {
namespace {

// How many tokens are searched on either side of an error, so that time stays linear.
constexpr std::uint32_t kReach = 200;

bool is_any(const Token& token, std::initializer_list<int> kinds) {
  return std::ranges::count(kinds, token.kind) > 0;
}

bool is_boundary(const Token& token) { return is_any(token, {';', '{', '}', TOKEN_END}); }

std::string describe_expanded(const Token& token) {
  switch (token.kind) {
    case TOKEN_NUMBER: return "a number";
    case TOKEN_TEXT: return "text";
    case TOKEN_SCOPE: return "'::'";
    case TOKEN_ELLIPSIS: return "'...'";
    case TOKEN_UPDATE: return fmt::format("'{}='", spelling(token.op));
    case TOKEN_INFIX:
    case TOKEN_PREFIX:
    case TOKEN_STEP: return fmt::format("'{}'", spelling(token.op));
    default:
      return token.kind < TOKEN_NAME ? fmt::format("'{:c}'", token.kind)
                                     : fmt::format("'{:.40}'", token.identifier->key);
  }
}

}  // namespace

// A token from a macro has the range of the macro's name.
const Identifier* LikelyCauses::macro_of(const Token& token) const {
  const Identifier* name = names_.find(source_.text(token.range));
  if (name == nullptr || name->macro == nullptr) return nullptr;
  const Location defined = name->macro->location;
  return defined.source != &source_ || defined.range.begin < token.range.begin ? name : nullptr;
}

std::uint32_t LikelyCauses::statement_start(std::uint32_t position) const {
  std::uint32_t start = position;
  while (start > 0 && position - start < kReach && !is_boundary(tokens_[start - 1])) --start;
  return start;
}

std::string LikelyCauses::describe_token(std::uint32_t position) const {
  // What a console adds has no text: a mark before each statement, and the last ';'.
  const Token& token = tokens_[tokens_[position].kind == TOKEN_STATEMENT ? position + 1 : position];
  return macro_of(token) != nullptr || token.kind == ';'
             ? describe_expanded(token)
             : fmt::format("'{:.40}'", source_.text(token.range));
}

bool LikelyCauses::blame_macro(const Report& report, std::uint32_t position) const {
  const Identifier* name = macro_of(tokens_[position]);
  if (name == nullptr && position > 0 && tokens_[position - 1].kind == ';') {
    name = macro_of(tokens_[position - 1]);
  }
  if (name == nullptr || name->macro->location.source == nullptr) return false;
  const auto& [text, defined] = *name->macro;
  report.note(defined, "this comes from the macro '{}', which stands for '{:.60}'", name->key,
              text);
  if (text.starts_with('=')) {
    report.hint("a #define takes no '='");
  } else if (text.ends_with(';')) {
    report.hint("a #define does not end with ';'");
  } else if (defined.source->text().substr(defined.range.end).starts_with('(')) {
    report.hint("macros take no parameters; write a function");
  }
  return true;
}

bool LikelyCauses::blame_keyword(const Report& report, std::uint32_t position, Reporter& reporter) {
  std::uint32_t start = statement_start(position);
  while (start < position && is_any(tokens_[start], {TOKEN_ELSE, TOKEN_QUALIFIER})) ++start;
  const Token& first = tokens_[start];
  if (start == position || first.kind != TOKEN_NAME || first.identifier->global != nullptr ||
      !is_any(tokens_[start + 1], {'(', '{', ':', TOKEN_NAME, TOKEN_TYPE_NAME, TOKEN_QUALIFIER,
                                   TOKEN_NUMBER, TOKEN_TEXT, TOKEN_PREFIX, TOKEN_IF, TOKEN_NEW,
                                   TOKEN_NULL, TOKEN_THIS, TOKEN_RETURN, TOKEN_STRUCT})) {
    return false;
  }
  if (keywords_.empty()) {
    keywords_.emplace_back("else if");
    names_.for_each([&](const Identifier& name) {
      if (name.token != 0 && name.token != TOKEN_TYPE_NAME) keywords_.push_back(name.key);
    });
  }
  NearestName nearest(first.identifier->key);
  for (const std::string_view keyword : keywords_) nearest.consider(keyword);
  if (nearest.best().empty()) return false;
  report.note({&source_, first.range}, "did you mean '{}'?", nearest.best());
  reporter.offer_fix(report, first.range, nearest.best());
  return true;
}

bool LikelyCauses::is_statement(std::uint32_t position) const {
  const std::uint32_t start = statement_start(position);
  const Token& found = tokens_[position];
  if (position == start) {
    return is_any(found, {TOKEN_IF, TOKEN_WHILE, TOKEN_FOR, TOKEN_DO, TOKEN_SWITCH, TOKEN_RETURN});
  }
  if (position != start + 1) return false;
  if (tokens_[start].kind == TOKEN_TYPE_NAME) return found.kind == '.';
  // With a body after it, it is a function that lacks its type.
  const auto rest =
      tokens_.subspan(position, std::min<std::size_t>(kReach, tokens_.size() - position));
  const auto end = std::ranges::find_if(rest, is_boundary);
  return tokens_[start].kind == TOKEN_NAME && end != rest.end() && end->kind == ';' &&
         is_any(found, {'(', '=', '.', TOKEN_UPDATE, TOKEN_STEP});
}

}  // namespace ccs::compiler
