#include "framework/entries/loader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "ccscript/saves.h"
#include "framework/entries/handlers.h"
#include "framework/events/problems.h"
#include "support/losses.h"

namespace ccs::framework {
namespace {

using Group = std::vector<Entry*>;

struct Build {
  Script script;
  Provenance provenance;

  // Of two that export one name, the one that was loaded later counts.
  Scope scope() const {
    Scope seen;
    for (const Entry* entry : provenance.visible) seen.modules.push_back(*entry->module);
    std::ranges::reverse(seen.modules);
    return seen;
  }
};

Diagnostics errors_among(Diagnostics diagnostics) {
  std::erase_if(diagnostics, std::not_fn(is_error));
  return diagnostics;
}

std::string text_of(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += to_text(diagnostic);
  return text;
}

RestoreOptions options_of(const Selection& selection, bool is_started) {
  RestoreOptions options{.accept = [](const RestoreReport&) { return true; }};
  if (selection.options != nullptr) options = *selection.options;
  if (!is_started) options.hook.clear();
  return options;
}

bool sees_any(const Entry& entry, const Group& group) {
  return std::ranges::find_first_of(entry.provenance.visible, group) !=
         entry.provenance.visible.end();
}

// Whether the file has gone with a dependency that was compiled from it.
bool is_file_of_the_gone(const Entry& entry, const std::string& path) {
  return std::ranges::any_of(entry.provenance.visible, [&](const Entry* dependency) {
    return dependency->is_gone &&
           std::ranges::count(dependency->provenance.sources, path, &SourceStamp::path) != 0;
  });
}

}  // namespace

class Loader::Update : Parts {
 public:
  Update(const Parts& parts, EntrySource& source, const Selection& selection)
      : Parts(parts),
        source_(source),
        selection_(selection),
        options_(options_of(selection, lifecycle.is_started())),
        header_(engine.script_header()) {}

  Diagnostics run() && {
    discover();
    if (selection_.kind == Selection::Kind::One) {
      fail(catching([&] { entries.require(selection_.id); }).diagnostics());
    }
    link_the_unlinked();
    const std::vector<Group> groups = select_groups();
    reload(groups);
    lifecycle.update_blockers();
    if (!groups.empty()) link_the_unlinked();
    report_the_unlinked();
    set_aside_the_gone();
    return std::move(errors_);
  }

 private:
  bool is_selected(const Entry& entry) const {
    return selection_.kind != Selection::Kind::One || entry.manifest.id == selection_.id;
  }

  void fail(const Diagnostics& diagnostics) {
    report(diagnostics);
    append(errors_, errors_among(diagnostics));
  }

  void discover() {
    Diagnostics problems;
    std::vector<Manifest> found = source_.discover(problems);
    fail(problems);
    const Group known(entries.in_order().begin(), entries.in_order().end());
    for (Entry* entry : known) {
      entry->is_gone = true;
      if (!entry->module) old_problems_[entry] = text_of(entry->problems());
    }
    for (Manifest& manifest : found) {
      if (is_being_rewritten(manifest, known)) continue;
      Entry* entry = identify(manifest, found, known);
      if (entry == nullptr) {
        entries.add(manifest);
      } else {
        entry->is_gone = false;
        entry->is_away = false;
        (entry->module ? manifests_[entry] : entry->manifest) = manifest;
      }
    }
    for (const Entry* entry : known)
      if (entry->is_gone && !entry->module) entries.erase(*entry);
    entries.sort();
  }

  // Whether it is only what an editor has left for a moment, and no entry's next version.
  bool is_being_rewritten(const Manifest& manifest, const Group& known) const {
    const Entry* namesake = entries.find(manifest.id);
    if (selection_.kind == Selection::Kind::Changed) {
      // A new entry would get through its first phases before it had any.
      if (manifest.is_blank && namesake == nullptr) return true;
      // The entry that a mod replaces must not run on the mod's state.
      if (namesake != nullptr && namesake->module &&
          namesake->manifest.replaced_path == manifest.path)
        return true;
    }
    // A script.asc is an entry even if it is empty, or has lost the tag with its id.
    if (!manifest.is_blank && (!manifest.block.empty() || !manifest.errors.empty())) return false;
    return std::ranges::any_of(known, [&](const Entry* entry) {
      const Manifest& old = entry->manifest;
      return entry->module && old.path == manifest.path &&
             (manifest.is_blank
                  ? !old.is_blank
                  : !old.field("id").empty() && old.id != manifest.id && !is_renamed(old.id));
    });
  }

