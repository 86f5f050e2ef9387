#include "compiler/analysis/rename.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/analysis/description.h"
#include "compiler/analysis/pieces.h"
#include "compiler/base/limits.h"
#include "compiler/syntax/grammar.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> reason, Args&&... args) {
  throw Refusal(fmt::format(reason, std::forward<Args>(args)...));
}

const Symbol* own_member(const Unit& unit, const Type& owner, std::string_view name) {
  const Identifier* word = unit.names.find(name);
  const MemberEntry* entry =
      word != nullptr ? unit.members.find({owner.id, word->key.data()}) : nullptr;
  return entry != nullptr ? entry->symbol : nullptr;
}

bool is_local_name(const Occurrence& name) {
  return name.is_parameter() || (name.symbol != nullptr && name.symbol->kind == SymbolKind::Local);
}

const Type* owner_of(const Occurrence& name) {
  return name.symbol != nullptr && !name.is_parameter() ? name.symbol->owner : nullptr;
}

bool covers(const std::vector<Range>& ranges, std::uint32_t offset) {
  const auto next = std::ranges::upper_bound(ranges, offset, {}, &Range::begin);
  return next != ranges.begin() && offset < next[-1].end;
}

class Renamer {
 public:
  Renamer(Files files, Mention target, std::string_view new_name)
      : files_(files),
        target_(*target.name),
        old_(target_.name),
        new_(new_name),
        owner_(owner_of(target_)),
        is_local_(is_local_name(target_)) {}

  Renaming run() && {
    if (!ascii::is_identifier(new_) || new_.size() > kMaxNameLength)
      refuse("'{:.40}' cannot be a name", new_);
    result_.mentions = find_mentions(files_, target_);
    for (const Mention& mention : result_.mentions) take(mention);
    require_definition();
    for (const CheckedFile* file : files_) {
      if (new_ != old_) check_linking(*file);
      if (!sees_target(*file)) continue;
      viewers_.insert(file);
      if (new_ != old_) check_new_name(*file);
      require_understood(*file);
      take_companions(*file);
    }
    if (is_in_macro_) require_one_meaning_in_macros();
    for (const CheckedFile* file : files_) take_unchecked_text(*file);
    return std::move(result_);
  }

 private:
  enum class Meaning { Target, Other, Unknown };

  void take(const Mention& mention) {
    taken_.insert(mention.name);
    is_exported_ = is_exported_ || mention.name->role == Occurrence::Role::Export;
    is_imported_ = is_imported_ || mention.name->role == Occurrence::Role::Declaration;
    origins_.insert(span_of(origin_of(*mention.name)));
    if (mention.name->declares()) require_renameable(mention);
    if (mention.file->is_written(*mention.name)) {
      result_.spans.insert(mention.span());
    } else {
      is_in_macro_ = true;
    }
    if (const NameIndex::Scope* body = mention.file->function_at(mention.name->range.begin))
      bodies_.insert(body);
  }

  void require_definition() const {
    if (target_.symbol != nullptr && target_.symbol->kind == SymbolKind::Type) return;
    const auto defines = [](const Mention& mention) {
      return mention.name->role == Occurrence::Role::Definition;
    };
    const auto uses = [](const Mention& mention) { return !mention.name->declares(); };
    if (is_local_ || std::ranges::any_of(result_.mentions, defines) ||
        std::ranges::none_of(result_.mentions, uses)) {
      return;
    }
    refuse("no script defines '{}', so its name is not the game's to choose", old_);
  }

  // In an entry, many scripts include one header, so each has its own copy of the owner.
  const Type* owner_in(const CheckedFile& file) const {
    const Identifier* name = owner_ != nullptr ? file.unit().names.find(owner_->name) : nullptr;
    return name != nullptr && name->global != nullptr ? name->global->type : nullptr;
  }

