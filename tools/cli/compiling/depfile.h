// The rule that tells Make or Ninja which files an output was made from.
#pragma once

#include <string>
#include <vector>

namespace ccs::tools {

// `inputs` may include the script. Throws a Failure for a path that no rule can name.
std::string make_rule(const std::string& output, const std::string& script,
                      const std::vector<std::string>& inputs);

}  // namespace ccs::tools
