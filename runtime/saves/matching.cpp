#include "runtime/saves/matching.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "runtime/saves/enums.h"
#include "support/ascii.h"

namespace ccs::saves {
namespace {

constexpr std::string_view kOf = "::";

// For a list of types, such as a signature.
template <typename Rename>
std::string rename_words(std::string_view text, Rename rename) {
  std::string renamed;
  while (!text.empty()) {
    const auto length = std::ranges::find_if_not(text, ascii::is_word) - text.begin();
    const std::string word(
        text.substr(0, std::max<std::size_t>(static_cast<std::size_t>(length), 1)));
    renamed += rename(word);
    text.remove_prefix(word.size());
  }
  return renamed;
}

// Renames names that must differ from each other. A host goes on declaring a rename long after its
// saves have the new name, and the old one may since have been given to something else. So a name
// stays if its new one is taken. A dropped name stays too, unless another item takes it.
template <typename Items, typename NameOf>
void rename_all(Items& items, NameOf name_of, const Renames& renames,
                const std::vector<std::string>& prefixes) {
  const auto find = [&](const std::string& name) -> const std::string* {
    for (const std::string& prefix : prefixes) {
      if (const auto found = renames.find(prefix + name); found != renames.end())
        return &found->second;
    }
    return nullptr;
  };
  if (renames.empty()) return;
  std::set<std::string> taken;
  for (auto& item : items) {
    if (find(std::invoke(name_of, item)) == nullptr) taken.insert(std::invoke(name_of, item));
  }
  std::vector<std::string*> dropped;
  std::set<std::string> given;
  for (auto& item : items) {
    std::string& name = std::invoke(name_of, item);
    const std::string* next = find(name);
    if (next == nullptr || taken.contains(*next)) continue;
    if (next->empty()) {
      dropped.push_back(&name);
    } else {
      given.insert(name = *next);
    }
  }
  for (std::string* name : dropped) {
    if (given.contains(*name)) name->clear();
  }
}

const std::string& renamed_in(const Renames& renames, const std::string& name) {
  const auto found = renames.find(name);
  return found != renames.end() && !found->second.empty() ? found->second : name;
}

bool is_dropped_in(const Renames& renames, const std::string& name) {
  const auto found = renames.find(name);
  return found != renames.end() && found->second.empty();
}

// Marks the fields or enum values that are dropped, one by one or with one of their owners.
template <typename Members>
void mark_dropped(Members& members, const Renames& renames,
                  const std::vector<std::string>& owners) {
  for (auto& member : members) {
    member.is_dropped =
        member.name.empty() || std::ranges::any_of(owners, [&](const std::string& owner) {
          if (owner.empty()) return is_dropped_in(renames, member.name);
          return is_dropped_in(renames, owner) ||
                 is_dropped_in(renames, owner + '.' + member.name) ||
                 is_dropped_in(renames, owner + std::string(kOf) + member.name);
        });
  }
}

void rename_all(std::vector<std::string>& names, const Renames& renames,
                const std::vector<std::string>& prefixes = {""}) {
  rename_all(names, std::identity(), renames, prefixes);
}

}  // namespace

void Matching::rename_types(Snapshot& snapshot, const Renames& renames) {
  if (renames.empty()) return;
  Layouts& layouts = snapshot.layouts;
  std::map<std::string, std::string> structs;
  for (Word i = 0; i < layouts.size(); ++i) {
    const Layout& layout = layouts[LayoutId{i}];
    if (layout.is(Layout::Kind::Struct)) structs.emplace(layout.name, layout.name);
    for (const std::string& ancestor : layout.ancestors) structs.emplace(ancestor, ancestor);
  }
  for (const ObjectType& type : snapshot.types) {
    for (const std::string& key : type.lineage) {
      structs.emplace(ObjectType::name_in(key), ObjectType::name_in(key));
    }
  }
  rename_all(structs, &decltype(structs)::value_type::second, renames, {""});
  Renames members = renames;
  for (auto& [old_name, name] : members) name = without_owner(name);

  for (Word i = 0; i < layouts.size(); ++i) {
    Layout& layout = layouts[LayoutId{i}];
    if (layout.is_enum()) {
      rename_all(layout.enumerators, &Layout::Enumerator::name, members,
                 {layout.name + std::string(kOf), ""});
      mark_dropped(layout.enumerators, renames, {layout.name, ""});
      layout.size_enumerator = renamed_in(members, layout.size_enumerator);
    }
    if (!layout.is(Layout::Kind::Struct)) continue;
    std::vector<std::string> prefixes;
    std::vector<std::string> owners;
    const auto rename = [&](std::string& name) {
      prefixes.insert(prefixes.end(), {name + std::string(kOf), name + '.'});
      owners.insert(owners.end(), {name, structs[name]});
      name = structs[name];
    };
    rename(layout.name);
    std::ranges::for_each(layout.ancestors, rename);
    rename_all(layout.fields, &Layout::Field::name, members, prefixes);
    mark_dropped(layout.fields, renames, owners);
    layout.signature = rename_words(
        layout.signature, [&](const std::string& word) { return renamed_in(renames, word); });
  }
  for (ObjectType& type : snapshot.types) {
    for (std::string& key : type.lineage) {
      const std::string name(ObjectType::name_in(key));
      key.replace(key.size() - name.size(), name.size(), structs[name]);
    }
  }
}

Matching::Matching(const Snapshot& snapshot, Catalog& catalog, const Renames& renames,
                   std::optional<ModulePlaces> modules, Losses& losses)
    : snapshot_(snapshot),
      catalog_(catalog),
      renames_(renames),
      modules_(modules ? *std::move(modules) : match_by_name()) {
  for (std::uint32_t i = 0; i < modules_.size(); ++i) {
    const SavedModule& saved = snapshot.modules[i];
    if (!is_verbatim(i)) continue;
    const Module& now = *catalog.modules()[modules_[i].value()];
    if (fingerprint_of(now) == saved.fingerprint ||
        counted_fingerprint_of(now) == saved.fingerprint) {
      continue;
    }
    throw_error(
        Problem::NamelessModuleChanged,
        fmt::format("the module has changed, and {} no names in it (no sctoc), so its state can "
                    "only be restored into the very same object file",
                    saved.has_names ? "it now has" : "it had"),
        now.script.name);
  }
  match_variables(losses);
  match_enums(losses);
}

ModulePlaces Matching::match_by_name() const {
  std::vector<std::string> names;
  for (const SavedModule& saved : snapshot_.modules) names.push_back(saved.name);
  rename_all(names, renames_);
  std::map<std::string_view, std::uint32_t> counts;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& name = snapshot_.modules[i].name;
    const auto renamed = renames_.find(fmt::format("{}#{}", name, ++counts[name]));
    if (renamed != renames_.end()) names[i] = renamed->second;
  }
  return match_modules(snapshot_.modules, names, catalog_.modules());
}

