// The types of modules that have been unlinked. Objects outlive the module that made them, as when
// a global points to a struct of a room. With these types a save can still name their fields, and
// they can be converted when another version of the module is linked.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ccscript/reflection.h"
#include "linker/module.h"
#include "linker/type_table.h"

namespace ccs::saves {

// The rtti of each such module, newest first. Some may be null.
using UnlinkedRtti = std::vector<std::shared_ptr<const Rtti>>;

class UnlinkedTypes {
 public:
  // It takes the place of what was known of its types before.
  void remember(std::shared_ptr<const Rtti> rtti);
  // A module that is linked describes its types itself.
  void forget_types_of(const Module& module);

  UnlinkedRtti all() const;
  // Adds the names of the types that the module defines otherwise than they are remembered.
  void find_changed(const Module& module, TypeTable& heap_types,
                    std::set<std::string>& names) const;

 private:
  using Key = std::pair<std::string, std::string>;  // Location and name.
  struct Version {
    std::uint64_t number;
    std::shared_ptr<const Rtti> rtti;
  };

  static Key key_of(const Rtti& rtti, const Rtti::Type& type);

  std::map<Key, Version> versions_;
  std::uint64_t count_ = 0;
};

}  // namespace ccs::saves