  bool is_renamed(const std::string& id) const { return options_.renames.contains(id); }

  Entry* identify(Manifest& manifest, const std::vector<Manifest>& found,
                  const Group& known) const {
    if (Entry* entry = entries.find(manifest.id)) return entry;
    for (const auto& [old_id, new_id] : options_.renames) {
      Entry* entry = new_id == manifest.id ? entries.find(old_id) : nullptr;
      if (entry == nullptr || !entry->module) continue;
      if (std::ranges::count(found, old_id, &Manifest::id) == 0) return entry;
    }
    if (manifest.errors.empty()) return nullptr;
    // A slip in its metadata can hide an entry's id, which must not end the entry.
    for (Entry* entry : known) {
      if (entry->manifest.path != manifest.path || entry->is_away) continue;
      manifest.id = entry->manifest.id;
      return entry;
    }
    return nullptr;
  }

  Result<Build> build(const Entry& entry) {
    Provenance provenance{.sources = {}, .visible = entries.visible_to(entry), .classes = {}};
    std::vector<const Manifest*> dependencies;
    for (const Entry* dependency : provenance.visible)
      dependencies.push_back(&dependency->manifest);
    CompiledEntry compiled = source_.compile(entry.manifest, dependencies, header_);
    if (!compiled.script) return compiled.diagnostics;

    provenance.sources = std::move(compiled.sources);
    provenance.classes = find_classes(entry.manifest, *compiled.script);
    Diagnostics errors = check_handlers(entry.manifest, *compiled.script);
    append(errors, check_agreement(entry, provenance));
    if (!errors.empty()) return errors;
    compiled.script->name = entry.manifest.id;
    return {Build{*std::move(compiled.script), std::move(provenance)}, compiled.diagnostics};
  }

  // New code must not see a header that is newer than the running code behind it.
  Diagnostics check_agreement(const Entry& entry, const Provenance& provenance) {
    for (const Entry* dependency : provenance.visible) {
      for (const std::string& path : changed_files(*dependency)) {
        if (std::ranges::count(provenance.sources, path, &SourceStamp::path) == 0) continue;
        return {diagnose(
            Problem::EntryBlocked,
            fmt::format("'{}' is blocked: '{}' has changed, and '{}' has not been reloaded",
                        entry.manifest.id, path, dependency->manifest.id),
            {entry.manifest.path})};
      }
    }
    return {};
  }

  std::vector<std::string> changed_files(const Entry& entry) {
    std::vector<std::string> changed;
    if (fresh_.contains(&entry)) return changed;
    for (const auto& [path, stamp] : entry.provenance.sources) {
      const auto [now, is_new] = stamps_.try_emplace(path);
      if (is_new) now->second = source_.stamp(path);
      if (now->second == stamp || (now->second == 0 && is_file_of_the_gone(entry, path))) continue;
      changed.push_back(path);
    }
    return changed;
  }

  void link_the_unlinked() {
    for (Entry* entry : entries.in_order()) {
      if (entry->module) continue;
      entry->errors = entry->manifest.errors;
      entry->blockers.clear();
      entry->stage = EntryStage::Discovery;
      if (!entry->errors.empty()) continue;
      entry->stage = EntryStage::Dependencies;
      entry->blockers = explain_dependencies(*entry, true);
      if (entry->blockers.empty()) entry->errors = catching([&] { link(*entry); }).diagnostics();
    }
  }

  void link(Entry& entry) {
    entry.stage = EntryStage::Compile;
    Result<Build> built = build(entry);
    std::vector<Script> scripts;
    scripts.push_back(std::move(built->script));
    entry.stage = EntryStage::Link;
    const Result<std::vector<ModuleId>> linked = engine.link(std::move(scripts), built->scope());
    const std::vector<ModuleId>& modules = *linked;
    report(linked.diagnostics());
    const Result<void> opened = catching([&] { entry.actor = actors.open(entry); });
    if (!opened) engine.unlink(modules).check();
    opened.check();

    entries.set_module(entry, modules.front());
    const std::optional<bool> is_enabled = entry.was_enabled;
    lifecycle.begin_anew(entry);
    if (is_enabled) Lifecycle::set_enabled(entry, *is_enabled);
    report(built.diagnostics());
    const Diagnostics errors = install(entry, std::move(built->provenance));
    if (!errors.empty()) throw Error(errors);
  }

