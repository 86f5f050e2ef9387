// The scanner, for re2c. The preprocessor has removed comments, and has reported quotes that are
// not closed. The text holds no NUL but the one at its end.
#include "compiler/syntax/scanner.h"

#include "compiler/base/limits.h"
#include "compiler/syntax/grammar.h"
#include "compiler/syntax/literals.h"

namespace ccs::compiler {
namespace {

class Scanner {
 public:
  Scanner(const Preprocessed& input, Names& names, Arena& arena, Reporter& reporter)
      : text_(reinterpret_cast<const unsigned char*>(input.text.c_str())),
        segments_(input.segments),
        names_(names),
        arena_(arena),
        reporter_(reporter) {
    tokens_.reserve(input.text.size() / 3 + 1);
  }

  std::vector<Token> run() && {
    while (scan_token()) {
      if (tokens_.size() <= kMaxTokens) continue;
      reporter_.report(Problem::SourceTooLarge, range(), "the file has more than {} tokens",
                       kMaxTokens);
      tokens_.clear();
      break;
    }
    finish_text();
    const std::uint32_t end = tokens_.empty() ? 0 : tokens_.back().range.end;
    tokens_.push_back({TOKEN_END, {end, end}, {}});
    return std::move(tokens_);
  }

 private:
  // False at the end of the text.
  bool scan_token() {
    const unsigned char* marker = nullptr;
    while (*cursor_ == ' ' || *cursor_ == '\n') ++cursor_;
    start_ = cursor_;
    /*!re2c
      re2c:define:YYCTYPE = "unsigned char";
      re2c:define:YYCURSOR = cursor_;
      re2c:define:YYMARKER = marker;
      re2c:yyfill:enable = 0;

      digits    = [0-9] ("'"? [0-9])*;
      hex       = [0-9a-fA-F] ("'"? [0-9a-fA-F])*;
      exponent  = [+-]? [0-9]+;
      integer   = digits | '0x' hex;
      float     = (digits "." digits? | "." digits) ('e' exponent)? | digits 'e' exponent
                | '0x' hex ("." hex? ('p' exponent)? | 'p' exponent);
      letter    = [a-zA-Z_];
      in_line   = [^\x00\n];
      escape    = "\\" in_line;
      in_text   = (in_line \ ["\\]) | escape;
      in_char   = (in_line \ ['\\]) | escape;
      curly_1   = "\xE2\x80" [\x98\x99];
      curly_2   = "\xE2\x80" [\x9C\x9D\x9E];
      not_curly = (in_line \ [\xE2]) | "\xE2" [\x81-\xBF] | "\xE2\x80" [\x80-\x97\x9F-\xBF];
      foreign   = [\x80-\xFF];

      "\x00"                      { return false; }
      letter (letter | [0-9])*    { return word(); }
      integer                     { return number(read_integer); }
      float                       { return number(read_float); }
      "'" in_char* "'"            { return character(); }
      ["] in_text* ["]            { return text(); }

      "("                         { find_delegate(); return add('('); }
      [){}[\],;.:?]               { return add(*start_); }
      "::"                        { return add(TOKEN_SCOPE); }
      "..."                       { return add(TOKEN_ELLIPSIS); }
      "*"                         { return add('*', Operator::Multiply); }
      "+"                         { return add('+', Operator::Add); }
      "-"                         { return add('-', Operator::Subtract); }
      "/"                         { return add(TOKEN_INFIX, Operator::Divide); }
      "%"                         { return add(TOKEN_INFIX, Operator::Modulo); }
      "<<"                        { return add(TOKEN_INFIX, Operator::ShiftLeft); }
      ">>"                        { return add(TOKEN_INFIX, Operator::ShiftRight); }
      "&"                         { return add(TOKEN_INFIX, Operator::BitAnd); }
      "|"                         { return add(TOKEN_INFIX, Operator::BitOr); }
      "^"                         { return add(TOKEN_INFIX, Operator::BitXor); }
      "=="                        { return add(TOKEN_INFIX, Operator::Equal); }
      "!="                        { return add(TOKEN_INFIX, Operator::NotEqual); }
      "<"                         { return add(TOKEN_INFIX, Operator::Less); }
      "<="                        { return add(TOKEN_INFIX, Operator::LessEqual); }
      ">"                         { return add(TOKEN_INFIX, Operator::Greater); }
      ">="                        { return add(TOKEN_INFIX, Operator::GreaterEqual); }
      "&&"                        { return add(TOKEN_INFIX, Operator::And); }
      "||"                        { return add(TOKEN_INFIX, Operator::Or); }
      "!"                         { return add(TOKEN_PREFIX, Operator::Not); }
      "~"                         { return add(TOKEN_PREFIX, Operator::Complement); }
      "++"                        { return add(TOKEN_STEP, Operator::Increment); }
      "--"                        { return add(TOKEN_STEP, Operator::Decrement); }
      "="                         { return add('=', Operator::None); }
      "*="                        { return star_equals(); }
      "+="                        { return add(TOKEN_UPDATE, Operator::Add); }
      "-="                        { return add(TOKEN_UPDATE, Operator::Subtract); }
      "/="                        { return add(TOKEN_UPDATE, Operator::Divide); }
      "%="                        { return add(TOKEN_UPDATE, Operator::Modulo); }
      "<<="                       { return add(TOKEN_UPDATE, Operator::ShiftLeft); }
      ">>="                       { return add(TOKEN_UPDATE, Operator::ShiftRight); }
      "&="                        { return add(TOKEN_UPDATE, Operator::BitAnd); }
      "|="                        { return add(TOKEN_UPDATE, Operator::BitOr); }
      "^="                        { return add(TOKEN_UPDATE, Operator::BitXor); }

      ["] in_text* "\\"?          { return add(TOKEN_INVALID); }
      "'" in_char* "\\"?          { return add(TOKEN_INVALID); }
      curly_2 (not_curly | curly_1)* curly_2? { return curly_quotes('"'); }
      curly_1 not_curly* curly_1? { return curly_quotes('\''); }
      (letter (letter | [0-9])*)? [\xC2-\xDF] foreign (letter | [0-9] | [\xC2-\xDF] foreign)*
                                  { return foreign_word(); }
      [\xE0-\xFF] [\x80-\xBF]*    { return stray_character(); }
      *                           { return stray_character(); }
    */
  }

