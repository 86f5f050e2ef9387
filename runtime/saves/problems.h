// How a damaged save is refused, and how the losses of a restore are listed.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "support/diagnostics.h"
#include "support/losses.h"

namespace ccs::saves {

[[noreturn, gnu::noinline]] inline void fail_as_damaged(const char* reason) {
  throw_error(Problem::DamagedSave, std::string("the save is damaged: ") + reason);
}

// For what a save says of itself. A checksum is no proof against a save that was made up.
inline void expect(bool holds, const char* otherwise) {
  if (!holds) [[unlikely]] {
    fail_as_damaged(otherwise);
  }
}

// What a value is called in a report.
struct Subject {
  std::string words;  // "the field 'Player.health'"
  std::string module{};
  std::string name{};       // As a rename would give it, if one can.
  bool is_dropped = false;  // A rename to the empty name accepts its losses.
};

// Each loss is listed once, however many objects it befalls.
class Losses {
 public:
  explicit Losses(bool allows_removals = false) : allows_removals_(allows_removals) {}

  void add(Problem problem, std::string message, const std::string& module = {}) {
    if (!seen_.emplace(module, message).second) return;
    list_.push_back(as_warning(diagnose(problem, std::move(message), {module})));
  }

  bool accepts(bool is_dropped) const { return allows_removals_ && is_dropped; }

  void add_for(const Subject& subject, Problem problem, std::string message) {
    if (accepts(subject.is_dropped)) return;
    const std::size_t next = list_.size();
    add(problem, std::move(message), subject.module);
    if (list_.size() > next && allows_removals_ && !subject.name.empty())
      list_.back().notes.push_back({"to accept this loss, drop '" + subject.name + "'"});
  }

  // For want of a name. A reload keeps such state aside.
  void add_missing(const Subject& subject, Problem problem, std::string message) {
    const std::size_t next = list_.size();
    add_for(subject, problem, std::move(message));
    if (list_.size() > next) missing_.push_back(next);
  }

  // For a global or a field whose name is gone. `find_successor` gives the name of a new one that
  // it may have become, or empty text.
  template <typename FindSuccessor>
  void add_removal(const Subject& subject, std::string message, FindSuccessor find_successor) {
    if (!allows_removals_) return add_missing(subject, Problem::StateDropped, std::move(message));
    if (const std::string successor = find_successor(); !successor.empty()) {
      add_for(subject, Problem::StateDropped,
              message + ", but may have become '" + successor + "'");
    }
  }

  const Diagnostics& list() const { return list_; }
  Diagnostics list_for_reload() const {
    Diagnostics noted = list_;
    for (const std::size_t index : missing_)
      noted[index].notes.push_back({std::string(kKeptAsideNote)});
    return noted;
  }

 private:
  bool allows_removals_;
  std::set<std::pair<std::string, std::string>> seen_;
  Diagnostics list_;
  std::vector<std::size_t> missing_;
};

}  // namespace ccs::saves