  // What follows for new code, first or reloaded. Gives the errors that fail the entry.
  Diagnostics install(Entry& entry, Provenance provenance) {
    ++entry.generation;
    entry.is_emptied = false;
    entry.provenance = std::move(provenance);
    fresh_.insert(&entry);
    report(explain_dependencies(entry, false));
    return rebind(entry);
  }

  Diagnostics rebind(Entry& entry) {
    Result<Handlers> handlers = find_handlers(engine, entry);
    Lifecycle::set_handlers(entry, handlers ? *handlers : Handlers());
    fail(handlers.diagnostics());
    return handlers.diagnostics();
  }

  // An entry that is broken just as it was is not reported again, unless it was asked for.
  void report_the_unlinked() {
    for (Entry* entry : entries.in_order()) {
      if (entry->module) continue;
      const Diagnostics problems = entry->problems();
      const bool is_asked_for = selection_.kind != Selection::Kind::Changed && is_selected(*entry);
      if (is_asked_for || old_problems_[entry] != text_of(errors_among(problems))) report(problems);
      entry->errors = errors_among(entry->errors);
      if (is_selected(*entry)) append(errors_, errors_among(problems));
    }
  }

  bool is_wanted(Entry& entry, bool has_changed_files) {
    if (fresh_.contains(&entry)) return false;
    if (selection_.kind != Selection::Kind::Changed) return is_selected(entry);
    const Manifest& found = manifests_.at(&entry);
    std::vector<Entry*> seen = entry.provenance.visible;
    std::ranges::sort(seen, {}, &Entry::position);
    // To compile it without a dependency that may be back in a moment would cost it state.
    const bool sees_others =
        std::ranges::none_of(seen, &Entry::is_gone) && seen != entries.visible_to(entry);
    return has_changed_files || sees_others || entry.is_emptied || !entry.reload_errors.empty() ||
           !found.errors.empty() || found.path != entry.manifest.path ||
           found.id != entry.manifest.id;
  }

  std::vector<Group> select_groups() {
    std::map<std::string, Group> readers;  // Of each changed file.
    Group wanted;
    for (Entry* entry : entries.in_order()) {
      if (!manifests_.contains(entry)) continue;
      const std::vector<std::string> changed = changed_files(*entry);
      for (const std::string& path : changed) readers[path].push_back(entry);
      if (is_wanted(*entry, !changed.empty())) wanted.push_back(entry);
    }
    std::vector<Group> groups;
    std::set<Entry*> grouped;
    for (Entry* first : wanted) {
      if (!grouped.insert(first).second) continue;
      Group& group = groups.emplace_back(Group{first});
      for (std::size_t i = 0; i < group.size(); ++i) {
        for (const std::string& path : changed_files(*group[i])) {
          for (Entry* reader : std::exchange(readers[path], {})) {
            if (grouped.insert(reader).second) group.push_back(reader);
          }
        }
      }
    }
    return groups;
  }

  // Puts the manifests that were found in place of those in use, or back again.
  void swap_manifests(const Group& group) {
    bool differs = false;
    for (Entry* entry : group) {
      Manifest& other = manifests_.at(entry);
      differs = differs || entry->manifest.block != other.block || entry->manifest.id != other.id;
      std::swap(entry->manifest, other);
    }
    if (differs) entries.sort();
  }

  Result<Build> rebuild(const Entry& entry) {
    if (!entry.manifest.errors.empty()) return entry.manifest.errors;
    // A dependency that has stopped with an error is still there to link to.
    for (std::size_t i = 0; i < entry.edges.size(); ++i) {
      const Entry::Edge& edge = entry.edges[i];
      const bool is_there = edge.status == DependencyStatus::Ok && edge.target->module;
      if (!is_there && entry.manifest.dependencies[i].is_required) {
        return explain_dependencies(entry, true);
      }
    }
    return build(entry);
  }

