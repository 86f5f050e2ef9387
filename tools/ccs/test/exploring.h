// ccs test --explore: each script error that random play finds is a failed test.
#pragma once

#include <cstdint>
#include <string>

#include "tools/ccs/test/test_session.h"

namespace ccs::tools {

// Gives a line for the summary.
std::string explore_game(const TestRunner& runner, const std::string& project, std::uint32_t steps,
                         TestSession& session);

}  // namespace ccs::tools
