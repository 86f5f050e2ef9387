// Which registers of a function hold a value that may still be read.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "linker/module.h"

namespace ccs {

using RegisterSet = std::bitset<kRegisterCount>;

class LiveRegisters {
 public:
  explicit LiveRegisters(const Function& function);

  // These never have SP, nor the object between a CALLOBJ and its call. A position may be the end
  // of the function.
  RegisterSet before(std::uint32_t position) const { return sets_[position - entry_]; }
  // Those that must come through a call. Its result takes the place of AX.
  RegisterSet across(Instruction call) const {
    return before(call.end()).reset(static_cast<std::size_t>(Register::AX));
  }

 private:
  std::uint32_t entry_;
  std::vector<std::uint8_t> sets_;  // For each word of code.
};

}  // namespace ccs
