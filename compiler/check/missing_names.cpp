#include "compiler/check/missing_names.h"

#include <algorithm>
#include <vector>

#include "compiler/check/functions.h"
#include "compiler/check/replacements.h"
#include "compiler/preprocess/comments.h"
#include "compiler/preprocess/predefined.h"
#include "support/nearest_name.h"

namespace ccs::compiler {
namespace {

// Text that the preprocessor skipped was never parsed. This walks its words, and knows just enough
// to tell a member of a struct from a global, and either from a parameter or a local.
class DeclarationFinder {
 public:
  // `owner` is null for a global.
  DeclarationFinder(std::string_view name, const Type* owner) : name_(name), owner_(owner) {}

  struct Found {
    Range range;
    const SkippedText* skipped;
  };

  std::optional<Found> search(std::string_view text, const std::vector<SkippedText>& skipped) {
    for (std::size_t at = 0; at < text.size();) {
      const std::string_view word = leading_word(text.substr(at));
      if (word.empty()) {
        pass(text[at]);
        at += text[at] == '"' || text[at] == '\'' ? literal_length(text, at) : 1;
        continue;
      }
      if (word == name_ && in_right_scope()) {
        const auto around = std::ranges::partition_point(
            skipped, [&](const SkippedText& part) { return part.range.end <= at; });
        if (around != skipped.end() && around->range.begin <= at) {
          return Found{{to_u32(at), to_u32(at + word.size())}, &*around};
        }
      }
      pass(word);
      at += word.size();
    }
    return std::nullopt;
  }

 private:
  void pass(char punctuation) {
    if (punctuation == '(' || punctuation == '{') ++depth_;
    if ((punctuation == ')' || punctuation == '}') && depth_ > 0) --depth_;
    if (punctuation == ';' && depth_ == 0) keyword_ = body_of_ = {};
  }

  void pass(std::string_view word) {
    if (depth_ > 0) return;
    if (!keyword_.empty() && body_of_.empty()) body_of_ = word;
    if (word == "struct" || word == "enum") {
      keyword_ = word;
      body_of_ = {};
    }
  }

  bool in_right_scope() const {
    if (owner_ == nullptr) return depth_ == 0 || keyword_ == "enum";
    for (const Type* type = owner_; type != nullptr; type = type->parent) {
      if (depth_ == 1 && type->name == body_of_) return true;
    }
    return false;
  }

  std::string_view name_;
  const Type* owner_;
  int depth_ = 0;
  std::string_view keyword_;
  std::string_view body_of_;
};

bool explain_hidden(const Context& context, const Report& report, std::string_view name,
                    const Type* owner) {
  for (const Unit* unit = &context.unit; unit != nullptr; unit = unit->previous) {
    const bool mentions = std::ranges::any_of(unit->skipped, [&](const SkippedText& skipped) {
      return unit->source.text(skipped.range).find(name) != std::string_view::npos;
    });
    if (!mentions) continue;
    Reporter ignored(context.reporter.options(), unit->source);
    const std::string text = blank_comments(unit->source, ignored).text;
    const auto found = DeclarationFinder(name, owner).search(text, unit->skipped);
    if (!found) continue;

    const Location location{&unit->source, found->range};
    const auto& [range, macro, needs_macro] = *found->skipped;
    if (needs_macro && macro.starts_with(kApiMacroPrefix)) {
      report.note(location, "API level {} and later have it", macro.substr(kApiMacroPrefix.size()));
    } else if (needs_macro && macro.starts_with(kCompatMacroPrefix)) {
      report.note(location, "it is deprecated; compatibility level {} and older have it",
                  macro.substr(kCompatMacroPrefix.size()));
    } else {
      report.note(location, "it is declared only if {} is {}", macro,
                  needs_macro ? "defined" : "not defined");
    }
    return true;
  }
  return false;
}

// The names that a definition declares.
struct DeclaredNames {
  std::vector<syntax::Name> names;

