#include "compiler/syntax/console_input.h"

#include <algorithm>

#include "compiler/syntax/grammar.h"

namespace ccs::compiler {
namespace {

using Completeness = ConsoleCompiler::Completeness;

bool is_any(int kind, std::initializer_list<int> kinds) {
  return std::ranges::count(kinds, kind) > 0;
}

bool is_definition(std::span<const Token> tokens) {
  switch (tokens[0].kind) {
    case TOKEN_TYPE_NAME: return tokens[1].kind != '.';
    case TOKEN_NAME: return tokens[1].kind == TOKEN_NAME;  // It is meant as a type.
    default:
      return is_any(tokens[0].kind,
                    {TOKEN_QUALIFIER, TOKEN_STRUCT, TOKEN_ENUM, TOKEN_DELEGATE, TOKEN_EXPORT});
  }
}

// The first definition or statement of some tokens, which hold more than the end of the file.
class Item {
 public:
  explicit Item(std::span<const Token> tokens) : is_statement_(!is_definition(tokens)) {
    while (!is_closed_ && tokens[size_].kind != TOKEN_END) {
      pass(tokens[size_], tokens[size_ + 1].kind);
      last_ = tokens[size_++].kind;
    }
  }

  std::size_t size() const { return size_; }
  bool is_statement() const { return is_statement_; }
  bool lacks_semicolon() const { return !is_closed_ && completeness() != Completeness::Incomplete; }

  Completeness completeness() const {
    if (!is_closed_ && needs_more()) return Completeness::Incomplete;
    return open_ifs_ > 0 ? Completeness::MayGetElse : Completeness::Complete;
  }

 private:
  void pass(const Token& token, int next) {
    const int kind = token.kind;
    if (kind == '{') {
      if (braces_++ == 0) open_block();
    } else if (kind == '}') {
      braces_ = std::max(braces_ - 1, 0);
      if (braces_ == 0 && (is_statement_ || has_function_body_)) close(next);
    } else if (braces_ > 0) {
      return;
    } else if (kind == '(' || kind == '[') {
      if (brackets_++ == 0)
        head_ = is_any(last_, {TOKEN_IF, TOKEN_FOR, TOKEN_SWITCH, TOKEN_WHILE}) ? last_ : 0;
    } else if (kind == ')' || kind == ']') {
      brackets_ = std::max(brackets_ - 1, 0);
    } else if (kind == ';') {
      if (brackets_ == 0 || head_ != TOKEN_FOR) close(next);
    } else if (brackets_ == 0) {
      pass_word(token);
    }
    has_bad_token_ |= kind == TOKEN_INVALID;
  }

  void pass_word(const Token& token) {
    switch (token.kind) {
      case TOKEN_IF: ++open_ifs_; break;
      case TOKEN_ELSE: --open_ifs_; break;
      case TOKEN_DO: ++open_dos_; break;
      case TOKEN_WHILE:
        ends_do_ = open_dos_ > 0 && (last_ == ';' || last_ == '}');
        if (ends_do_) --open_dos_;
        break;
      case TOKEN_STRUCT:
      case TOKEN_ENUM: awaits_members_ = true; break;
      case TOKEN_QUALIFIER: takes_no_body_ |= token.identifier->key.ends_with("import"); break;
      case TOKEN_DELEGATE:
      case '=': takes_no_body_ = true; break;
      default: break;
    }
  }

  void open_block() {
    has_function_body_ = last_ == ')';
    awaits_members_ = false;
    brackets_ = 0;
  }

  void close(int next) {
    brackets_ = 0;
    is_closed_ = next != TOKEN_ELSE && (open_dos_ == 0 || !is_any(next, {TOKEN_WHILE, TOKEN_END}));
  }

  bool needs_more() const {
    if (braces_ > 0) return true;
    if (has_bad_token_) return false;
    if (brackets_ > 0 || open_dos_ > 0 || awaits_members_) return true;
    if (last_ == ')') {
      return is_statement_ ? head_ != 0 && !(head_ == TOKEN_WHILE && ends_do_) : !takes_no_body_;
    }
    return is_any(last_, {TOKEN_INFIX, TOKEN_PREFIX, TOKEN_UPDATE, TOKEN_QUALIFIER, TOKEN_SCOPE,
                          TOKEN_ELSE, TOKEN_NEW, TOKEN_AS, '+', '-', '*', '=', ',', '.', '?', ':'});
  }

  bool is_statement_;
  std::size_t size_ = 0;
  int last_ = TOKEN_END;
  bool is_closed_ = false;

  int braces_ = 0;
  // The rest is about what stands outside all braces.
  int brackets_ = 0;
  int head_ = 0;  // The keyword before the last outermost '(', if any.
  int open_ifs_ = 0;
  int open_dos_ = 0;
  bool ends_do_ = false;  // The last `while` belongs to a `do`.
  bool awaits_members_ = false;
  bool takes_no_body_ = false;
  bool has_function_body_ = false;
  bool has_bad_token_ = false;
};

}  // namespace

Completeness judge_input(std::span<const Token> tokens) {
  Completeness last = Completeness::Complete;
  while (tokens.front().kind != TOKEN_END) {
    const Item item(tokens);
    last = item.completeness();
    tokens = tokens.subspan(item.size());
  }
  return last;
}

std::vector<Token> mark_statements(std::span<const Token> tokens) {
  std::vector<Token> marked;
  const auto add_at = [&](int kind, std::uint32_t offset) {
    marked.push_back({kind, {offset, offset}, {}});
  };
  while (tokens.front().kind != TOKEN_END) {
    const Item item(tokens);
    const std::span<const Token> own = tokens.first(item.size());
    tokens = tokens.subspan(item.size());
    if (own.front().kind == ';') continue;

    if (item.is_statement() && own.front().kind != '}')
      add_at(TOKEN_STATEMENT, own.front().range.begin);
    marked.insert(marked.end(), own.begin(), own.end());
    if (item.lacks_semicolon()) add_at(';', own.back().range.end);
  }
  marked.push_back(tokens.front());
  return marked;
}

}  // namespace ccs::compiler
