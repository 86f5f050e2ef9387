// State that a higher layer keeps with an engine, such as that of saves or of a ScriptHost. The
// engine knows only when each piece must end.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "ccscript/raw.h"

namespace ccs {

class Extensions {
 public:
  // The stages of an engine's end, in order.
  enum class End {
    BeforeModules,
    AfterModules,  // No script holds anything any more.
    AfterObjects,  // All entities have been disposed of.
  };

  // The oldest of that type, or null.
  template <typename T>
  T* find() const {
    const auto found = std::ranges::find(entries_, raw::kTypeKey<T>, &Entry::type);
    return found != entries_.end() ? static_cast<T*>(found->state.get()) : nullptr;
  }

  template <typename T>
  T& add(std::shared_ptr<T> state, End end) {
    T& added = *state;
    entries_.push_back({raw::kTypeKey<T>, std::move(state), end});
    return added;
  }

  // Makes one if there is none.
  template <typename T>
  T& get(End end) {
    T* found = find<T>();
    return found != nullptr ? *found : add(std::make_shared<T>(), end);
  }

  template <typename T>
  void remove() {
    remove_if([](const Entry& entry) { return entry.type == raw::kTypeKey<T>; });
  }
  void end(End stage) {
    remove_if([&](const Entry& entry) { return entry.end == stage; });
  }

 private:
  struct Entry {
    raw::TypeKey type;
    std::shared_ptr<void> state;
    End end;
  };

  // The latest first. A destructor may use the table, so each entry leaves it before it ends.
  template <typename Predicate>
  void remove_if(Predicate is_removed) {
    while (true) {
      const auto last = std::find_if(entries_.rbegin(), entries_.rend(), is_removed);
      if (last == entries_.rend()) return;
      const std::shared_ptr<void> state = std::move(last->state);
      entries_.erase(std::next(last).base());
    }
  }

  std::vector<Entry> entries_;
};

}  // namespace ccs
