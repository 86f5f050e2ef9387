// The tokens before the cursor say what sort of name is wanted, and the index which there are. A
// game has thousands, so they are matched and ranked first, and only the best are described.
#include "compiler/analysis/completion.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "compiler/analysis/expected_type.h"
#include "compiler/analysis/pieces.h"
#include "compiler/syntax/grammar.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

constexpr std::size_t kMostNames = 100;
constexpr std::size_t kMostMembers = 400;

constexpr char to_lower(char c) { return ascii::is_upper(c) ? static_cast<char>(c + 32) : c; }

bool is_in_comment_or_literal(const CheckedFile& file, std::uint32_t offset) {
  const std::size_t tokens = file.tokens_before(offset);
  const std::string_view text = file.text();
  for (Piece piece = next_piece(text, tokens > 0 ? file.token_range(tokens - 1).begin : 0);
       piece.begin < offset; piece = next_piece(text, piece.end())) {
    const bool is_comment = piece.kind == Piece::Kind::Comment;
    if ((!is_comment && piece.kind != Piece::Kind::Literal) || piece.end() < offset) continue;
    const bool is_closed = is_comment
                               ? piece.text.starts_with("/*") && piece.text.ends_with("*/")
                               : piece.text.size() > 1 && piece.text.ends_with(piece.text[0]);
    return piece.end() > offset || !is_closed;
  }
  return false;
}

class Completer {
 public:
  Completer(const CheckedFile& file, std::uint32_t start, std::string_view typed)
      : file_(file),
        unit_(file.unit()),
        start_(start),
        typed_(typed),
        last_(file.tokens_before(start) - 1),
        function_(file.function_at(start)) {}

  Completions run(std::span<const Handler> handlers) && {
    const std::string_view line =
        ascii::trim(file_.text({unit_.source.line_at(start_).range.begin, start_}));
    if (line.starts_with('#')) {
      add_for_directive(line);
    } else if (kind(0) == '.') {
      add_after_dot();
    } else if (line.ends_with('.')) {
      return {};  // The line is inactive.
    } else if (kind(0) == TOKEN_SCOPE) {
      add_undefined_methods();
    } else if (kind(0) == TOKEN_NEW || kind(0) == TOKEN_EXTENDS || kind(0) == TOKEN_AS) {
      add_globals(true);
    } else if (!line.empty() && names_something()) {
      if (starts_definition(kind(0) == '*' ? 2 : 1)) add_handlers(handlers, false);
    } else if (starts_definition(0)) {
      add_handlers(handlers, true);
      add_globals(true);
    } else {
      expected_ = expected_enum(file_, start_);
      add_locals();
      add_globals(kind(0) == TOKEN_QUALIFIER);
    }
    return finish();
  }

 private:
  enum class Rank : std::uint8_t { Expected, Local, Own, Api, Macro, Unlikely };

  struct Candidate {
    int match;
    Rank rank;
    Occurrence name;
    std::optional<Completion> ready{};  // For what is no symbol or macro.
  };

  int kind(std::size_t back) const { return file_.token_kind(last_ - back); }

  // The word at the cursor is a new name.
  bool names_something() const {
    return kind(0) == TOKEN_TYPE_NAME || kind(0) == TOKEN_STRUCT || kind(0) == TOKEN_ENUM ||
           (kind(0) == '*' && kind(1) == TOKEN_TYPE_NAME);
  }

  // Whether a definition can start after the token so far back.
  bool starts_definition(std::size_t back) const {
    if (function_ != nullptr && function_->range.begin < start_) return false;
    if (kind(back) != ';' && kind(back) != '}' && kind(back) != TOKEN_END) return false;
    for (std::size_t at = last_ - back; file_.token_kind(at) != TOKEN_END; --at) {
      if (file_.token_kind(at) == '{') return false;
      if (file_.token_kind(at) == '}') return true;
    }
    return true;
  }

