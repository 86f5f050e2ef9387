// Finds statements, brackets and the roles of operators, without knowing any name. What is open
// lies on a stack whose frames never change, so each branch of an #ifdef can start from the same
// one.
#include <fmt/core.h>

#include <optional>

#include "compiler/base/limits.h"
#include "compiler/format/items.h"
#include "support/utf8.h"

namespace ccs::format {
namespace {

enum class Construct : std::uint8_t {
  // These hold statements or declarations, and end with a brace.
  File,
  Block,
  Switch,
  Struct,
  // These hold one statement.
  If,
  Else,
  Loop,
  Do,
  SwitchHead,
  // These lie within a statement.
  Condition,
  Parameters,
  Brackets,
  List,
  Question,
};

struct Frame {
  Construct construct = Construct::File;
  ItemIndex item = 0;   // What opened it.
  ItemIndex start = 0;  // That of the statement around it.
  ItemIndex label = 0;  // The last of a switch.
  Scope scope = Scope::File;
  std::uint32_t depth = 0;
  std::size_t parent = 0;

  bool is_control() const { return construct >= Construct::If && !is_in_statement(); }
  bool is_in_statement() const { return construct >= Construct::Condition; }
};

struct ParserState {
  std::size_t top = 0;
  ItemIndex start = 0;  // Of the current statement, or 0 between two.
  ItemIndex previous = 0;
  ItemIndex before_previous = 0;
  ItemIndex type_keyword = 0;  // The statement's `struct` or `enum`.
  bool has_value = false;      // The statement has had an `=`.
  bool has_ended = false;      // An `if` or a loop may be over, unless an `else` follows.
};

struct Conditional {
  ItemIndex directive;
  ParserState before;
  std::optional<ParserState> after_first{};
};

class Parser {
 public:
  Parser(const SourceFile& file, Items& items) : file_(file), items_(items) {}

  void run() {
    for (at_ = 1; at_ + 1 < items_.size(); ++at_) {
      item().scope = top().scope;
      if (item().kind == TokenKind::Directive) follow_directive();
      if (!item().is_code()) continue;
      follow_code();
      state_.before_previous = state_.previous;
      state_.previous = at_;
    }
    if (!conditionals_.empty()) {
      refuse(Problem::UnbalancedConditional, "this has no #endif", conditionals_.back().directive);
    }
    drop_unbracketed();
    if (top().construct != Construct::File) refuse_bracket("is never closed", top().item);
  }

 private:
  Item& item() { return items_[at_]; }
  const Item& previous() const { return items_[state_.previous]; }
  const Item& next() const {
    ItemIndex index = at_ + 1;
    while (items_[index].is_comment()) ++index;
    return items_[index];
  }

  [[noreturn]] void refuse(Problem problem, std::string message, ItemIndex where) const {
    Diagnostic error = diagnose_at(problem, std::move(message), file_, items_[where].text);
    if (at_ + 1 == items_.size() && items_[at_].text.starts_with('\0')) {
      error.notes.push_back({fmt::format("a NUL in line {} ends the file", items_[at_].line)});
    }
    throw Error({std::move(error)});
  }
  [[noreturn]] void refuse_bracket(std::string_view fault, ItemIndex where) const {
    const Item& bracket = items_[where];
    refuse(bracket.is({"{", "}"}) ? Problem::UnbalancedBrace : Problem::SyntaxError,
           fmt::format("this '{}' {}", bracket.text, fault), where);
  }

  Frame top() const { return frames_[state_.top]; }
  void pop() { state_.top = top().parent; }
  void set_top(const Frame& frame) {
    state_.top = frames_.size();
    frames_.push_back(frame);
  }
  void push(Construct construct, std::optional<Scope> scope = {}) {
    if (top().depth == compiler::kMaxNesting) {
      refuse(Problem::NestingTooDeep,
             fmt::format("the code nests more than {} deep here", compiler::kMaxNesting), at_);
    }
    set_top({construct, at_, state_.start, 0, scope.value_or(top().scope), top().depth + 1,
             state_.top});
  }
  void drop_unbracketed() {
    while (top().is_control() || top().construct == Construct::Question) pop();
  }

  void follow_directive() {
    const Directive directive(item());
    if (directive.opens() || directive.name == "if") return conditionals_.push_back({at_, state_});
    if (directive.name != "else" && directive.name != "endif") return;
    if (conditionals_.empty()) {
      refuse(Problem::UnbalancedConditional,
             fmt::format("this #{} has no #ifdef or #ifver", directive.name), at_);
    }
    Conditional& open = conditionals_.back();
    item().anchor = open.directive;
    const Directive test(items_[open.directive]);
    // Before AGS had #else, it was written as #endif and the opposite test.
    const bool is_reopened =
        directive.name == "endif" && !open.after_first && opposes(test, next());
    if (directive.name == "else" || is_reopened) {
      open.after_first = state_;
      state_ = open.before;
      if (is_reopened) at_ = static_cast<ItemIndex>(&next() - items_.data());
      return;
    }
    // Always going on from the same branch pairs the braces of several conditionals.
    if (open.after_first && !test.is_negative()) state_ = *open.after_first;
    conditionals_.pop_back();
  }