void Matching::match_enums(Losses& losses) {
  Layouts& layouts = catalog_.layouts();
  // The array may be in another module than the one that counts up to its size.
  std::set<std::string_view> sizes;
  for (Word i = 0; i < catalog_.first_layout(); ++i)
    sizes.insert(layouts[LayoutId{i}].size_enumerator);
  std::set<std::string> changes;
  for (Word i = 0; i < catalog_.first_layout(); ++i) {
    const Layout& was = layouts[LayoutId{i}];
    const std::optional<LayoutId> now = was.is_enum() ? find_enum(LayoutId{i}) : std::nullopt;
    if (!now) continue;
    enums_[LayoutId{i}] = *now;
    const Renumbering& renumbering = layouts.renumbering(LayoutId{i}, *now);
    for (const auto& [number, successor] : renumbering) changed_numbers_.insert(number);
    const auto change =
        was.is_used_as_number ? describe_renumbering(was, renumbering, sizes) : std::nullopt;
    if (!change || !changes.insert(*change).second) continue;
    losses.add(
        Problem::StateNotConverted,
        fmt::format(
            "the enum '{}' is also used as an index or a plain number, and those cannot follow "
            "its renumbering: {}",
            was.name, *change),
        name_of_module(was.module));
  }
}

// The names of values are global, so they show an enum whose own name has changed.
std::optional<LayoutId> Matching::find_enum(LayoutId saved) const {
  const Layout& was = snapshot_.layouts[saved];
  ModuleLayouts* types = catalog_.types_of(module(was.module).value_or(kHost));
  if (types == nullptr) return std::nullopt;
  if (const auto same = types->find(was.name); same && snapshot_.layouts[*same].is_enum())
    return same;
  for (const Layout::Enumerator& named : was.enumerators) {
    if (const std::optional<LayoutId> other = types->find_enum_with(named.name)) return other;
  }
  return std::nullopt;
}

std::optional<std::int32_t> Matching::new_number(LayoutId from, LayoutId to,
                                                 std::int32_t number) const {
  // A variable that has become an int gets the number that its value has now.
  if (const auto now = enums_.find(from); now != enums_.end() && !snapshot_.layouts[to].is_enum())
    to = now->second;
  const Renumbering& renumbering = catalog_.layouts().renumbering(from, to);
  const auto moved = renumbering.find(number);
  return moved != renumbering.end() ? moved->second : number;
}

bool Matching::is_verbatim(std::uint32_t saved) const {
  const std::optional<std::uint32_t> now = module(saved);
  return now && !(snapshot_.modules[saved].has_names && has_names(*catalog_.modules()[*now]));
}