  void add(const Occurrence& name, Rank rank) {
    if (name.name.starts_with("__") && !typed_.starts_with('_')) return;
    const std::optional<int> match = match_name(typed_, name.name);
    if (!match) return;
    const auto* value = name.symbol != nullptr ? name.symbol->as<Constant>() : nullptr;
    if (value != nullptr && expected_ != nullptr && value->enumeration == expected_)
      rank = Rank::Expected;
    if (kind(0) == TOKEN_NEW && name.symbol != nullptr && name.symbol->type->is_managed() &&
        !has_any(name.symbol->type->qualifiers, Qualifier::Builtin)) {
      rank = Rank::Expected;
    }
    if (!deprecation_of(file_, name).empty()) rank = Rank::Unlikely;
    candidates_.push_back({*match, rank, name});
  }

  void add_ready(std::string_view label, Rank rank, Completion item) {
    const std::optional<int> match = match_name(typed_, label);
    if (!match) return;
    item.label = label;
    candidates_.push_back({*match, rank, {.range = {}, .name = label}, std::move(item)});
  }
  void add_keyword(std::string_view word, Rank rank) {
    add_ready(word, rank, {{}, NameKind::Keyword});
  }

  bool is_above(Location location) const {
    return location.source != &unit_.source || location.range.end < start_;
  }
  bool is_usable(const Symbol& symbol) const {
    if (!file_.has(Feature::LaterFunctions)) return is_above(symbol.location);
    return (symbol.kind == SymbolKind::Function && function_ != nullptr) ||
           is_above(symbol.first_declared);
  }

  void add_for_directive(std::string_view line) {
    if (line == "#") {
      for (const char* word : {"define", "else", "endif", "endregion", "error", "ifdef", "ifndef",
                               "ifnver", "ifver", "region", "undef"}) {
        add_keyword(word, Rank::Own);
      }
    } else if (line == "#ifdef" || line == "#ifndef" || line == "#undef") {
      unit_.names.for_each([&](const Identifier& name) { add_macro(name); });
    } else if (line.starts_with("#define ") && !line.ends_with('.')) {
      add_globals(false);
    }
  }

  void add_macro(const Identifier& name) {
    if (name.macro == nullptr || !is_above(name.macro->location)) return;
    add({.range = {}, .name = name.key, .macro = name.macro}, Rank::Macro);
  }

  void add_globals(bool only_types) {
    const bool wants_keywords =
        kind(0) != TOKEN_NEW && kind(0) != TOKEN_EXTENDS && kind(0) != TOKEN_AS;
    unit_.names.for_each([&](const Identifier& name) {
      const Symbol* symbol = name.global != nullptr ? name.global : name.fallback;
      if (!match_name(typed_, name.key) || hidden_.contains(name.key)) return;
      // These two are macros only in form.
      if (name.key == "function" || name.key == "this" ||
          (name.token != 0 && name.token != TOKEN_TYPE_NAME)) {
        if (wants_keywords && suits(name)) add_keyword(name.key, Rank::Api);
      } else if (symbol != nullptr && is_usable(*symbol)) {
        if (only_types && symbol->kind != SymbolKind::Type) return;
        add(occurrence_of(*symbol), symbol->is_api() ? Rank::Api : Rank::Own);
      } else if (!only_types && name.macro != nullptr && name.macro->location.source != nullptr) {
        add_macro(name);
      }
    });
  }

  // Whether the keyword can stand here.
  bool suits(const Identifier& keyword) const {
    const bool starts_statement = kind(0) == ';' || kind(0) == '{' || kind(0) == '}' ||
                                  kind(0) == ')' || kind(0) == ':' || kind(0) == TOKEN_ELSE ||
                                  kind(0) == TOKEN_DO || kind(0) == TOKEN_QUALIFIER;
    switch (keyword.token) {
      case TOKEN_THIS: return true;
      case TOKEN_NEW:
      case TOKEN_NULL:
      case TOKEN_AS: return function_ != nullptr;
      case TOKEN_QUALIFIER: {
        using enum Qualifier;
        const Qualifier usual = Managed | Protected | WriteProtected | Static | Import | Attribute;
        return has_any(Qualifier{keyword.qualifier},
                       function_ != nullptr ? Readonly | Const : Readonly | Const | usual);
      }
      case 0:
      case TOKEN_ENUM:
      case TOKEN_EXPORT:
      case TOKEN_EXTENDS:
      case TOKEN_NOLOOPCHECK:
      case TOKEN_STRUCT: return function_ == nullptr;
      default: return function_ != nullptr && starts_statement;
    }
  }

