// Entities that the host also knows by a number, with a count of its own references to each, as in
// ags_compat.h. A restored entity gets both back. The table is an extension of the engine.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vm/base/word.h"

namespace ccs::saves {

class ExternalHandles {
 public:
  struct Entry {
    std::int32_t handle = 0;  // 0 for any other entity.
    std::int32_t references = 0;
    const void* entity = nullptr;
  };

  virtual Entry entry_of(const void* entity) const = 0;
  virtual std::vector<Address> objects_with_references() const = 0;

  // For the entity that is about to be unserialised. An older object may still have the handle.
  virtual void expect_handle(std::int32_t handle) = 0;
  // Gives the restored objects their handles and references, and drops the references to all
  // others.
  virtual void take_over(std::span<const Entry> restored) = 0;

 protected:
  ~ExternalHandles() = default;
};

}  // namespace ccs::saves