  bool sees_target(const CheckedFile& file) const {
    const auto is_here = [&](const Mention& mention) { return mention.file == &file; };
    if (std::ranges::any_of(result_.mentions, is_here)) return true;
    const Identifier* name = file.unit().names.find(old_);
    if (is_local_ || name == nullptr) return false;
    if (target_.symbol == nullptr)
      return name->macro != nullptr && origins_.contains(span_of(name->macro->location));
    const Type* owner = owner_in(file);
    const Symbol* symbol = owner != nullptr ? own_member(file.unit(), *owner, old_) : name->global;
    return symbol != nullptr && origins_.contains(span_of(symbol->first_declared));
  }

  [[noreturn]] void refuse_taken(Location other) const {
    if (other.source == nullptr) refuse("'{}' is a word of the language", new_);
    refuse("'{}' is already declared, at {}", new_, describe(span_of(other)));
  }

  static bool is_related(const Type* a, const Type* b) {
    return a != nullptr && b != nullptr && (derives_from(*a, *b) || derives_from(*b, *a));
  }

  // An attribute also has the names of its accessors.
  bool has_new_name(const Symbol& member) const {
    if (member.kind == SymbolKind::Attribute && member.name == attribute_of_accessor(new_))
      return member.name != old_;
    return member.name == new_ ||
           (kind_of(target_) == NameKind::Attribute && attribute_of_accessor(member.name) == new_);
  }

  void check_members(const CheckedFile& file) const {
    const Type* owner = owner_in(file);
    if (owner == nullptr) return;
    file.unit().members.for_each([&](const MemberEntry& entry) {
      if (has_new_name(*entry.symbol) && is_related(owner, entry.symbol->owner))
        refuse_taken(entry.symbol->location);
    });
  }

  void check_new_name(const CheckedFile& file) const {
    check_members(file);
    const Identifier* word = file.unit().names.find(new_);
    if (word == nullptr) return;
    if (word->macro != nullptr) refuse_taken(word->macro->location);
    const Symbol* global = word->global != nullptr ? word->global : word->fallback;
    const bool is_bare = owner_ == nullptr || std::ranges::any_of(result_.mentions, [&](auto use) {
                           return !use.name->declares() && !follows_dot(use);
                         });
    if (word->token != 0 || (global != nullptr && is_bare))
      refuse_taken(global != nullptr ? global->location : Location{});
    for (const Occurrence& other : file.index().occurrences) {
      if (other.name == new_ && clashes({&file, &other}, is_bare)) refuse_taken(location_of(other));
    }
  }

  // A script exports all its functions.
  bool is_linked() const {
    return is_exported_ || kind_of(target_) == NameKind::Function ||
           kind_of(target_) == NameKind::Method;
  }

  // The linker could take this one for another of the new name, or the other for this.
  void check_linking(const CheckedFile& file) const {
    if (!is_linked()) return;
    using enum Occurrence::Role;
    const auto name_of = [](const Type* type) { return type != nullptr ? type->name : ""; };
    for (const Occurrence& other : file.index().occurrences) {
      if (other.name != new_ || other.symbol == nullptr || other.is_parameter() ||
          name_of(owner_of(other)) != name_of(owner_)) {
        continue;
      }
      const bool is_offered =
          file.kind() != CheckedFile::Kind::PrivateScript &&
          other.role == (other.symbol->kind == SymbolKind::Function ? Definition : Export);
      if (other.role == Declaration || (is_imported_ && is_offered))
        refuse_taken(location_of(other));
    }
  }

  static bool follows_dot(const Mention& mention) {
    const CheckedFile& file = *mention.file;
    return file.token_kind(file.tokens_before(mention.name->range.begin) - 1) == '.';
  }

  // Whether one of the two would hide the other.
  bool clashes(const Mention& other, bool is_bare) const {
    if (target_.symbol == nullptr) return true;
    if (follows_dot(other) || !is_bare) return false;
    if (other.name->is_parameter() && other.name->symbol == target_.symbol) return true;
    const NameIndex::Scope* body = other.file->function_at(other.name->range.begin);
    if (is_local_ || owner_ != nullptr) return bodies_.contains(body);
    return body != nullptr || owner_of(*other.name) == nullptr ||
           target_.symbol->kind == SymbolKind::Type;
  }

