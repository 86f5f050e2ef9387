// The entries of a ScriptHost, in load order, and what their dependencies mean for each.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/entries/entry.h"

namespace ccs::framework {

class EntryTable {
 public:
  // After these, and after a change of ids, dependencies or versions, call sort().
  Entry& add(Manifest manifest);
  void erase(const Entry& entry);
  void sort();

  std::span<Entry* const> in_order() const { return order_; }
  Entry* find(std::string_view id) const;
  Entry* find(std::optional<ModuleId> module) const;
  // Throws Error if there is none.
  Entry& require(std::string_view id) const;

  // As the host and scripts see them: without those that are away.
  std::vector<Entry*> list_present() const;
  Entry* find_present(std::string_view id) const;
  Entry& require_present(std::string_view id) const;

  void set_module(Entry& entry, ModuleId module);
  // Forgets all that was linked, and the entries that are away. The others are then stopped.
  void retire();

  // The linked entries that it depends on, directly or not, in load order.
  std::vector<Entry*> visible_to(const Entry& entry) const;

 private:
  std::vector<std::unique_ptr<Entry>> entries_;  // As they were discovered.
  std::vector<Entry*> order_;
  std::map<std::string, Entry*, std::less<>> by_id_;
  std::map<ModuleId, Entry*> by_module_;
};

DependencyStatus status_of(const Entry::Edge& edge);

// An error for each required dependency that is not Ok, or a warning for each optional one.
Diagnostics explain_dependencies(const Entry& entry, bool of_required);

}  // namespace ccs::framework
