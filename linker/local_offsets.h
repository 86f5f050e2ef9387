// AGS 4.0's compiler counts stack offsets on from one function into the next if the first ends in
// a `return` with locals in scope. Its code is right, as that uses only differences, but its sctoc
// then has all the parameters and locals of later functions too high.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "ccscript/reflection.h"
#include "linker/instruction.h"

namespace ccs {

// Moves the variables of each function so that its first parameter or local is where it belongs.
inline void correct_local_offsets(std::span<const ScriptToc::Function> functions,
                                  std::span<ScriptToc::Variable> all_locals) {
  for (const ScriptToc::Function& function : functions) {
    if (std::uint64_t{function.first_local} + function.local_count > all_locals.size()) continue;
    const auto locals = all_locals.subspan(function.first_local, function.local_count);
    std::optional<std::int32_t> first_parameter;
    std::int32_t first_local = INT32_MAX;
    for (const ScriptToc::Variable& local : locals) {
      if ((local.flags & ScriptToc::Variable::kParameter) != 0) {
        first_parameter = std::max(first_parameter.value_or(INT32_MIN), local.offset);
      } else {
        first_local = std::min(first_local, local.offset);
      }
    }
    const std::uint32_t excess = first_parameter
                                     ? static_cast<std::uint32_t>(*first_parameter) + kWordSize
                                     : static_cast<std::uint32_t>(first_local) - kWordSize;
    for (ScriptToc::Variable& local : locals) {
      local.offset = static_cast<std::int32_t>(static_cast<std::uint32_t>(local.offset) - excess);
    }
  }
}

}  // namespace ccs