  static bool opposes(const Directive& test, const Item& other) {
    if (other.kind != TokenKind::Directive) return false;
    const Directive second(other);
    return second.opens() && second.is_negative() != test.is_negative() && second.rest == test.rest;
  }

  void follow_code() {
    // A macro may be a whole statement, with its semicolon.
    const bool is_statement_word =
        item().is({"if", "else", "for", "while", "do", "switch", "case", "return"});
    if (is_statement_word && state_.start != 0 && !top().is_in_statement()) end_statement();

    if (item().is({")", "]", "}"})) return close();
    if (state_.start == 0) {
      start_statement();
    } else {
      continue_statement();
    }
    if (item().kind == TokenKind::Punctuation) return follow_punctuation();
    const bool is_keyword = is_statement_word || item().is({"as", "new"});
    if (item().role == Role::Other) item().role = is_keyword ? Role::Keyword : Role::Operand;
    if (item().is({"struct", "enum"})) state_.type_keyword = at_;
  }

  void place(ItemIndex anchor, bool is_deeper) {
    item().anchor = anchor;
    item().steps = is_deeper ? 1 : 0;
    item().continues = false;
  }

  void end_statement(bool has_ended = true) {
    state_.start = 0;
    state_.type_keyword = 0;
    state_.has_value = false;
    state_.has_ended = has_ended;
  }

  // Closes what the last statement was the body of. True if this `else` or `while` goes on with it.
  bool resume_control() {
    while (state_.has_ended && top().is_control()) {
      const Frame frame = top();
      pop();
      const bool ends_do = frame.construct == Construct::Do && item().text == "while";
      if (ends_do) item().role = Role::DoWhile;
      if (ends_do || (frame.construct == Construct::If && item().text == "else")) {
        place(frame.item, false);
        return true;
      }
    }
    return false;
  }

  void start_statement() {
    if (!resume_control()) place_statement();
    state_.start = at_;
    state_.has_ended = false;
    if (item().text == "if") push(Construct::If);
    if (item().text == "switch") push(Construct::SwitchHead);
    if (item().is({"for", "while"}) && item().role != Role::DoWhile) push(Construct::Loop);
    if (item().is({"do", "else"})) {
      push(item().text == "do" ? Construct::Do : Construct::Else);
      end_statement(false);
    }
  }

  void place_statement() {
    const Frame frame = top();
    const auto is_deeper_than = [&](ItemIndex other) {
      return item().breaks > 0 && item().old_column > items_[other].old_indent;
    };
    if (frame.construct == Construct::Switch && item().is({"case", "default"})) {
      return place_label(frame);
    }
    if (frame.construct == Construct::Else && item().text == "if" && !is_deeper_than(frame.item)) {
      pop();
      return place(frame.item, false);
    }
    if (frame.label != 0) {
      const bool is_body = item().text == "{" && previous().role == Role::LabelColon;
      return place(frame.label, !is_body || is_deeper_than(frame.label));
    }
    const bool is_body = item().text == "{" && frame.is_control();
    place(frame.item, frame.construct != Construct::File && !is_body);
  }

  // Both styles are usual, so the author's first label decides.
  void place_label(Frame frame) {
    const int column = item().old_column;
    const bool is_level = column > 0 && column == items_[frame.item].old_indent;
    place(frame.item, frame.label != 0 ? items_[frame.label].steps > 0 : !is_level);
    frame.label = at_;
    set_top(frame);
  }

  void continue_statement() {
    const Frame frame = top();
    const bool is_entry = frame.construct == Construct::List && previous().is({"{", ","});
    if (is_entry && opens_lines(frame.item)) {
      state_.start = at_;
      return place(frame.item, true);
    }
    item().continues = true;
    item().anchor = state_.start;
    item().opener = frame.is_in_statement() ? frame.item : 0;
  }

  // Whether no code follows the bracket on its line.
  bool opens_lines(ItemIndex bracket) const {
    const Item& after = items_[bracket + 1];
    return after.breaks > 0 || after.kind == TokenKind::LineComment;
  }

  void follow_punctuation() {
    const bool follows_operand = state_.start != at_ && (previous().role == Role::Operand ||
                                                         previous().role == Role::Postfix);
    if (item().text == "{") return open_brace();
    if (item().is({"(", "["})) return open_bracket();
    if (item().text == ":") return follow_colon();
    if (item().text == ";") return follow_semicolon();
    if (item().is({",", ".", "::", "..."})) return;
    if (item().text == "?") push(Construct::Question);
    if (item().text == "=" && !top().is_in_statement()) state_.has_value = true;
    item().role = operator_role(follows_operand);
  }

  Role operator_role(bool follows_operand) {
    if (item().is({"++", "--"})) return follows_operand ? Role::Postfix : Role::Prefix;
    if (item().is({"!", "~"}) || (item().is({"+", "-"}) && !follows_operand)) return Role::Prefix;
    if (item().text == "*" && (!follows_operand || follows_type())) return Role::Pointer;
    if (top().construct != Construct::Parameters) return Role::Infix;
    if (item().text == "*=") return Role::Pointer;
    return item().text == "=" ? Role::DefaultValue : Role::Infix;
  }

