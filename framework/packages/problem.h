// The form of every error about one package.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "support/diagnostics.h"

namespace ccs::packages {

// "package 'noise': cause"
inline std::string about_package(std::string_view package, std::string_view cause) {
  return "package '" + std::string(package) + "': " + std::string(cause);
}

inline Error problem_with(std::string_view package, Problem problem, std::string_view cause,
                          std::string file = {}) {
  return make_error(problem, about_package(package, cause), std::move(file));
}

}  // namespace ccs::packages