  void add(const List<syntax::Declarator>& declarators) {
    for (const syntax::Declarator& declarator : declarators) {
      if (!declarator.owner && extender_parameter(declarator) == nullptr)
        names.push_back(declarator.name);
    }
  }
  void operator()(const syntax::Declaration* declaration) { add(declaration->declarators); }
  void operator()(const syntax::Delegate& delegate) { add(delegate.signature->declarators); }
  void operator()(const syntax::Struct& structure) { names.push_back(structure.name); }
  void operator()(const syntax::Enum& enumeration) {
    names.push_back(enumeration.name);
    add(enumeration.values);
  }
  template <typename Other>
  void operator()(const Other& /*other*/) {}
};

// Function bodies find what is below them, but declarations do not, and nothing finds a macro.
bool explain_later(const Context& context, const Report& report, const syntax::Name& name) {
  DeclaredNames declared;
  const MacroDefinition* macro = name.identifier->macro;
  if (macro != nullptr && macro->location.source == &context.unit.source) {
    declared.names.push_back({name.identifier, macro->location.range});
  }
  for (const syntax::Definition& definition : context.definitions)
    std::visit(declared, definition.form);
  const auto found = std::ranges::find_if(declared.names, [&](const syntax::Name& other) {
    return other.identifier == name.identifier && other.range.begin > name.range.begin;
  });
  if (found == declared.names.end()) return false;
  report.note(context.at(found->range),
              "it is only declared further down; move this above its first use");
  return true;
}

// Too many names are one letter away from a short keyword.
bool is_long_keyword(const Identifier& name) { return name.token != 0 && name.key.size() > 3; }

// `offer` shows the candidates to a NearestName.
template <typename Offer>
void explain(Context& context, const Report& report, const syntax::Name& name, const Type* owner,
             Offer offer) {
  if (!report || context.suggestions_left == 0) return;
  --context.suggestions_left;
  if (context.index != nullptr) context.index->missing_names.push_back({name.range, owner});
  if (owner == nullptr && explain_later(context, report, name)) return;
  const bool is_hidden = explain_hidden(context, report, name.text(), owner);
  const std::string replacement = replacement_for(context.unit, owner, name.text()).advice;
  if (!replacement.empty()) report.hint("{}{}", is_hidden ? "" : "it is obsolete; ", replacement);
  if (is_hidden || !replacement.empty()) return;
  NearestName nearest(name.text());
  offer(nearest);
  context.reporter.suggest(report, name.range, nearest.best());
}

}  // namespace

void report_unknown_name(Context& context, const syntax::Name& name) {
  if (name.identifier->maybe_undeclared) return;
  if (context.function != nullptr &&
      !context.function->unknown_names.insert(name.identifier).second)
    return;
  const Report report =
      context.report(Problem::UndeclaredName, name.range, "'{}' is not declared", name.text());
  explain(context, report, name, nullptr, [&](NearestName& nearest) {
    context.unit.names.for_each([&](const Identifier& known) {
      if (known.global != nullptr || known.local != nullptr || known.macro != nullptr ||
          is_long_keyword(known)) {
        nearest.consider(known.key);
      }
    });
  });
}

void report_unknown_type(Context& context, const syntax::Name& name) {
  if (std::exchange(name.identifier->maybe_undeclared, true)) return;
  const Report report =
      context.report(Problem::UnknownType, name.range, "there is no type '{}'", name.text());
  explain(context, report, name, nullptr, [&](NearestName& nearest) {
    context.unit.names.for_each([&](const Identifier& known) {
      const bool is_type = known.global != nullptr && known.global->kind == SymbolKind::Type;
      if (is_type || known.macro != nullptr || is_long_keyword(known)) nearest.consider(known.key);
    });
  });
}

void report_unknown_member(Context& context, const Type& owner, const syntax::Name& name) {
  if (name.identifier->maybe_undeclared) return;
  const Report report = context.report(Problem::UnknownMember, name.range,
                                       "'{}' has no member '{}'", owner, name.text());
  explain(context, report, name, &owner, [&](NearestName& nearest) {
    context.unit.members.for_each([&](const MemberEntry& member) {
      if (derives_from(owner, *member.symbol->owner)) nearest.consider(member.symbol->name);
    });
  });
}

void report_early_use(Context& context, const syntax::Name& name, const Symbol& symbol) {
  const Report report =
      context.report(Problem::UsedTooEarly, name.range, "'{}' is used above its {}", symbol,
                     symbol.kind == SymbolKind::Function ? "definition" : "declaration");
  report.note(symbol.location, "it is declared here");
  if (symbol.kind == SymbolKind::Function) {
    report.hint("move the function up; only AGS 4 can call one that is defined further down");
  }
}

}  // namespace ccs::compiler
