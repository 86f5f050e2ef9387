#include "compiler/doc/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "compiler/format/items.h"
#include "support/ascii.h"
#include "support/unicode_text.h"

namespace ccs::doc {
namespace {

using format::Directive;
using format::Item;
using format::Role;
using format::Scope;
using format::TokenKind;
using Tokens = std::vector<const Item*>;

// Each declaration repeats these, so they are bounded.
constexpr std::size_t kLongestName = 200;
constexpr std::size_t kMostConditions = 4;

constexpr std::string_view kIgnore = "$AUTOCOMPLETEIGNORE$";
constexpr std::string_view kStaticOnly = "$AUTOCOMPLETESTATICONLY$";
constexpr std::string_view kNoInherit = "$AUTOCOMPLETENOINHERIT$";

// Four slashes or more are a ruler.
bool is_doc_comment(const Item& item) {
  return item.text.starts_with("///") && !item.text.starts_with("////");
}

void add_line(std::string& comment, std::string_view slashed) {
  std::string line(slashed.substr(slashed.starts_with("///<") ? 4 : 3));
  for (const std::string_view marker : {kIgnore, kStaticOnly, kNoInherit}) {
    if (const std::size_t at = line.find(marker); at != std::string::npos) {
      line.erase(at, marker.size());
    }
  }
  if (!comment.empty()) comment += '\n';
  comment += ascii::trim(line);
}

// On one line, and without `import`, which every declaration of a header has.
std::string spell(const Tokens& tokens) {
  std::string text;
  for (const Item* token : tokens) {
    if (token->is({"import", "_tryimport"})) continue;
    const bool is_tight = text.empty() || text.ends_with('(') || token->is({",", ")"});
    const bool follows_import = token[-1].is({"import", "_tryimport"});
    if (!is_tight && (!token->space.empty() || !token[-1].is_code() || follows_import)) text += ' ';
    text += token->text;
  }
  return text;
}

Tokens::const_iterator find_token(const Tokens& tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &Item::text);
}

// "x, y" for `int x[2], y = 3`.
std::string variable_names(const Tokens& tokens) {
  std::string names;
  std::string_view name;
  int depth = 0;
  bool is_value = false;
  for (const Item* token : tokens) {
    if (token->is({"(", "[", "{"})) ++depth;
    if (token->is({")", "]", "}"})) --depth;
    if (depth > 0) continue;
    if (token->text == ",") names.append(name).append(", ");
    is_value = token->text == "=" || (is_value && token->text != ",");
    if (!is_value && token->kind == TokenKind::Word) name = token->text;
  }
  return names.append(name);
}

class DeclarationFinder {
 public:
  explicit DeclarationFinder(const SourceFile& file) : file_(file), items_(format::parse(file, 1)) {
    for (const Item& item : items_) {
      if (!item.is_comment()) continue;
      for (const std::string_view marker : {kIgnore, kStaticOnly, kNoInherit}) {
        if (item.text.find(marker) != std::string_view::npos) markers_.emplace(item.line, marker);
      }
    }
  }

  Declarations run() && {
    for (at_ = 1; at_ + 1 < items_.size(); ++at_) {
      const Item& item = items_[at_];
      if (item.kind == TokenKind::Directive) {
        read_directive(item);
      } else if (item.scope == Scope::Code) {
        continue;
      } else if (item.is_code()) {
        read_code(item);
      } else if (is_doc_comment(item)) {
        read_comment(item);
      }
    }
    return std::move(found_);
  }

 private:
  struct Condition {
    std::string_view test;  // Empty for the guard of a header.
    bool is_version;
    bool is_negative;
  };

  void check_encoding(const Item& item) {
    if (!found_.warnings.empty() || find_invalid_utf8(item.text) == std::string_view::npos) return;
    found_.warnings.push_back(as_warning(format::diagnose_at(
        Problem::WrongEncoding, std::string(kUndecodableMessage), file_, item.text)));
  }

