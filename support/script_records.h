// Looks things up in a script's rtti and sctoc. Those come from a file, so any index may be wrong.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ccscript/reflection.h"

namespace ccs {

// Null if there is none.
inline const Rtti::Type* find_type(const Rtti& rtti, std::uint32_t id) {
  const auto found = std::ranges::find(rtti.types, id, &Rtti::Type::id);
  return id != 0 && found != rtti.types.end() ? &*found : nullptr;
}

// Of the function whose code starts there. Null if there is none.
inline const ScriptToc::Function* find_declaration(const ScriptToc& toc, std::uint32_t entry) {
  const auto found = std::ranges::find_if(toc.functions, [&](const ScriptToc::Function& listed) {
    return listed.scope_begin == entry && (listed.flags & ScriptToc::Function::kImported) == 0;
  });
  return found != toc.functions.end() ? &*found : nullptr;
}

// As many of them as are there.
template <typename Record>
std::span<const Record> records_from(const std::vector<Record>& all, std::size_t first,
                                     std::size_t count) {
  const std::span<const Record> rest = std::span(all).subspan(std::min(first, all.size()));
  return rest.first(std::min(count, rest.size()));
}

inline std::span<const ScriptToc::Parameter> parameters_of(const ScriptToc& toc,
                                                           const ScriptToc::Function& function) {
  return records_from(toc.parameters, function.first_parameter, function.parameter_count);
}

}  // namespace ccs
