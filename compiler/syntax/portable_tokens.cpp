#include "compiler/syntax/portable_tokens.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/base/portability.h"
#include "compiler/syntax/grammar.h"

namespace ccs::compiler {
namespace {

// AGS 3 copies `a[i].b.f(x)` into a buffer, of which '.' and '[' cannot start in the last places.
constexpr std::size_t kMostPathTokens = 99;
constexpr std::size_t kLastPlaceOfSelector = 94;
constexpr std::size_t kMostPathParts = 10;

class TokenChecker {
 public:
  TokenChecker(std::span<const Token> tokens, const Source& source, Reporter& reporter)
      : tokens_(tokens), source_(source), reporter_(reporter) {}

  void run() {
    for (at_ = 0; at_ + 1 < tokens_.size(); ++at_) {
      check_spelling();
      check_words();
      check_operator();
      check_conditional();
      follow_brackets();
    }
  }

 private:
  // The tokens within one pair of brackets, but for those in further brackets.
  struct Level {
    bool groups = false;  // Parentheses around an operand.
    bool ends_operand = true;
    bool in_parentheses = false;
    bool in_index = false;
    int open_conditionals = 0;
    bool has_minus = false;  // Since the last operator that binds no tighter than a minus.
  };

  const Token& token(std::ptrdiff_t offset = 0) const {
    const std::size_t position = at_ + static_cast<std::size_t>(offset);
    return position < tokens_.size() ? tokens_[position] : tokens_.back();
  }
  // It is asked some twenty times for each token, and GCC would build each list in memory.
  [[gnu::always_inline]] bool is(std::ptrdiff_t offset, std::initializer_list<int> kinds) const {
    const int own = token(offset).kind;
    bool is_among = false;
#pragma GCC unroll 8
    for (const int kind : kinds) is_among = is_among || kind == own;
    return is_among;
  }
  bool touches_next(std::ptrdiff_t offset = 0) const {
    return token(offset).range.end == token(offset + 1).range.begin;
  }
  std::string_view text(std::ptrdiff_t offset = 0) const {
    return source_.text(token(offset).range);
  }
  void warn(Unportable rule, std::ptrdiff_t offset = 0) {
    warn_unportable(reporter_, rule, token(offset).range, text(offset));
  }
  bool is_ags3() const { return reporter_.options().dialect == Dialect::Ags3; }

  void check_spelling() {
    if (is(0, {TOKEN_NUMBER})) return check_number(token().number);
    if (!touches_next()) return;
    if (is(0, {TOKEN_UPDATE}) && token().op == Operator::Subtract && is(1, {'-'})) {
      warn(Unportable::MinusAfterUpdate);
    }
    // AGS 3 splits it after a type that it knew before it scanned this file.
    if (is(0, {'*'}) && is(1, {'='}) && is(-1, {TOKEN_TYPE_NAME}) &&
        (!is_ags3() || own_structs_.contains(token(-1).identifier))) {
      warn(Unportable::StarEquals);
    }
  }

  void check_number(syntax::Number number) {
    using enum syntax::NumberForm;
    if (number.form == Float &&
        std::fpclassify(std::bit_cast<float>(number.bits)) == FP_SUBNORMAL) {
      warn(Unportable::TinyFloat);
    } else if (number.form == Hexadecimal && (number.bits & 0xF) == 0xE && is(1, {'+', '-'}) &&
               is(2, {TOKEN_NUMBER}) && touches_next() && touches_next(1) &&
               token(2).number.form != Character) {
      warn(Unportable::SignAfterHexE, 1);
    } else if (number.form == Character && number.bits > 0x7F && reporter_.options().encode_text) {
      warn_unportable(reporter_, Unportable::CodePageCharacter, token().range,
                      std::to_string(number.bits));
    }
  }

  void check_words() {
    if (is(0, {TOKEN_STRUCT}) && is(1, {TOKEN_TYPE_NAME})) own_structs_.insert(token(1).identifier);
    if (is(0, {TOKEN_QUALIFIER}) && is(1, {TOKEN_QUALIFIER})) {
      const Qualifier first{token().identifier->qualifier};
      if (has_any(first, Qualifier::Attribute | Qualifier::Format | Qualifier::Const) &&
          token(1).identifier->qualifier <= bits(first)) {
        warn(Unportable::QualifierOrder);
      }
    }
    if (is(-2, {TOKEN_FOR}) &&
        (is(0, {TOKEN_QUALIFIER}) || (is(0, {TOKEN_TYPE_NAME}) && is(1, {'.', '['})))) {
      warn(Unportable::ForStart);
    }
    if (is(0, {TOKEN_ELLIPSIS}) && is(1, {','})) warn(Unportable::TrailingComma, 1);
    if (is(0, {TOKEN_NEW}) && levels_.back().in_index) warn(Unportable::NewInIndex);
    if (!is_ags3() || !is(0, {TOKEN_NAME, TOKEN_TYPE_NAME, TOKEN_THIS}) || !is(1, {'.', '['}) ||
        is(-1, {'.', TOKEN_NEW})) {
      return;
    }
    check_path();
    if (is(0, {TOKEN_TYPE_NAME}) && is(1, {'.'}) && !levels_.back().in_parentheses &&
        !levels_.back().in_index &&
        source_.line_at(token(1).range.begin).range.begin > token().range.begin) {
      warn(Unportable::LineBreakAfterType);
    }
  }