  // Inner scopes end first, so they come first.
  void add_locals() {
    for (const auto& [scope, symbol] : file_.index().locals) {
      if (file_.is_in_scope(scope, start_) && hidden_.insert(symbol->name).second) {
        add(occurrence_of(*symbol), Rank::Local);
      }
    }
    const Function* method = function_ != nullptr ? function_->symbol->as<Function>() : nullptr;
    if (method == nullptr || method->owner == nullptr || !file_.has(Feature::ImplicitThis)) return;
    using enum NameIndex::Receiver::Kind;
    add_members(*method->owner, method->takes_object() ? This : TypeName);
  }

  void add_after_dot() {
    most_ = kMostMembers;
    if (kind(1) == TOKEN_END) return;
    const std::vector<NameIndex::Receiver>& receivers = file_.index().receivers;
    const auto receiver = std::find_if(receivers.rbegin(), receivers.rend(), [&](const auto& each) {
      return each.end == file_.token_range(last_ - 1).end;
    });
    if (receiver == receivers.rend()) return;
    if (receiver->type->is(TypeKind::DynamicArray)) {
      add(occurrence_of(*unit_.totals.array_length), Rank::Own);
    } else if (receiver->type->is(TypeKind::Struct)) {
      add_members(*receiver->type, receiver->kind);
    }
  }

  bool has_attribute(const Type& owner, std::string_view name) const {
    const Identifier* word = unit_.names.find(name);
    const MemberEntry* entry =
        word != nullptr ? unit_.members.find({owner.id, word->key.data()}) : nullptr;
    return entry != nullptr && entry->symbol->kind == SymbolKind::Attribute;
  }

  bool offers(const Symbol& member, const Type& type, NameIndex::Receiver::Kind way) const {
    using enum NameIndex::Receiver::Kind;
    const Occurrence name = occurrence_of(member);
    const Type* inside = function_ != nullptr ? function_->symbol->owner : nullptr;
    const bool is_inside = way == This || (way == TypeName && inside != nullptr &&
                                           derives_from(*inside, *member.owner));
    if (member.has(Qualifier::Protected) && !is_inside) return false;
    if (way == TypeName ? !member.has(Qualifier::Static)
                        : is_marked(name, "$AUTOCOMPLETESTATICONLY$")) {
      return false;
    }
    if (member.owner->id != type.id && is_marked(name, "$AUTOCOMPLETENOINHERIT$")) return false;
    return is_usable(member) && member.name != member.owner->name &&
           !has_attribute(*member.owner, attribute_of_accessor(member.name));
  }

  void add_members(const Type& type, NameIndex::Receiver::Kind way) {
    std::vector<const Symbol*> members;
    unit_.members.for_each([&](const MemberEntry& entry) {
      if (derives_from(type, *entry.symbol->owner) && offers(*entry.symbol, type, way))
        members.push_back(entry.symbol);
    });
    // An extender can hide a member of an ancestor.
    std::ranges::sort(members, std::greater(),
                      [](const Symbol* member) { return member->owner->depth; });
    for (const Symbol* member : members) {
      if (hidden_.insert(member->name).second) add(occurrence_of(*member), Rank::Own);
    }
  }

  bool is_defined(std::string_view name) const {
    const Identifier* word = unit_.names.find(name);
    const Function* function =
        word != nullptr && word->global != nullptr ? word->global->as<Function>() : nullptr;
    return function != nullptr && function->state == Function::State::Defined;
  }

  // Only a name is wanted if its parameters follow already.
  bool wants_head() const {
    const std::string_view rest = file_.text().substr(start_);
    return next_piece(rest, leading_word(rest).size()).text != "(";
  }

  void add_handlers(std::span<const Handler> handlers, bool with_result) {
    if (file_.is_header()) return;
    for (const auto& [name, result, parameters, purpose, is_linked] : handlers) {
      if (is_defined(name) || !hidden_.insert(name).second) continue;
      const std::string head = fmt::format("{} {}({})", result, name, parameters);
      const std::string inserted = head.substr(with_result ? 0 : result.size() + 1);
      add_ready(name, is_linked ? Rank::Expected : Rank::Local,
                {{}, NameKind::Function, head, purpose, wants_head() ? inserted : ""});
    }
  }