  // An error can hide what a name means.
  void require_understood(const CheckedFile& file) const {
    if (!has_errors(file.diagnostics())) return;
    for (const auto& [kind, range] : file.index().tokens) {
      if (file.text(range) != old_ || !file.occurrences_at(range.begin).empty() ||
          (is_local_ && !bodies_.contains(file.function_at(range.begin)))) {
        continue;
      }
      refuse("an error hides what '{}' means at {}; fix that first", old_,
             describe(file.span_of(range)));
    }
  }

  void take_companions(const CheckedFile& file) {
    const NameKind kind = kind_of(target_);
    if (kind != NameKind::Attribute && kind != NameKind::Struct) return;
    const std::string_view owner = owner_ != nullptr ? owner_->name : old_;
    for (const Occurrence& name : file.index().occurrences) {
      if (kind_of(name) != NameKind::Method || name.symbol->owner->name != owner) continue;
      const bool belongs = kind == NameKind::Attribute
                               ? attribute_of_accessor(name.name) == old_
                               : name.name == old_ && file.has(Feature::Constructors);
      if (!belongs) continue;
      if (!file.is_written(name))
        refuse("a macro brings in '{}' at {}", name.name, describe(file.span_of(name.range)));
      result_.spans.insert(file.span_of({name.range.end - to_u32(old_.size()), name.range.end}));
    }
  }

  // Whether a member of the old name can only be the target.
  bool is_only_member(const CheckedFile& file) const {
    bool is_only = !has_global(file);
    file.unit().members.for_each([&](const MemberEntry& entry) {
      is_only =
          is_only && (entry.symbol->name != old_ || entry.symbol->owner->name == owner_->name);
    });
    return is_only;
  }

  // The compiler never learns what a word means in a macro's text or in an inactive line.
  void take_unchecked_text(const CheckedFile& file) {
    const std::string_view text = file.text();
    const bool has_names = text.find(old_) != text.npos || text.find(new_) != text.npos;
    if (file.unit().source.is_api() || !has_names) return;
    std::string_view last;
    std::size_t end_of_prose = 0;
    for_each_piece(text, [&](const Piece& piece) {
      const std::string_view before = std::exchange(last, piece.text);
      if (before == "#" && (piece.text == "error" || piece.text.ends_with("region")))
        end_of_prose = text.find_first_of("\r\n", piece.begin);
      if (before != "#" && piece.begin >= end_of_prose) take_word(file, piece, before == ".");
    });
  }

  void take_word(const CheckedFile& file, const Piece& word, bool is_selected) {
    const std::uint32_t end = to_u32(word.end());
    if (word.text == new_ && new_ != old_ && !is_selected) check_inactive_name(file, end - 1);
    const bool is_accessor =
        kind_of(target_) == NameKind::Attribute && attribute_of_accessor(word.text) == old_;
    if (word.text != old_ && !is_accessor) return;
    const Range range{end - to_u32(old_.size()), end};
    const Meaning meaning = meaning_at(file, range.begin, is_selected || is_accessor);
    if (meaning == Meaning::Other) return;
    (meaning == Meaning::Target ? result_.spans : result_.doubtful).insert(file.span_of(range));
  }

  void check_inactive_name(const CheckedFile& file, std::uint32_t offset) const {
    if (owner_ != nullptr || !viewers_.contains(&file) ||
        !covers(file.index().inactive_lines, offset) ||
        (is_local_ && !bodies_.contains(file.function_at(offset)))) {
      return;
    }
    refuse("'{}' is already used, in the inactive line at {}", new_,
           describe(file.span_of({offset, offset})));
  }