void Matching::match_variables(Losses& losses) {
  const std::vector<SavedVariable>& all = snapshot_.variables;
  std::set<std::uint32_t> filled;
  std::vector<std::size_t> removed;
  for (auto first = all.begin(); first != all.end();) {
    const std::uint32_t owner = first->module;
    const std::string owner_name = owner != kHost ? snapshot_.modules[owner].name : "";
    std::vector<std::string> names;
    for (auto next = first; next != all.end() && next->module == owner; ++next) {
      names.push_back(next->name);
    }
    rename_all(names, renames_, {owner_name + std::string(kOf), ""});
    for (const std::string& name : names) {
      const SavedVariable& variable = *first++;
      std::optional<Destination>& found = variables_.emplace_back(find(variable, name));
      if (found && found->global != kNone && !filled.insert(found->global).second) found.reset();
      if (found || variable.is_constant || snapshot_.layouts[variable.layout].size == 0) continue;
      removed.push_back(variables_.size() - 1);
    }
  }
  for (const std::size_t index : removed) {
    const SavedVariable& variable = all[index];
    const Subject subject = subject_of(variable);
    losses.add_removal(
        subject,
        variable.module == kHost || module(variable.module)
            ? subject.words + " no longer exists"
            : fmt::format("the module is not linked, so {} cannot be restored", subject.words),
        [&] { return successor_of(index, filled); });
  }
}

// With its module, or under its old name or its new one.
bool Matching::is_dropped(const SavedVariable& variable) const {
  if (renames_.empty()) return false;
  const std::string& owner = snapshot_.modules[variable.module].name;
  const std::string full_name = fmt::format("{}::{}", owner, variable.name);
  const std::string& now =
      renamed_in(renames_, renames_.contains(full_name) ? full_name : variable.name);
  return std::ranges::any_of(
      std::array{owner, variable.name, now, without_owner(now),
                 fmt::format("{}::{}", name_of_module(variable.module), without_owner(now))},
      [&](const std::string& name) { return is_dropped_in(renames_, name); });
}

// A new global of the same type that has the name in another module, or the same neighbours.
std::string Matching::successor_of(std::size_t saved, const std::set<std::uint32_t>& filled) const {
  const std::vector<SavedVariable>& all = snapshot_.variables;
  const std::vector<Global>& globals = catalog_.globals();
  const SavedVariable& variable = all[saved];
  const Layout& layout = snapshot_.layouts[variable.layout];
  const auto* value = snapshot_.data.at(variable.position);
  if (std::all_of(value, value + layout.size, [](auto byte) { return byte == 0; })) return {};

  const auto is_new = [&](std::uint32_t global) {
    return global != kNone && !filled.contains(global) && !globals[global].is_constant &&
           layout.resembles(snapshot_.layouts[globals[global].layout]);
  };
  for (std::uint32_t other = 0; other < catalog_.modules().size(); ++other) {
    if (is_new(catalog_.find_global(other, variable.name)))
      return fmt::format("{}::{}", catalog_.modules()[other]->script.name, variable.name);
  }

  const std::optional<std::uint32_t> owner = module(variable.module);
  if (!owner) return {};
  // The globals of a module lie side by side in both lists. Those that are gone make one gap.
  const auto is_gone = [&](std::size_t at) {
    return at < all.size() && all[at].module == variable.module && !variables_[at];
  };
  constexpr std::size_t kWidestGap = 64;
  std::size_t first = saved;
  std::size_t end = saved;
  while (is_gone(first - 1) && saved - first < kWidestGap) --first;
  while (is_gone(end) && end - saved < kWidestGap) ++end;
  const auto new_place = [&](std::size_t at) {
    const bool is_there = at < all.size() && all[at].module == variable.module && variables_[at];
    return is_there ? variables_[at]->global : kNone;
  };
  const auto own = std::ranges::find(globals, *owner, &Global::module);
  const std::size_t start = new_place(first - 1) != kNone
                                ? new_place(first - 1) + std::size_t{1}
                                : static_cast<std::size_t>(own - globals.begin());
  const auto global_at = [&](std::size_t at) {
    const std::size_t index = start + (at - first);
    return index < globals.size() && globals[index].module == *owner
               ? static_cast<std::uint32_t>(index)
               : kNone;
  };
  return is_new(global_at(saved)) && global_at(end) == new_place(end)
             ? globals[global_at(saved)].name
             : "";
}

std::optional<Destination> Matching::find(const SavedVariable& variable,
                                          const std::string& name) const {
  const std::optional<std::uint32_t> owner =
      variable.module == kHost ? kHost : module(variable.module);
  if (is_verbatim(variable.module)) {
    const Module& now = *catalog_.modules()[owner.value()];
    expect(variable.offset + std::uint64_t{snapshot_.layouts[variable.layout].size} <=
               now.globals_size,
           "a variable lies outside its module");
    return Destination{now.data.address + variable.offset, variable.layout, *owner, kNone, false};
  }
  std::uint32_t index = find_global(owner, name);
  // The rename may be another module's.
  if (index == kNone && !name.empty()) index = find_global(owner, variable.name);
  if (index == kNone) return std::nullopt;
  const Global& global = catalog_.globals()[index];
  return Destination{global.address, global.layout, global.module, index, global.is_constant};
}

