// The errors of diagnostics.def, by name.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "ccscript/diagnostic.h"

namespace ccs::packages {

#define CCS_DIAGNOSTIC(name, id) inline constexpr const char* k##name = id;
#include "framework/packages/diagnostics.def"
#undef CCS_DIAGNOSTIC

inline Error problem(const char* id, std::string message, std::string file = {}) {
  return Error({{.id = id, .message = std::move(message), .place = {.file = std::move(file)}}});
}

// "package 'noise': cause"
inline Error problem_with(std::string_view package, const char* id, std::string_view cause,
                          std::string file = {}) {
  return problem(id, "package '" + std::string(package) + "': " + std::string(cause),
                 std::move(file));
}

}  // namespace ccs::packages
