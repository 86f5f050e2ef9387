// Brings the roster up to date with the source: links the entries that are not linked yet, reloads
// those that are asked for, and unlinks those that are gone. The first load is only such an update.
//
// Entries that share a changed file must agree about what it declares, so they are reloaded as a
// group, all or none. Groups fail or succeed by themselves.
#pragma once

#include <functional>
#include <string>

#include "runtime/modules/actors.h"
#include "runtime/modules/lifecycle.h"
#include "runtime/modules/roster.h"

namespace ccs::modules {

struct Selection {
  enum class Kind { Changed, All, One };

  Kind kind;
  std::string id{};

  bool operator==(const Selection&) const = default;
};

class Loader {
 public:
  struct Parts {
    Engine& engine;
    Roster& roster;
    Lifecycle& lifecycle;
    Actors& actors;
    Reporter report;
    std::function<void(Entry&)> release;  // Takes away what an entry that has stopped has left.
  };

  explicit Loader(Parts parts) : parts_(std::move(parts)) {}

  void set_source(EntrySource* source) { source_ = source; }

  // Gives the errors of the selected entries. They have been reported too.
  Diagnostics update(const Selection& selection);

 private:
  class Update;

  Parts parts_;
  EntrySource* source_ = nullptr;
};

}  // namespace ccs::modules
