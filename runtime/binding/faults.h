// The errors of diagnostics.def, by name.
#pragma once

#include <array>
#include <string>
#include <utility>

#include "ccscript/diagnostic.h"
#include "vm/base/fault.h"

namespace ccs {

enum class HostError {
#define CCS_DIAGNOSTIC(name, id) name,
#include "runtime/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

inline Diagnostic host_error(HostError error, std::string message, std::string file = {}) {
  static constexpr std::array kIds = {
#define CCS_DIAGNOSTIC(name, id) id,
#include "runtime/diagnostics.def"
#undef CCS_DIAGNOSTIC
  };
  return {Severity::Error,
          kIds[static_cast<std::size_t>(error)],
          std::move(message),
          {std::move(file)}};
}

[[noreturn]] inline void throw_error(HostError error, std::string message, std::string file = {}) {
  throw Error({host_error(error, std::move(message), std::move(file))});
}

// Hosts know nothing of Fault, so it becomes an Error wherever the host's code could catch it.
template <typename Action>
decltype(auto) with_faults_as_errors(Action action) {
  try {
    return action();
  } catch (const Fault& fault) {
    throw Error({{Severity::Error, std::string(id_of(fault.kind)), fault.message}});
  }
}

}  // namespace ccs