  std::string_view spelling() const {
    return {reinterpret_cast<const char*>(start_), static_cast<std::size_t>(cursor_ - start_)};
  }

  // The source of one byte of the text. The bytes asked for never go backwards by more than a token.
  Range source_of(const unsigned char* byte) {
    const auto offset = static_cast<std::uint32_t>(byte - text_);
    while (segments_[segment_].output_begin > offset) --segment_;
    while (segment_ + 1 < segments_.size() && segments_[segment_ + 1].output_begin <= offset) {
      ++segment_;
    }
    const Segment& segment = segments_[segment_];
    if (segment.is_expansion) return segment.source;
    const std::uint32_t position = segment.source.begin + (offset - segment.output_begin);
    return {position, position + 1};
  }

  Range range() { return {source_of(start_).begin, source_of(cursor_ - 1).end}; }

  int previous_kind(std::size_t back = 1) const {
    return tokens_.size() >= back ? tokens_[tokens_.size() - back].kind : TOKEN_END;
  }

  // Each of these adds the token that was matched, and returns true.
  bool add(int kind) {
    finish_text();
    // Filled in place: copying a token that was just written stalls the processor.
    Token& token = tokens_.emplace_back();
    token.kind = kind;
    token.range = range();
    return true;
  }

  bool add(int kind, Operator op) {
    add(kind);
    tokens_.back().op = op;
    return true;
  }

  bool word() {
    std::string_view text = spelling();
    if (text.size() > kMaxNameLength) {
      reporter_.report(Problem::NameTooLong, range(), "a name can have at most {} characters",
                       kMaxNameLength);
      text = text.substr(0, kMaxNameLength);
    }
    Identifier& name = names_.intern(text);
    if (name.token == 0 && (previous_kind() == TOKEN_STRUCT || previous_kind() == TOKEN_ENUM)) {
      name.token = TOKEN_TYPE_NAME;
    }
    add(name.token != 0 ? name.token : int{TOKEN_NAME});
    tokens_.back().identifier = &name;
    return true;
  }

  bool previous_is_name(std::size_t back) const {
    return previous_kind(back) == TOKEN_NAME || previous_kind(back) == TOKEN_TYPE_NAME;
  }

  // Before a '('. `delegate` is a keyword only in `delegate Result Name(`, which AGS never accepts.
  void find_delegate() {
    if (!previous_is_name(1)) return;
    std::size_t back = 2;
    while (previous_kind(back) == ']' && previous_kind(back + 1) == '[') back += 2;
    if (previous_kind(back) == '*') ++back;
    if (!previous_is_name(back++)) return;
    while (previous_kind(back) == TOKEN_QUALIFIER) ++back;
    if (!previous_is_name(back)) return;

    Token& keyword = tokens_[tokens_.size() - back];
    if (keyword.identifier->key != "delegate") return;
    keyword.kind = TOKEN_DELEGATE;
    tokens_.back().identifier->token = TOKEN_TYPE_NAME;
  }

  bool number(syntax::Number (*read)(std::string_view, Range, Reporter&)) {
    add(TOKEN_NUMBER);
    tokens_.back().number = read(spelling(), tokens_.back().range, reporter_);
    return true;
  }

