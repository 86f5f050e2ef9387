// Brings the entries up to date with the source: links the entries that are not linked yet, reloads
// those that are asked for, and sets aside those that are gone. The first load is only such an
// update.
//
// Entries that share a changed file must agree about what it declares, so they are reloaded as a
// group, all or none. Groups fail or succeed by themselves.
//
// A file that is gone may be back in a moment. So its entry stays linked, and is only hidden.
#pragma once

#include <memory>
#include <string>

#include "framework/entries/actors.h"
#include "framework/entries/entry_table.h"
#include "framework/entries/lifecycle.h"
#include "framework/entries/object_register.h"

namespace ccs::framework {

struct Selection {
  enum class Kind { Changed, All, One };

  Kind kind;
  std::string id{};
  std::shared_ptr<const RestoreOptions> options{};  // Without any, each loss is accepted.

  bool operator==(const Selection&) const = default;
};

class Loader {
 public:
  struct Parts {
    Engine& engine;
    EntryTable& entries;
    Lifecycle& lifecycle;
    Actors& actors;
    ObjectRegister& objects;
    Reporter report;
  };

  explicit Loader(Parts parts) : parts_(std::move(parts)) {}

  void set_source(EntrySource* source) { source_ = source; }

  bool has_source() const { return source_ != nullptr; }

  // It needs a source. Gives the errors of the selected entries. They have been reported too.
  Diagnostics update(const Selection& selection);

 private:
  class Update;

  Parts parts_;
  EntrySource* source_ = nullptr;
};

}  // namespace ccs::framework
