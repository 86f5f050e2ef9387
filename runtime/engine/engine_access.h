// All that script modules need of an engine besides its public headers.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "ccscript/engine.h"
#include "runtime/binding/external_memory.h"

namespace ccs {

// For the functions of ccscript/raw.h, which can bind a type that has no C++ class.
detail::Host& host_of(Engine& engine);

// What a word that script has passed points to, as far as that shows.
enum class Pointee {
  Nothing,
  Text,    // A String, or the start of a literal.
  Object,  // Any other managed object.
  Memory,  // So it is a large number, or the address of an old-style string.
};
Pointee pointee_of(Engine& engine, detail::Word word);

// Whether a call of the delegate would be the error "stale-delegate".
bool is_stale_delegate(const Object& delegate);

// Cancels each suspended task that has a call of one of the modules on its stack.
void cancel_tasks_in(Engine& engine, std::span<const ModuleId> modules);

// Takes an attribute out of the script header. Modules can still import it.
void undeclare_attribute(Engine& engine, detail::TypeKey type, std::string_view name);

// Throws Error at the memory limit.
Charge charge_for(Engine& engine, std::size_t bytes);

}  // namespace ccs
