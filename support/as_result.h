// Within the runtime, errors travel as an Error. The public functions give a Result instead.
#pragma once

#include <type_traits>

#include "ccscript/diagnostic.h"

namespace ccs {

template <typename Action>
auto as_result(Action action) -> Result<decltype(action())> {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return {};
    } else {
      return action();
    }
  } catch (const Error& error) {
    return error.diagnostics();
  }
}

}  // namespace ccs
