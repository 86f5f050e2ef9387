// The files of headers/script/, which the build turns into source code.
#pragma once

#include <span>
#include <string_view>

namespace ccs::compiler {

struct StandardHeader {
  std::string_view file_name;
  std::string_view text;
};

// In the order of their names.
std::span<const StandardHeader> standard_headers();

}  // namespace ccs::compiler
