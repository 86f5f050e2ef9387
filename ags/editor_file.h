// Reads one of the binary files that the AGS Editor writes.
#pragma once

#include <string_view>

#include "support/bytes.h"
#include "support/diagnostics.h"

namespace ccs {

struct RefuseShortFile {
  Problem problem;
  std::string_view kind;  // As in "room".
  std::string_view path;

  [[noreturn]] void operator()(std::uint64_t = 0, std::size_t = 0, std::string_view = {}) const {
    throw_error(problem, "the " + std::string(kind) + " is cut short or damaged",
                std::string(path));
  }
};
using EditorFileReader = ByteReader<std::string_view, RefuseShortFile>;

}  // namespace ccs