  // The old code of an entry that is gone must not stand in the way of a change to what it imports.
  // So, if need be, it is replaced by none, and the engine keeps its state aside.
  Result<RestoreReport> reload_modules(const Group& group, std::vector<ModuleVersion>& versions) {
    Group idle = find_the_unneeded();
    std::erase_if(idle, [&](const Entry* entry) { return !sees_any(*entry, group); });
    if (idle.empty()) return ccs::reload(engine, std::move(versions), options_);
    Result<RestoreReport> reloaded = ccs::reload(engine, versions, options_);
    if (reloaded || has(reloaded.diagnostics(), Problem::RestoreDeclined)) return reloaded;

    for (const Entry* entry : idle) {
      Script nothing;
      nothing.name = entry->manifest.id;
      nothing.rtti.emplace();
      nothing.sctoc.emplace();
      versions.push_back({*entry->module, std::move(nothing), Scope()});
    }
    reloaded = ccs::reload(engine, std::move(versions), options_);
    if (!reloaded) return reloaded;
    for (Entry* entry : idle) {
      entry->is_emptied = true;
      entry->provenance = {};
      Lifecycle::set_handlers(*entry, {});
    }
    return reloaded;
  }

  Result<std::vector<Provenance>> replace_code(const Group& group) {
    Diagnostics diagnostics;
    std::set<std::string> texts;
    std::vector<ModuleVersion> versions;
    std::vector<Provenance> provenances;
    for (const Entry* entry : group) {
      Result<Build> built = rebuild(*entry);
      // A mistake in a header would else come once for each entry that sees it.
      for (const Diagnostic& diagnostic : built.diagnostics()) {
        if (texts.insert(to_text(diagnostic)).second) diagnostics.push_back(diagnostic);
      }
      if (!built) continue;
      versions.push_back({*entry->module, std::move(built->script), built->scope()});
      provenances.push_back(std::move(built->provenance));
    }
    if (versions.size() < group.size()) return diagnostics;

    const Result<RestoreReport> reloaded = reload_modules(group, versions);
    if (!reloaded) return reloaded.diagnostics();
    lifecycle.follow_reload(*reloaded);
    append(diagnostics, reloaded->losses);
    append(diagnostics, reloaded->hook_errors);
    return {std::move(provenances), diagnostics};
  }

  // A reload converts the whole state, so all groups are tried at once. Halving finds those that
  // fail.
  void reload(std::span<const Group> groups) {
    Group members;
    for (const Group& group : groups) members.insert(members.end(), group.begin(), group.end());
    if (members.empty()) return;
    std::ranges::sort(members, {}, &Entry::position);
    swap_manifests(members);
    fresh_.insert(members.begin(), members.end());
    Result<std::vector<Provenance>> replaced = replace_code(members);
    const bool is_final =
        groups.size() == 1 || has(replaced.diagnostics(), Problem::RestoreDeclined);
    if (replaced || is_final) fail(replaced.diagnostics());
    if (replaced) return take_over(members, *std::move(replaced));

    swap_manifests(members);
    for (Entry* entry : members) {
      fresh_.erase(entry);
      if (is_final) entry->reload_errors = errors_among(replaced.diagnostics());
    }
    if (is_final) return;
    reload(groups.first(groups.size() / 2));
    reload(groups.subspan(groups.size() / 2));
  }

  void take_over(const Group& group, std::vector<Provenance> provenances) {
    for (std::size_t i = 0; i < group.size(); ++i) {
      Entry& entry = *group[i];
      entry.reload_errors.clear();
      entry.errors = install(entry, std::move(provenances[i]));
      entry.due.add(Phase::OnPostLoad);
      follow_manifest(entry, manifests_.at(&entry));
    }
    // The methods that other classes inherit from these have moved.
    const auto is_fresh = [&](const Entry* entry) { return fresh_.contains(entry); };
    for (Entry* heir : entries.in_order()) {
      const Provenance& provenance = heir->provenance;
      if (provenance.classes.empty() || std::ranges::none_of(provenance.visible, is_fresh))
        continue;
      append(heir->errors, rebind(*heir));
    }
    lifecycle.cancel_orphans();
  }