  void add_undefined_methods() {
    most_ = kMostMembers;
    const Identifier* owner = kind(1) == TOKEN_TYPE_NAME
                                  ? unit_.names.find(file_.text(file_.token_range(last_ - 1)))
                                  : nullptr;
    if (owner == nullptr || owner->global == nullptr) return;
    unit_.members.for_each([&](const MemberEntry& entry) {
      const auto* method = entry.symbol->as<Function>();
      if (method == nullptr || method->owner->id != owner->global->type->id ||
          method->is_extender || method->state == Function::State::Defined) {
        return;
      }
      const Signature signature = signature_of(*method);
      std::string list;
      for (const Range part : signature.parameters) {
        const std::string text = signature.text.substr(part.begin, part.end - part.begin);
        list += (list.empty() ? "" : ", ") + text.substr(0, text.find(" = "));
      }
      add_ready(method->name, Rank::Own,
                {{},
                 NameKind::Method,
                 signature.text,
                 documentation_of(occurrence_of(*method)),
                 wants_head() ? fmt::format("{}({})", method->name, list) : ""});
    });
  }

  Completions finish() {
    const auto order = [](const Candidate* each) {
      return std::tuple(each->rank != Rank::Expected, each->match, each->rank, each->name.name);
    };
    // A heap, as few of them are taken.
    std::vector<Candidate*> heap;
    for (Candidate& each : candidates_) heap.push_back(&each);
    const auto is_worse = [&](const Candidate* a, const Candidate* b) {
      return order(b) < order(a);
    };
    std::make_heap(heap.begin(), heap.end(), is_worse);
    Completions result{to_u32(typed_.size())};
    for (; !heap.empty() && result.items.size() < most_; heap.pop_back()) {
      std::pop_heap(heap.begin(), heap.end(), is_worse);
      auto& [match, rank, name, ready] = *heap.back();
      if (ready) {
        result.items.push_back(*std::move(ready));
      } else if (!is_marked(name, "$AUTOCOMPLETEIGNORE$")) {
        result.items.push_back({std::string(name.name), kind_of(name), declaration_of(name),
                                documentation_of(name), "", rank == Rank::Unlikely});
      }
    }
    result.is_partial = !heap.empty() || !typed_.empty();
    return result;
  }

  const CheckedFile& file_;
  const Unit& unit_;
  std::uint32_t start_;  // Of the word at the cursor.
  std::string_view typed_;
  std::size_t last_;  // The token before that word.
  const NameIndex::Scope* function_;
  const Type* expected_ = nullptr;
  std::size_t most_ = kMostNames;
  std::vector<Candidate> candidates_;
  std::unordered_set<std::string_view> hidden_;  // By what was added already.
};

}  // namespace

std::optional<int> match_name(std::string_view typed, std::string_view name) {
  if (name.starts_with(typed)) return 0;
  std::size_t matched = 0;
  std::size_t first = 0;
  std::size_t at = 0;
  for (; at < name.size() && matched < typed.size(); ++at) {
    if (to_lower(name[at]) != to_lower(typed[matched])) continue;
    if (matched++ == 0) first = at;
  }
  if (matched < typed.size()) return std::nullopt;
  if (at == typed.size()) return 1;
  if (ascii::lower(name).find(ascii::lower(typed)) != std::string::npos) return 2;
  return first == 0 ? 3 : 4;
}

Completions complete(const CheckedFile& file, std::uint32_t offset,
                     std::span<const Handler> handlers) {
  std::uint32_t start = offset;
  while (start > 0 && ascii::is_word(file.text()[start - 1])) --start;
  const std::string_view typed = file.text({start, offset});
  if ((!typed.empty() && ascii::is_digit(typed[0])) || is_in_comment_or_literal(file, offset))
    return {};
  return Completer(file, start, typed).run(handlers);
}

}  // namespace ccs::analysis
