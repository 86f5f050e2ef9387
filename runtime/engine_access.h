// All that script modules need of an engine besides its public headers.
#pragma once

#include <cstddef>

#include "ccscript/engine.h"
#include "runtime/charge.h"

namespace ccs {

// For the functions of ccscript/detail/core.h, which can bind a type that has no C++ class.
detail::Host& host_of(Engine& engine);

// Whether a word that script has passed could be the address of any text.
bool may_be_text(Engine& engine, detail::Word word);

// Throws Error at the memory limit.
Charge charge_for(Engine& engine, std::size_t bytes);

}  // namespace ccs
