#include "framework/entries/entry_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "framework/entries/load_order.h"
#include "framework/events/problems.h"

namespace ccs::framework {
namespace {

std::string describe_problem(const Entry::Edge& edge) {
  switch (status_of(edge)) {
    case DependencyStatus::TooOld:
      return fmt::format("is too old, at version {}", edge.target->manifest.version);
    case DependencyStatus::TooNew:
      return fmt::format("is too new, at version {}", edge.target->manifest.version);
    case DependencyStatus::Circular: return "is circular: " + edge.circle;
    case DependencyStatus::Failed:
      return edge.target->errors.empty() ? "has failed to load, as it is blocked itself"
                                         : "has failed";
    default: return "is missing";
  }
}

}  // namespace

Entry& EntryTable::add(Manifest manifest) {
  Entry& entry =
      *entries_.emplace_back(std::make_unique<Entry>(Entry{.manifest = std::move(manifest)}));
  by_id_[entry.manifest.id] = &entry;
  return entry;
}

void EntryTable::erase(const Entry& entry) {
  if (entry.module) by_module_.erase(*entry.module);
  by_id_.erase(entry.manifest.id);
  std::erase(order_, &entry);
  for (Entry* other : order_) {
    for (Entry::Edge& edge : other->edges) {
      if (edge.target == &entry) edge = {nullptr, DependencyStatus::Missing, {}};
    }
  }
  std::erase_if(entries_, [&](const auto& owned) { return owned.get() == &entry; });
}

void EntryTable::sort() {
  std::vector<const Manifest*> manifests;
  manifests.reserve(entries_.size());
  for (const auto& entry : entries_) manifests.push_back(&entry->manifest);
  LoadOrder found = find_load_order(manifests);

  order_.clear();
  by_id_.clear();
  for (const std::size_t place : found.order) {
    Entry& entry = *entries_[place];
    entry.position = order_.size();
    order_.push_back(&entry);
    by_id_[entry.manifest.id] = &entry;
    entry.edges.clear();
    for (auto& [target, status, circle] : found.edges[place]) {
      if (target && !entries_[*target]->is_gone) {
        entry.edges.push_back({entries_[*target].get(), status, std::move(circle)});
      } else {
        entry.edges.push_back({nullptr, DependencyStatus::Missing, {}});
      }
    }
  }
}

Entry* EntryTable::find(std::string_view id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

Entry* EntryTable::find(std::optional<ModuleId> module) const {
  const auto found = module ? by_module_.find(*module) : by_module_.end();
  return found != by_module_.end() ? found->second : nullptr;
}

Entry& EntryTable::require(std::string_view id) const {
  Entry* entry = find(id);
  return entry != nullptr ? *entry : require_present(id);
}

std::vector<Entry*> EntryTable::list_present() const {
  std::vector<Entry*> present = order_;
  std::erase_if(present, [](const Entry* entry) { return entry->is_away; });
  return present;
}

Entry* EntryTable::find_present(std::string_view id) const {
  Entry* entry = find(id);
  return entry != nullptr && !entry->is_away ? entry : nullptr;
}

Entry& EntryTable::require_present(std::string_view id) const {
  if (Entry* entry = find_present(id)) return *entry;
  throw Error({suggesting(
      diagnose(Problem::NoSuchEntry, fmt::format("there is no entry '{}'", id)), id, list_present(),
      [](const Entry* entry) -> auto& { return entry->manifest.id; })});
}

void EntryTable::retire() {
  by_module_.clear();
  for (Entry* entry : std::vector(order_)) {
    entry->module.reset();
    entry->actor = nullptr;
    entry->handlers = {};
    entry->provenance = {};
    entry->is_stopped = true;
    if (entry->is_away) erase(*entry);
  }
}

void EntryTable::set_module(Entry& entry, ModuleId module) {
  entry.module = module;
  by_module_[module] = &entry;
}

std::vector<Entry*> EntryTable::visible_to(const Entry& entry) const {
  if (entry.edges.empty()) return {};
  std::vector<Entry*> visible;
  std::vector<bool> is_seen(entries_.size());
  const auto follow_edges = [&](const Entry& from) {
    for (const Entry::Edge& edge : from.edges) {
      if (edge.status != DependencyStatus::Ok || !edge.target->module) continue;
      if (!is_seen[edge.target->position]) visible.push_back(edge.target);
      is_seen[edge.target->position] = true;
    }
  };
  follow_edges(entry);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows.
  for (std::size_t i = 0; i < visible.size(); ++i) follow_edges(*visible[i]);
  std::ranges::sort(visible, {}, &Entry::position);
  return visible;
}

DependencyStatus status_of(const Entry::Edge& edge) {
  if (edge.status != DependencyStatus::Ok) return edge.status;
  return edge.target->is_sound() ? DependencyStatus::Ok : DependencyStatus::Failed;
}

Diagnostics explain_dependencies(const Entry& entry, bool of_required) {
  const Manifest& manifest = entry.manifest;
  Diagnostics problems;
  for (std::size_t i = 0; i < entry.edges.size(); ++i) {
    const auto& [id, versions, is_required, line] = manifest.dependencies[i];
    if (is_required != of_required || status_of(entry.edges[i]) == DependencyStatus::Ok) continue;
    const std::string what =
        fmt::format("dependency '{}{}' {}", id, versions, describe_problem(entry.edges[i]));
    const Place place{manifest.path, line};
    problems.push_back(
        is_required
            ? diagnose(Problem::EntryBlocked,
                       fmt::format("'{}' is blocked: its required {}", manifest.id, what), place)
            : as_warning(diagnose(
                  Problem::OptionalDependency,
                  fmt::format("'{}' goes on, but its optional {}", manifest.id, what), place)));
  }
  return problems;
}

}  // namespace ccs::framework