  // A bad one may have been meant as text, so it is given no type.
  bool character() {
    const std::size_t errors = reporter_.error_count();
    number(read_character);
    if (reporter_.error_count() > errors) tokens_.back().kind = TOKEN_INVALID;
    return true;
  }

  bool text() {
    if (spelling().starts_with(kSectionMarker)) return true;  // The Source has dealt with it.
    if (in_text_) {
      reporter_.require(Feature::JoinedLiterals, range());
      tokens_.back().range.end = range().end;
    } else {
      add(TOKEN_TEXT);
      in_text_ = true;
    }
    joined_text_ += read_text(spelling(), range(), reporter_);
    return true;
  }

  void finish_text() {
    if (!std::exchange(in_text_, false) || tokens_.empty()) return;
    tokens_.back().text = arena_.make(arena_.copy(joined_text_));
    joined_text_.clear();
  }

  // After a type it is two tokens, as in `import void f(Point*=0);`.
  bool star_equals() {
    if (previous_kind() != TOKEN_TYPE_NAME || previous_kind(2) == '.') {
      return add(TOKEN_UPDATE, Operator::Multiply);
    }
    --cursor_;
    return add('*', Operator::Multiply);
  }

  bool curly_quotes(char straight) {
    reporter_.report(Problem::CurlyQuote, range(), "curly quotes cannot enclose a literal")
        .hint("retype them as {0}straight{0} quotes; word processors and web pages change them",
              straight);
    return add(TOKEN_INVALID);
  }

  bool foreign_word() {
    reporter_.report(Problem::StrayCharacter, range(),
                     "outside a literal, only ASCII letters, digits and punctuation can be used");
    return add(TOKEN_INVALID);
  }

  bool stray_character() {
    if (*start_ == 0x1A) {
      reporter_.report(Problem::StrayCharacter, range(),
                       "stray Ctrl-Z; one is allowed only at the end of a file");
    } else if (*start_ < ' ' || (*start_ >= 0x7F && spelling().size() == 1)) {
      reporter_.report(Problem::StrayCharacter, range(), "stray byte 0x{:02X}", *start_);
    } else {
      reporter_.report(Problem::StrayCharacter, range(), "stray '{}'", spelling().substr(0, 4));
    }
    return add(TOKEN_INVALID);
  }

  const unsigned char* const text_;
  const std::vector<Segment>& segments_;
  Names& names_;
  Arena& arena_;
  Reporter& reporter_;

  const unsigned char* cursor_ = text_;
  const unsigned char* start_ = text_;  // Of the current token.
  std::size_t segment_ = 0;
  std::vector<Token> tokens_;
  // The last token is a string literal, to which more may yet be joined.
  bool in_text_ = false;
  std::string joined_text_;
};

}  // namespace

void define_keywords(Names& names, Dialect dialect) {
  const std::initializer_list<std::pair<std::string_view, std::uint16_t>> keywords = {
      {"as", TOKEN_AS},           {"break", TOKEN_BREAK},
      {"case", TOKEN_CASE},       {"continue", TOKEN_CONTINUE},
      {"default", TOKEN_DEFAULT}, {"do", TOKEN_DO},
      {"else", TOKEN_ELSE},       {"enum", TOKEN_ENUM},
      {"export", TOKEN_EXPORT},   {"extends", TOKEN_EXTENDS},
      {"for", TOKEN_FOR},         {"fallthrough", TOKEN_FALLTHROUGH},
      {"if", TOKEN_IF},           {"new", TOKEN_NEW},
      {"null", TOKEN_NULL},       {"noloopcheck", TOKEN_NOLOOPCHECK},
      {"return", TOKEN_RETURN},   {"struct", TOKEN_STRUCT},
      {"switch", TOKEN_SWITCH},   {"this", TOKEN_THIS},
      {"while", TOKEN_WHILE}};
  for (const auto& [word, kind] : keywords) names.intern(word).token = kind;
  for (const char* type : {"char", "short", "int", "long", "float", "string", "void"}) {
    names.intern(type).token = TOKEN_TYPE_NAME;
  }
  for (std::size_t bit = 0; bit < kQualifierSpellings.size(); ++bit) {
    Identifier& name = names.intern(kQualifierSpellings[bit]);
    name.token = TOKEN_QUALIFIER;
    name.qualifier = static_cast<std::uint16_t>(1U << bit);
  }
  if (!has(dialect, Feature::NewKeywords)) {
    for (const char* word : {"as", "fallthrough", "managedbase", "__format"}) {
      names.intern(word).token = 0;
    }
  }
}

std::vector<Token> scan(const Preprocessed& input, Names& names, Arena& arena, Reporter& reporter) {
  return Scanner(input, names, arena, reporter).run();
}

}  // namespace ccs::compiler