  void follow_manifest(Entry& entry, const Manifest& old) {
    const Manifest& manifest = entry.manifest;
    if (manifest.is_enabled != old.is_enabled) {
      const bool is_written = !manifest.field("enabled").empty();
      const std::optional<bool> before = std::exchange(
          entry.was_enabled, is_written ? std::nullopt : std::optional(entry.is_enabled));
      Lifecycle::set_enabled(entry, before.value_or(manifest.is_enabled));
    }
    if (manifest.id != old.id) objects.rename_creator(old.id, manifest.id);
    const bool has_other_class = manifest.class_name != old.class_name &&
                                 manifest.class_name != new_name(options_.renames, old.class_name);
    for (const std::shared_ptr<Actor>& actor : actors.of(entry)) {
      if (has_other_class) actors.change_class(actor, old.class_name);
      if (manifest.id != old.id) fail(catching([&] { actors.readdress(actor); }).diagnostics());
      fail(catching([&] { actors.resubscribe(*actor, old.topics); }).diagnostics());
    }
  }

  // For each entry that is gone, one that runs and requires it.
  std::map<const Entry*, const Entry*> find_users_of_the_gone() const {
    std::map<const Entry*, const Entry*> users;
    Group running(entries.in_order().begin(), entries.in_order().end());
    std::erase_if(running, [](const Entry* entry) { return entry->is_gone || !entry->module; });
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (std::size_t i = 0; i < running.size(); ++i) {
      for (const Manifest::Dependency& dependency : running[i]->manifest.dependencies) {
        Entry* target = dependency.is_required ? entries.find(dependency.id) : nullptr;
        if (target == nullptr || !target->is_gone) continue;
        if (users.emplace(target, running[i]).second) running.push_back(target);
      }
    }
    return users;
  }

  // Those that are away, or are about to be.
  Group find_the_unneeded() const {
    const std::map<const Entry*, const Entry*> users = find_users_of_the_gone();
    Group unneeded;
    for (Entry* entry : entries.in_order()) {
      const bool is_leaving =
          entry->is_gone && selection_.kind != Selection::Kind::One && !users.contains(entry);
      if (entry->is_away || is_leaving) unneeded.push_back(entry);
    }
    return unneeded;
  }

  void set_aside_the_gone() {
    Group leaving = find_the_unneeded();
    std::erase_if(leaving, [](const Entry* entry) { return entry->is_away; });
    RestoreReport losses;
    for (const Entry* entry : leaving) {
      losses.losses.push_back(as_warning(
          diagnose(Problem::EntryGone,
                   fmt::format("the entry '{}' is gone, and its state is kept in case it returns",
                               entry->manifest.id),
                   {entry->manifest.path})));
    }
    const Diagnostics refusal =
        leaving.empty() ? Diagnostics()
                        : catching([&] { require_acceptance(options_, losses); }).diagnostics();
    fail(refusal.empty() ? losses.losses : refusal);
    for (Entry* entry : leaving) {
      entry->is_away = refusal.empty();
      if (!entry->is_away) entry->reload_errors = errors_among(refusal);
    }

    const std::map<const Entry*, const Entry*> users = find_users_of_the_gone();
    for (Entry* entry : entries.in_order()) {
      const auto user = users.find(entry);
      const bool is_asked_for = selection_.kind == Selection::Kind::One;
      if (!entry->is_gone || !is_selected(*entry) || (!is_asked_for && user == users.end()))
        continue;
      const std::string& id = entry->manifest.id;
      const Place place{entry->manifest.path};
      entry->reload_errors = {
          is_asked_for
              ? diagnose(Problem::NoSuchEntry,
                         fmt::format("'{}' is gone{}", id,
                                     entry->is_away ? "" : ", but its old code goes on"),
                         place)
              : diagnose(
                    Problem::EntryInUse,
                    fmt::format("'{}' is gone, but its old code goes on, as '{}' depends on it", id,
                                user->second->manifest.id),
                    place)};
      fail(entry->reload_errors);
    }
  }

  EntrySource& source_;
  const Selection& selection_;
  const RestoreOptions options_;
  const std::string header_;
  std::map<const Entry*, Manifest> manifests_;        // Those that were found for linked entries.
  std::map<const Entry*, std::string> old_problems_;  // Of those that were not linked.
  std::set<const Entry*> fresh_;                      // Compiled in this update.
  std::map<std::string, std::uint64_t> stamps_;
  Diagnostics errors_;
};

Diagnostics Loader::update(const Selection& selection) {
  return Update(parts_, *source_, selection).run();
}

}  // namespace ccs::framework
