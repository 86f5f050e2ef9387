// ccs test --explore: each script error that random play finds is a failed test.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tools/ccs/test/test_session.h"

namespace ccs::tools {

// Gives a line for the summary. Without `steps`, a slow game gets fewer than others.
std::string explore_game(const TestRunner& runner, const std::string& project,
                         std::optional<std::uint32_t> steps, TestSession& session);

}  // namespace ccs::tools