  Meaning meaning_at(const CheckedFile& file, std::uint32_t offset, bool is_selected) const {
    const bool is_viewer = viewers_.contains(&file);
    if (is_selected && owner_ == nullptr) return Meaning::Other;
    if (covers(file.index().macro_texts, offset)) {
      const bool has_users = is_in_macro_ || target_.symbol == nullptr;
      if (!is_viewer && !(has_users && file.is_header())) return Meaning::Other;
      if (is_in_macro_ || target_.symbol == nullptr) return Meaning::Target;
    } else if (!covers(file.index().inactive_lines, offset)) {
      return Meaning::Other;
    }
    if (is_local_ && !bodies_.contains(file.function_at(offset))) return Meaning::Other;
    if (target_.symbol != nullptr && !is_selected) {
      if (const std::optional<Meaning> local = meaning_among_locals(file, offset)) return *local;
    }
    if (!is_viewer) return could_import(file) ? Meaning::Unknown : Meaning::Other;
    return owner_ == nullptr || is_only_member(file) ? Meaning::Target : Meaning::Unknown;
  }

  // Nothing if no local decides it. Inner scopes come first.
  std::optional<Meaning> meaning_among_locals(const CheckedFile& file, std::uint32_t offset) const {
    const auto is_taken = [&](const Occurrence& name) { return taken_.contains(&name); };
    bool has_namesake = has_global(file);
    for (const auto& [scope, local] : file.index().locals) {
      if (local->name != old_) continue;
      const std::uint32_t declared = local->location.range.begin;
      const bool is_target = std::ranges::any_of(file.occurrences_at(declared), is_taken);
      if (file.is_in_scope(scope, offset)) return is_target ? Meaning::Target : Meaning::Other;
      has_namesake = has_namesake || (!is_target && bodies_.contains(file.function_at(declared)));
    }
    // Outside the target's scope, it may still be the declaration in another branch.
    return is_local_ && has_namesake ? std::optional(Meaning::Unknown) : std::nullopt;
  }

  bool has_global(const CheckedFile& file) const {
    const Identifier* word = file.unit().names.find(old_);
    return word != nullptr && word->global != nullptr;
  }

  // For a file that does not see the target, but might with other macros defined.
  bool could_import(const CheckedFile& file) const {
    return (file.is_header() || is_linked()) && !has_global(file);
  }

  void require_one_meaning_in_macros() const {
    for (const CheckedFile* file : files_) {
      for (const Occurrence& name : file->index().occurrences) {
        if (name.name != old_ || file->is_written(name) || taken_.contains(&name)) continue;
        refuse("a macro uses '{}' for this, and at {} for something else", old_,
               describe(file->span_of(name.range)));
      }
    }
  }

  Files files_;
  const Occurrence& target_;
  std::string_view old_;
  std::string_view new_;
  const Type* owner_;
  bool is_local_;
  bool is_exported_ = false;
  bool is_imported_ = false;
  bool is_in_macro_ = false;
  std::set<const Occurrence*> taken_;
  std::set<Span> origins_;
  std::set<const NameIndex::Scope*> bodies_;  // The functions that mention it.
  std::set<const CheckedFile*> viewers_;
  Renaming result_;
};

}  // namespace

std::string describe(const Span& span) {
  return fmt::format("{}:{}", file_name(span.path), span.begin.line + 1);
}

void require_renameable(Mention target) {
  const Occurrence& name = *target.name;
  const Location origin = name.is_parameter() ? location_of(name) : origin_of(name);
  if (origin.source == nullptr || origin.is_api())
    refuse("'{}' is not declared by the game's scripts", name.name);
  if (origin.is_foreign()) {
    refuse("'{}' comes from the AGS Editor or a plugin; rename it there", name.name);
  }
  if (kind_of(name) != NameKind::Method) return;
  const Type& owner = *name.symbol->owner;
  const std::string_view attribute = attribute_of_accessor(name.name);
  const Symbol* member = own_member(target.file->unit(), owner, attribute);
  if (member != nullptr && member->kind == SymbolKind::Attribute) {
    refuse("'{}' belongs to the attribute '{}'; rename that", name.name, attribute);
  }
  if (name.name == owner.name && target.file->has(Feature::Constructors)) {
    refuse("a constructor has the name of its struct; rename that");
  }
}

Renaming plan_rename(Files files, Mention target, std::string_view new_name) {
  require_renameable(target);
  return Renamer(files, target, new_name).run();
}

}  // namespace ccs::analysis