  void check_path() {
    std::size_t length = 1;
    std::size_t parts = 1;
    bool fits = true;
    for (int depth = 0; fits; ++length) {
      const auto next = static_cast<std::ptrdiff_t>(length);
      const bool selects = depth == 0 && is(next, {'.', '['});
      if (depth == 0 && !selects && !is(next - 1, {'.'}) && !is(next, {'('})) break;
      if (depth == 0 && is(next, {'.'})) ++parts;
      if (is(next, {'(', '['})) ++depth;
      if (is(next, {')', ']'})) --depth;
      fits = length < (selects ? kLastPlaceOfSelector : kMostPathTokens);
    }
    if (fits && parts <= kMostPathParts) return;
    warn_unportable(reporter_, Unportable::LongPath, token().range,
                    fits ? "more than 10 parts" : "about 100 tokens or more");
  }

  // AGS 3 splits an expression at a minus as if that stood between two operands, and corrects the
  // mistake only once.
  void check_operator() {
    Level& level = levels_.back();
    if (is(0, {'-'}) && !after_operand_) {
      if (level.has_minus || is(-1, {TOKEN_PREFIX})) warn(Unportable::CrowdedMinus);
      level.has_minus =
          reporter_.options().left_to_right ||
          (is(1, {TOKEN_NUMBER}) && token(1).number.form != syntax::NumberForm::Float);
    } else if (is(0, {TOKEN_INFIX})
                   ? info(token().op).ags3_level > info(Operator::Subtract).ags3_level
                   : is(0, {'+', '-', ',', ';', ':', '=', TOKEN_UPDATE})) {
      level.has_minus = false;
    }
  }

  // AGS 4 does not match '?' with ':', and takes the ':' for an operand.
  void check_conditional() {
    int& open = levels_.back().open_conditionals;
    if (open > 0 && is(0, {'?', TOKEN_AS})) warn(Unportable::WithinConditional);
    if (is(0, {'?'})) ++open;
    if (open == 0 || !is(0, {':'})) return;
    --open;
    if (is(1, {TOKEN_PREFIX, TOKEN_NEW})) warn(Unportable::PrefixAfterColon, 1);
  }

  void follow_brackets() {
    const bool after_operand = std::exchange(
        after_operand_,
        is(0, {TOKEN_NAME, TOKEN_TYPE_NAME, TOKEN_NUMBER, TOKEN_TEXT, TOKEN_NULL, TOKEN_THIS}) ||
            (after_operand_ && is(0, {TOKEN_STEP})));
    if (is(0, {'(', '[', '{'})) {
      const bool is_head = is(-1, {TOKEN_IF, TOKEN_WHILE, TOKEN_FOR, TOKEN_SWITCH});
      const Level outer = levels_.back();
      levels_.push_back(
          {.groups = is(0, {'('}) && !after_operand && !is_head,
           .ends_operand = !is_head && !is(0, {'{'}),
           .in_parentheses = outer.in_parentheses || (is(0, {'('}) && !is(-1, {TOKEN_FOR})),
           .in_index = outer.in_index || (is(0, {'['}) && !is(-2, {TOKEN_NEW}))});
    } else if (is(0, {')', ']', '}'}) && levels_.size() > 1) {
      if (levels_.back().groups && is(1, {'.', '[', '(', '=', TOKEN_UPDATE})) {
        warn(Unportable::AfterParentheses, 1);
      }
      after_operand_ = levels_.back().ends_operand;
      levels_.pop_back();
    }
  }

  std::span<const Token> tokens_;
  const Source& source_;
  Reporter& reporter_;
  std::size_t at_ = 0;
  bool after_operand_ = false;
  std::vector<Level> levels_{1};
  std::unordered_set<const Identifier*> own_structs_;
};

}  // namespace

void check_portable_tokens(std::span<const Token> tokens, const Source& source,
                           Reporter& reporter) {
  TokenChecker(tokens, source, reporter).run();
}

}  // namespace ccs::compiler
