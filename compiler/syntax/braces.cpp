#include "compiler/syntax/braces.h"

#include <algorithm>
#include <optional>
#include <span>

#include "compiler/syntax/grammar.h"

namespace ccs::compiler {
namespace {

constexpr std::size_t kLongestHead = 200;

bool braces_balance(std::span<const Token> tokens) {
  std::ptrdiff_t open = 0;
  for (const Token& token : tokens) {
    if (token.kind == '{') ++open;
    if (token.kind == '}' && --open < 0) return false;
  }
  return open == 0;
}

// Whether the tokens start a struct, an enum, or a function with its body. None can be nested.
bool starts_definition(std::span<const Token> tokens) {
  const auto rest = tokens.first(std::min(tokens.size(), kLongestHead));
  auto at = std::ranges::find_if(rest, [](const Token& t) { return t.kind != TOKEN_QUALIFIER; });
  if (at == rest.end()) return false;
  if (at->kind == TOKEN_STRUCT || at->kind == TOKEN_ENUM || at->kind == TOKEN_END) return true;
  if (at->kind != TOKEN_TYPE_NAME) return false;
  at = std::find_if(at, rest.end(), [](const Token& t) {
    return t.kind == ';' || t.kind == '{' || t.kind == '}' || t.kind == '.';
  });
  return at != rest.end() && at->kind == '{' && at[-1].kind == ')';
}

// Whether the tokens are the head of a function that is not imported, up to its ')'.
bool is_function_head(std::span<const Token> tokens) {
  if (tokens.empty() || tokens.size() > kLongestHead || tokens.back().kind != ')') return false;
  auto at = tokens.begin();
  for (; at->kind == TOKEN_QUALIFIER; ++at) {
    if (at->identifier->key.ends_with("import")) return false;
  }
  if (at->kind != TOKEN_TYPE_NAME) return false;
  return std::find_if(at, tokens.end() - 1, [](const Token& t) {
           return t.kind == '(' || t.kind == '=' || t.kind == '.';
         })->kind == '(';
}

class BraceMender {
 public:
  BraceMender(const Source& source, Reporter& reporter) : source_(source), reporter_(reporter) {}

  std::vector<Token> mend(std::span<const Token> tokens) && {
    // The rest of a line with a bad literal is lost, and with it perhaps a brace.
    explained_ = std::ranges::count(tokens, TOKEN_INVALID, &Token::kind) > 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      if (!open_.empty() && (token.kind == TOKEN_END ||
                             (follows_statement() && starts_definition(tokens.subspan(i))))) {
        close_all(token);
      }
      if (open_.empty()) watch_for_head(tokens.subspan(i));
      if (token.kind == '}' && open_.empty()) {
        if (bare_head_end_) {
          open_body(*bare_head_end_, token);
        } else {
          drop_spare(token);
        }
        continue;
      }
      if (token.kind == '{') open_.push_back(token.range);
      if (token.kind == '}') close(token.range);
      mended_.push_back(token);
    }
    std::erase_if(mended_, [](const Token& token) { return token.kind == kRemoved; });
    return std::move(mended_);
  }

 private:
  static constexpr int kRemoved = -1;

  bool follows_statement() const {
    const int kind = mended_.back().kind;
    return kind == ';' || kind == '{' || kind == '}';
  }

  std::size_t indentation(Range brace) const {
    constexpr std::size_t kDeepest = 200;
    const std::string_view line = source_.text(source_.line_at(brace.begin).range);
    return line.substr(0, kDeepest).find_first_not_of(" \t");
  }

  void close(Range brace) {
    if (!suspect_ && indentation(brace) < indentation(open_.back())) suspect_ = open_.back();
    open_.pop_back();
    if (open_.empty()) {
      suspect_.reset();
      last_end_ = mended_.size();
    }
  }

  void close_all(const Token& next) {
    if (!explained_) {
      reporter_
          .report(Problem::UnbalancedBrace, suspect_.value_or(open_.back()),
                  "this '{{' is never closed")
          .note({&source_, next.range}, "expected a '}}' before {}",
                next.kind == TOKEN_END ? "the end of the file" : "this definition");
    }
    if (NameIndex* index = reporter_.index(); index != nullptr && next.kind == TOKEN_END) {
      index->open_end = next.range.end;
    }
    // What follows from the missing brace is not worth a report of its own.
    mended_.push_back({TOKEN_INVALID, next.range, {}});
    mended_.insert(mended_.end(), open_.size(), Token{'}', next.range, {}});
    open_.clear();
    suspect_.reset();
    last_end_.reset();
  }

  // Notes a function's head that neither a body nor a ';' follows.
  void watch_for_head(std::span<const Token> rest) {
    const int next = rest.front().kind;
    if (mended_.empty() || follows_statement()) {
      statement_start_ = mended_.size();
      if (starts_definition(rest)) bare_head_end_.reset();
    } else if (!bare_head_end_ && next != '{' && next != ';' && next != ',' && next != ')' &&
               is_function_head(std::span(mended_).subspan(statement_start_))) {
      bare_head_end_ = mended_.size();
    }
  }

  void open_body(std::size_t position, const Token& closing) {
    const std::uint32_t end = mended_[position - 1].range.end;
    if (!explained_) {
      reporter_.report(Problem::UnbalancedBrace, Range{end, end}, "expected '{{' here")
          .note({&source_, closing.range}, "the function ends here");
    }
    mended_.insert(mended_.begin() + static_cast<std::ptrdiff_t>(position), {'{', {end, end}, {}});
    last_end_ = mended_.size();
    mended_.push_back(closing);
    bare_head_end_.reset();
  }

  // The statements before it are put back into the function that they fell out of.
  void drop_spare(const Token& brace) {
    const Report report = explained_ ? Report()
                                     : reporter_.report(Problem::UnbalancedBrace, brace.range,
                                                        "this '}}' has no '{{'");
    if (!last_end_ || *last_end_ + 1 == mended_.size() || mended_[*last_end_ + 1].kind == ';')
      return;
    report.note({&source_, mended_[*last_end_].range}, "the function ended here");
    mended_[*last_end_].kind = kRemoved;
    last_end_ = mended_.size();
    mended_.push_back(brace);
  }

  const Source& source_;
  Reporter& reporter_;
  bool explained_ = false;
  std::vector<Token> mended_;
  std::vector<Range> open_;
  std::optional<Range> suspect_;              // The first '{' whose '}' is indented less than it.
  std::optional<std::size_t> last_end_;       // The last '}' that closed an outermost '{'.
  std::size_t statement_start_ = 0;           // Of the last one outside all braces.
  std::optional<std::size_t> bare_head_end_;  // Where a function's '{' may be missing.
};

}  // namespace

void balance_braces(std::vector<Token>& tokens, const Source& source, Reporter& reporter) {
  if (braces_balance(tokens)) return;
  tokens = BraceMender(source, reporter).mend(tokens);
  reporter.silence_warnings();
}

}  // namespace ccs::compiler