  void read_comment(const Item& item) {
    check_encoding(item);
    if (!item.starts_line && tokens_.empty()) {
      if (last_ != nullptr && last_line_ == item.line) add_line(last_->comment, item.text);
      return;
    }
    add_line(comment_, item.text);
    if (is_at_start_ && items_[at_ + 1].breaks > 1) {
      found_.introduction = std::exchange(comment_, {});
      is_at_start_ = false;
    }
  }

  void read_directive(const Item& item) {
    const Directive directive(item);
    if (directive.opens() || directive.name == "if") {
      conditions_.push_back({directive.rest.substr(0, kLongestName),
                             directive.name.ends_with("ver"), directive.is_negative()});
    } else if (directive.name == "else" && !conditions_.empty()) {
      conditions_.back().is_negative = !conditions_.back().is_negative;
      tokens_.clear();
    } else if (directive.name == "endif" && !conditions_.empty()) {
      conditions_.pop_back();
    } else if (directive.name == "define" && item.scope != Scope::Code) {
      read_macro(item, directive.rest);
    }
  }

  void read_macro(const Item& item, std::string_view rest) {
    const auto size = std::ranges::find_if_not(rest, ascii::is_word) - rest.begin();
    const std::string_view name = rest.substr(0, static_cast<std::size_t>(size));
    const std::string_view value = ascii::trim(rest.substr(name.size()));
    // A guard, or a default that a game can replace, is no condition to the reader.
    if (!conditions_.empty() && conditions_.back().is_negative && conditions_.back().test == name) {
      conditions_.back().test = {};
      if (value.empty()) return;
    }
    check_encoding(item);
    const std::string text = fmt::format("#define {}{}{}", name, value.empty() ? "" : " ", value);
    add(Kind::Macro, {}, take_topic(std::string(name), text, item.line, item.line));
  }

  void read_code(const Item& item) {
    is_at_start_ = false;
    if (item.scope == Scope::Enum && (item.text == "}" || (item.text == "," && is_in_enum(item)))) {
      return finish_value(item);
    }
    if (item.text == "{" && (item.role == Role::TypeBrace || has_word("enum"))) {
      return open_type(item);
    }
    if (item.text == "}") {
      struct_.reset();
      return discard();
    }
    if (item.text == ";" || (item.text == "{" && item.role != Role::ListBrace)) return finish(item);
    if (item.kind == TokenKind::Literal) check_encoding(item);
    if (item.text != "{") tokens_.push_back(&item);
  }

  bool is_in_enum(const Item& item) const {
    return item.opener == 0 || items_[item.opener].text == "{";
  }
  bool has_word(std::string_view word) const { return find_token(tokens_, word) != tokens_.end(); }

  void discard() {
    tokens_.clear();
    comment_.clear();
    last_ = nullptr;
  }

  bool is_marked(std::string_view marker, std::uint32_t first, std::uint32_t last) const {
    for (auto mark = markers_.lower_bound({first, {}});
         mark != markers_.end() && mark->first <= last; ++mark) {
      if (mark->second == marker) return true;
    }
    return false;
  }

  // Nothing if it is hidden.
  std::optional<Topic> take_topic(std::string name, std::string declaration, std::uint32_t first,
                                  std::uint32_t last) {
    Topic topic{std::move(name), std::move(declaration), std::exchange(comment_, {})};
    last_ = nullptr;
    last_line_ = last;
    if (is_marked(kIgnore, first, last)) return std::nullopt;
    if (is_marked(kStaticOnly, first, last)) {
      topic.notes.emplace_back("Use it through the name of its type.");
    }
    if (is_marked(kNoInherit, first, last)) {
      topic.notes.emplace_back("Not for types that extend this one.");
    }
    const std::size_t count = std::min(conditions_.size(), kMostConditions);
    for (const Condition& condition : std::span(conditions_).last(count)) {
      if (condition.test.empty()) continue;
      topic.notes.push_back(condition.is_version
                                ? fmt::format("Only {} AGS {}.",
                                              condition.is_negative ? "before" : "since",
                                              condition.test)
                                : fmt::format("Only if `{}` is {}defined.", condition.test,
                                              condition.is_negative ? "not " : ""));
    }
    return topic;
  }

