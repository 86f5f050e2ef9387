// What saves need of the managed objects of ags_compat.h. As in AGS, an object comes back with its
// handle and with the references that the host had to it.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/engine/engine_state.h"

namespace ccs::detail {

struct AgsEntry {
  std::int32_t handle = 0;  // 0 for any other entity.
  std::int32_t references = 0;
  const void* entity = nullptr;
};

AgsEntry ags_entry_of(const Host& host, const void* entity);
std::vector<Address> ags_objects_with_references(const Host& host);

// For the entity that is about to be unserialised. An older object may still have the handle.
void expect_ags_handle(Host& host, std::int32_t handle);
// Gives the restored objects their handles and references, and drops the references to all others.
void take_over_ags_objects(Host& host, const std::vector<AgsEntry>& restored);

}  // namespace ccs::detail
