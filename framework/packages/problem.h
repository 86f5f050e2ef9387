// The form of every error about one package.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "support/diagnostics.h"

namespace ccs::packages {

// "package 'noise': cause"
inline Error problem_with(std::string_view package, Problem problem, std::string_view cause,
                          std::string file = {}) {
  return make_error(problem, "package '" + std::string(package) + "': " + std::string(cause),
                    std::move(file));
}

}  // namespace ccs::packages