  std::optional<Topic> take_tokens(std::string name, const Item& end) {
    const Tokens tokens = std::exchange(tokens_, {});
    return take_topic(std::move(name), spell(tokens), tokens.front()->line, end.line);
  }

  bool add(Kind kind, std::string_view owner, std::optional<Topic> topic) {
    if (!topic) return false;
    found_.list.push_back({kind, std::string(owner.substr(0, kLongestName)), *std::move(topic)});
    last_ = &found_.list.back().topic;
    return true;
  }

  void open_type(const Item& brace) {
    const bool is_enum = has_word("enum");
    const auto keyword = find_token(tokens_, is_enum ? "enum" : "struct");
    const bool has_name = keyword != tokens_.end() && keyword + 1 != tokens_.end();
    const std::string name(has_name ? keyword[1]->text : "");
    const bool is_shown =
        has_name && add(is_enum ? Kind::Enum : Kind::Struct, {}, take_tokens(name, brace));
    tokens_.clear();
    if (is_enum) {
      enum_ = is_shown ? std::optional(found_.list.size() - 1) : std::nullopt;
    } else {
      struct_ = is_shown ? std::optional(name) : std::nullopt;
    }
  }

  void finish_value(const Item& end) {
    if (tokens_.empty()) return;
    const Item& last = end.text == "," && end.breaks == 0 ? end : *tokens_.back();
    std::optional<Topic> value = take_tokens(std::string(tokens_.front()->text), last);
    if (!value || !enum_) return;
    Topic& type = found_.list[*enum_].topic;
    std::erase_if(value->notes, [&](const std::string& note) {
      return std::ranges::count(type.notes, note) > 0;
    });
    last_ = &type.values.emplace_back(*std::move(value));
  }

  void finish(const Item& end) {
    const bool is_member = end.scope == Scope::Struct;
    if (tokens_.size() < 2 || (is_member && !struct_) || has_word("export") ||
        has_word("protected") || has_word("struct")) {
      return discard();
    }
    const std::string_view owner = is_member ? std::string_view(*struct_) : std::string_view();
    const auto open = find_token(tokens_, "(");
    if (open == tokens_.begin() || open >= find_token(tokens_, "=")) {
      add(Kind::Variable, owner, take_tokens(variable_names(tokens_), end));
      return;
    }
    const Kind kind = tokens_.front()->text == "delegate" ? Kind::Delegate : Kind::Function;
    const std::string_view extended = owner.empty() ? extended_type(open) : owner;
    const std::string name(open[-1]->text);
    add(kind, extended, take_tokens(name, end));
  }

  // The T of `T::Name(`, of `(this T*` and of `(static T`.
  std::string_view extended_type(Tokens::const_iterator open) const {
    if (open - tokens_.begin() >= 3 && open[-2]->text == "::") return open[-3]->text;
    const bool extends = tokens_.end() - open > 2 && open[1]->is({"this", "static"});
    return extends ? open[2]->text : std::string_view();
  }

  const SourceFile& file_;
  const format::Items items_;
  std::set<std::pair<std::uint32_t, std::string_view>> markers_;  // With their lines.
  Declarations found_;

  std::size_t at_ = 0;
  bool is_at_start_ = true;
  std::vector<Condition> conditions_;
  std::optional<std::string> struct_;  // The name of the open struct, unless it is hidden.
  std::optional<std::size_t> enum_;    // Likewise, the open enum's place in the list.
  Tokens tokens_;                      // Of the declaration so far.
  std::string comment_;
  Topic* last_ = nullptr;  // What a comment at the end of `last_line_` is about.
  std::uint32_t last_line_ = 0;
};

}  // namespace

Declarations find_declarations(const SourceFile& file) { return DeclarationFinder(file).run(); }

}  // namespace ccs::doc