  bool follows_type() const {
    if (previous().kind != TokenKind::Word) return false;
    const Item& before = items_[state_.before_previous];
    if (before.kind == TokenKind::Word && before.role == Role::Operand) return true;
    if (next().is({")", ",", "[", "=", ";"}) || before.text == "as") return true;
    const Frame frame = top();
    if (frame.construct == Construct::Parameters) return before.is({"(", ","});
    if (frame.construct == Construct::Condition) {
      return state_.before_previous == frame.item && items_[frame.start].text == "for";
    }
    return !frame.is_in_statement() && state_.previous == state_.start;
  }

  void follow_colon() {
    if (top().construct == Construct::Question) {
      item().role = Role::Infix;
      return pop();
    }
    item().role = Role::LabelColon;
    if (!top().is_in_statement()) end_statement(false);
  }

  void follow_semicolon() {
    while (top().construct == Construct::Question) pop();
    if (!top().is_in_statement()) return end_statement();
    if (top().construct != Construct::Condition) refuse_bracket("is never closed", top().item);
  }

  void open_bracket() {
    const Frame frame = top();
    if (item().text == "(" && frame.is_control() && frame.item == state_.previous &&
        state_.start != at_) {
      return push(Construct::Condition);
    }
    const bool declares = item().text == "(" && frame.scope != Scope::Code &&
                          !frame.is_in_statement() && !state_.has_value;
    push(declares ? Construct::Parameters : Construct::Brackets);
  }

  void open_brace() {
    const Frame frame = top();
    const std::string_view keyword = items_[state_.type_keyword].text;
    if (frame.is_in_statement() && frame.construct != Construct::List) {
      if (frame.construct != Construct::Question) refuse_bracket("is never closed", frame.item);
    } else if (!frame.is_in_statement() && state_.start != at_) {
      place(state_.start, false);
    }
    if (frame.is_in_statement() || previous().text == "=" || keyword == "enum") {
      item().role = Role::ListBrace;
      return push(Construct::List, keyword == "enum" ? Scope::Enum : Scope::Code);
    }
    if (keyword == "struct") {
      item().role = Role::TypeBrace;
      push(Construct::Struct, Scope::Struct);
    } else {
      const bool has_head = state_.start != at_ || frame.is_control();
      item().role = has_head ? Role::BodyBrace : Role::BlockBrace;
      push(frame.construct == Construct::SwitchHead ? Construct::Switch : Construct::Block,
           Scope::Code);
    }
    end_statement(false);
  }

  void close() {
    drop_unbracketed();
    const Frame frame = top();
    if (frame.construct == Construct::File) refuse_bracket("closes nothing", at_);
    Item& opener = items_[frame.item];
    const std::string_view partner = item().text == ")" ? "(" : item().text == "]" ? "[" : "{";
    if (opener.text != partner) {
      if (opener.text == "{") refuse_bracket("closes nothing", at_);
      refuse_bracket("is never closed", frame.item);
    }
    pop();
    state_.start = frame.start;
    if (opener.text == "{") return close_brace(frame, opener);
    item().continues = true;
    item().anchor = frame.start;
    item().opener = frame.item;
    if (frame.construct == Construct::Condition) return end_statement(false);
    item().role = Role::Operand;
  }

  void close_brace(const Frame& frame, Item& opener) {
    place(frame.item, false);
    item().role = opener.role;
    item().spans_lines = item().line != opener.line;
    opener.spans_lines = opener.spans_lines || item().spans_lines;
    state_.type_keyword = 0;
    // Variables can follow a struct, so only its semicolon ends it.
    if (!frame.is_in_statement() && frame.construct != Construct::Struct) end_statement();
  }

  const SourceFile& file_;
  Items& items_;
  ItemIndex at_ = 0;
  std::vector<Frame> frames_{1};
  ParserState state_;
  std::vector<Conditional> conditionals_;
};

}  // namespace

int column_after(int column, std::string_view text, int tab_width) {
  for (const char c : text) {
    if (c == '\n' || c == '\r') {
      column = 0;
    } else if (c == '\t') {
      column += tab_width - column % tab_width;
    } else if (utf8::starts_character(c)) {
      ++column;
    }
  }
  return column;
}

Items parse(const SourceFile& file, int tab_width) {
  const std::vector<Token> tokens = lex(file);
  Items items(1);
  items.reserve(tokens.size() + 1);
  int column = 0;
  int indent = 0;
  for (const Token& token : tokens) {
    const bool starts_line = token.breaks > 0 || items.size() == 1;
    const int start = column_after(column, token.space, tab_width);
    if (starts_line) indent = start;
    Item& item = items.emplace_back(Item{token});
    item.old_column = start;
    item.old_gap = starts_line ? start : start - column;
    item.old_indent = indent;
    item.starts_line = starts_line;
    column = column_after(start, token.text, tab_width);
  }
  Parser(file, items).run();
  return items;
}

}  // namespace ccs::format
