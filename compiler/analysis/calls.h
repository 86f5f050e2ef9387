// Help with the arguments of calls.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/analysis/checked_file.h"

namespace ccs::analysis {

struct OpenCall {
  const compiler::Function* function;
  std::size_t parameter;  // It can be past the last.
};

// The innermost call whose arguments have the offset. Its ')' need not be there yet.
std::optional<OpenCall> call_at(const CheckedFile& file, std::uint32_t offset);

struct ParameterHint {
  Span argument;
  std::string_view name;
};

// For the arguments in that file which do not already say what they are.
std::vector<ParameterHint> parameter_hints(const CheckedFile& file, std::string_view path);

}  // namespace ccs::analysis
