// Why the debugger cannot do what its user has asked. The text is for that user.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace ccs::debugger {

class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw Refusal(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace ccs::debugger
