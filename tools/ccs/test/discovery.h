// Finds test files, and the tests in them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ccscript/script.h"

namespace ccs::tools {

bool is_test_file(std::string_view path);

struct TestOperands {
  std::vector<std::string> tests;    // Each once.
  std::vector<std::string> modules;  // The other files that were named.
};

// Folders are searched with all their subfolders but the hidden ones, in the order of the names.
TestOperands sort_operands(const std::vector<std::string>& paths);

// The functions named test_*, as they stand in the script.
std::vector<std::string> tests_in(const Script& script);

}  // namespace ccs::tools
