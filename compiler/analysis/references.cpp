#include "compiler/analysis/references.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/analysis/description.h"

namespace ccs::analysis {
namespace {

using namespace compiler;
using Role = Occurrence::Role;

std::string_view owner_name(const Symbol& symbol) {
  return symbol.owner != nullptr ? symbol.owner->name : "";
}

bool are_namesakes(const Occurrence& a, const Occurrence& b) {
  if (a.name != b.name || a.parameter != b.parameter) return false;
  if (a.symbol == nullptr || b.symbol == nullptr) return a.symbol == b.symbol;
  return a.symbol->kind == b.symbol->kind && a.symbol->name == b.symbol->name &&
         owner_name(*a.symbol) == owner_name(*b.symbol);
}

// The namesakes that have one first declaration.
struct Family {
  void add(Mention mention) {
    mentions.push_back(mention);
    const Role role = mention.name->role;
    const bool is_shared = mention.file->kind() != CheckedFile::Kind::PrivateScript;
    const bool is_function =
        mention.name->symbol != nullptr && mention.name->symbol->kind == SymbolKind::Function;
    is_imported |= role == Role::Declaration;
    is_exported |= is_shared && role == (is_function ? Role::Definition : Role::Export);
    // What a script both imports and defines, it has only declared ahead.
    is_defined |= role == Role::Definition &&
                  (is_shared || origin_of(*mention.name).source == &mention.file->unit().source);
  }

  bool is_open() const { return is_imported && !is_defined; }

  std::vector<Mention> mentions;
  bool is_imported = false;
  bool is_exported = false;
  bool is_defined = false;
};

bool is_linked(const Occurrence& name) {
  return name.symbol != nullptr && !name.is_parameter() &&
         (name.symbol->kind == SymbolKind::Function || name.symbol->kind == SymbolKind::Global);
}

// In the order of their first calls.
class CallList {
 public:
  void add(const Mention& other, const Span& place) {
    const auto [known, is_new] =
        indexes_.try_emplace({other.name->name, span_of(origin_of(*other.name))}, all.size());
    if (is_new) all.push_back({other, {}});
    if (places_.emplace(known->second, place).second) all[known->second].places.push_back(place);
  }

  std::vector<Calls> all;

 private:
  std::map<std::pair<std::string_view, Span>, std::size_t> indexes_;
  std::set<std::pair<std::size_t, Span>> places_;
};

}  // namespace

std::vector<Mention> find_mentions(Files files, const Occurrence& target) {
  std::map<Span, Family> families;
  for (const CheckedFile* file : files) {
    for (const Occurrence& name : file->index().occurrences) {
      if (are_namesakes(name, target)) families[span_of(origin_of(name))].add({file, &name});
    }
  }
  const Span origin = span_of(origin_of(target));
  const Family& own = families[origin];
  const bool joins_others =
      is_linked(target) && (own.is_open() || own.is_exported) &&
      std::ranges::any_of(families, [](const auto& entry) { return entry.second.is_open(); });

  std::vector<Mention> found;
  for (const auto& [place, family] : families) {
    // #ifndef often comes before the definition.
    const bool tests_macro = target.symbol == nullptr && (place == Span{} || origin == Span{});
    if (&family == &own || tests_macro ||
        (joins_others && (family.is_open() || family.is_exported))) {
      found.insert(found.end(), family.mentions.begin(), family.mentions.end());
    }
  }
  return found;
}

std::vector<Span> find_definitions(Files files, const Occurrence& target) {
  const std::vector<Mention> mentions = find_mentions(files, target);
  std::set<Span> places;
  for (const Role role : {Role::Definition, Role::Declaration}) {
    for (const Mention& mention : mentions) {
      if (mention.name->role != role) continue;
      // A room may define for itself what a header imports.
      if (role == Role::Definition && mention.name->symbol == target.symbol)
        return {mention.span()};
      places.insert(mention.span());
    }
    if (!places.empty()) return {places.begin(), places.end()};
  }
  return {span_of(location_of(target))};
}

Mention defining_mention(Files files, Mention mention) {
  for (const Mention& other : find_mentions(files, *mention.name)) {
    if (other.name->declares() && other.name->role > mention.name->role) mention = other;
  }
  return mention;
}

std::vector<Calls> find_callers(Files files, const Occurrence& function) {
  CallList callers;
  for (const Mention& call : find_mentions(files, function)) {
    const NameIndex::Scope* body = call.file->function_at(call.name->range.begin);
    if (call.name->role != Role::Use || body == nullptr) continue;
    const std::span<const Occurrence> head = call.file->occurrences_at(body->range.begin);
    if (!head.empty()) callers.add({call.file, &head.back()}, call.span());
  }
  return std::move(callers.all);
}

std::vector<Calls> find_callees(Files files, const Occurrence& function) {
  CallList callees;
  for (const auto& [file, head] : find_mentions(files, function)) {
    const NameIndex::Scope* body = file->function_at(head->range.begin);
    if (head->role != Role::Definition || body == nullptr) continue;
    for (const Occurrence& name : file->index().occurrences) {
      if (name.role == Role::Use && name.symbol != nullptr && !name.is_parameter() &&
          name.symbol->kind == SymbolKind::Function &&
          file->is_in_scope(body->range, name.range.begin)) {
        callees.add({file, &name}, file->span_of(name.range));
      }
    }
  }
  for (Calls& calls : callees.all) calls.function = defining_mention(files, calls.function);
  return std::move(callees.all);
}

}  // namespace ccs::analysis