std::uint32_t Matching::find_global(std::optional<std::uint32_t> module,
                                    const std::string& name) const {
  const std::size_t split = name.rfind(kOf);
  if (split == std::string::npos) {
    return module && !name.empty() ? catalog_.find_global(*module, name) : kNone;
  }
  for (const Module* other : catalog_.modules()) {
    if (other->script.name != std::string_view(name).substr(0, split)) continue;
    return find_global(catalog_.place_of(other), name.substr(split + kOf.size()));
  }
  return kNone;
}

std::optional<LayoutId> Matching::type(LayoutId saved) const {
  if (const auto now = enums_.find(saved); now != enums_.end()) return now->second;
  const Layout& layout = snapshot_.layouts[saved];
  const bool is_pointer = layout.is(Layout::Kind::Pointer);
  const Layout& named = is_pointer ? snapshot_.layouts[layout.element] : layout;
  if (ModuleLayouts* types = catalog_.types_of(module(named.module).value_or(kHost))) {
    const auto found = is_pointer ? types->find_element(named.name) : types->find(named.name);
    if (found && snapshot_.layouts[*found].kind == layout.kind) return found;
  }
  if (named.is_of_unlinked_module()) return find_unlinked(named, is_pointer);
  if (!named.is(Layout::Kind::Struct) || named.module == kHost || is_verbatim(named.module)) {
    return std::nullopt;
  }
  return find_elsewhere(named, is_pointer);
}

// The type stays as it is until a module that has it is linked. Meanwhile scripts may use its
// objects as those of a base, so their fields must be where the linked modules expect them.
std::optional<LayoutId> Matching::find_unlinked(const Layout& named, bool is_pointer) const {
  if (const std::optional<LayoutId> linked = find_elsewhere(named, is_pointer)) return linked;
  ModuleLayouts* types = catalog_.types_of(named.module);
  const std::optional<LayoutId> body = types != nullptr ? types->find(named.name) : std::nullopt;
  if (!body) return std::nullopt;
  Layouts& layouts = catalog_.layouts();
  if (layouts[*body].kind != named.kind) return std::nullopt;
  if (is_pointer) return types->find_element(named.name);
  for (const std::string& ancestor : layouts[*body].ancestors) {
    const std::optional<LayoutId> was = types->find(ancestor);
    const std::optional<LayoutId> is = was ? find_elsewhere(layouts[*was], false) : std::nullopt;
    if (was && is && !layouts.can_copy(*was, *is)) return std::nullopt;
  }
  return body;
}

// The module that described the struct is gone or has lost it, but others may share its header.
std::optional<LayoutId> Matching::find_elsewhere(const Layout& named, bool is_pointer) const {
  for (std::uint32_t module = 0; module < catalog_.modules().size(); ++module) {
    ModuleLayouts* types = catalog_.types_of(module);
    const std::optional<LayoutId> body = types != nullptr ? types->find(named.name) : std::nullopt;
    if (!body || snapshot_.layouts[*body].location != named.location) continue;
    return is_pointer ? types->find_element(named.name) : body;
  }
  return std::nullopt;
}

const Function* Matching::function(std::uint32_t module, const std::string& saved_name) const {
  const Function* renamed = catalog_.find_function(module, new_name(saved_name));
  return renamed != nullptr ? renamed : catalog_.find_function(module, saved_name);
}

std::string Matching::with_new_names(std::string_view text) const {
  return rename_words(text, [&](const std::string& word) { return new_name(word); });
}

std::string Matching::new_name(const std::string& name) const {
  const std::size_t split = name.find(kOf);
  if (split == std::string::npos) return renamed_in(renames_, name);
  const std::string owner = name.substr(0, split);
  return fmt::format("{}::{}", renamed_in(renames_, owner),
                     without_owner(renamed_in(renames_, name)));
}

const std::string& Matching::name_of_module(std::uint32_t saved) const {
  const std::optional<std::uint32_t> now = module(saved);
  return now ? catalog_.modules()[*now]->script.name : snapshot_.modules[saved].name;
}

Subject Matching::subject_of(const SavedVariable& variable) const {
  if (variable.module == kHost)
    return {fmt::format("the host's variable '{}'", variable.name),
            {},
            variable.name,
            is_dropped_in(renames_, variable.name)};
  return {variable.name.empty() ? "its globals" : fmt::format("the global '{}'", variable.name),
          name_of_module(variable.module), variable.name, is_dropped(variable)};
}

}  // namespace ccs::saves
