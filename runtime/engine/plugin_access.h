// All that the plugin and the stand-in for AGS's engine need of an engine besides its public
// headers: the means to time things as AGS's own VM does. This includes nothing of the VM's.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

#include "ccscript/engine.h"

namespace ccs {

// Whether the library has a function for this import.
bool is_library_import(Engine& engine, std::string_view import);

// For a bound function in which frames have passed: no running loop is hung.
void restart_loop_counts(Engine& engine);

// No frame passes while a task is suspended, so its loops go on with their counts.
void count_loops_across_suspensions(Engine& engine);

// A translation can change the encoding of a running game.
void set_text_mode(Engine& engine, TextMode mode);

// Has the styles of comparison that ask for a locale go by this function, which is like CompareTo.
void set_collation(Engine& engine, int (*compare)(const char* a, const char* b, int style));

// Has DateTime.Now go by this clock, which gives the time since 1970.
void set_clock(Engine& engine, std::function<std::chrono::milliseconds()> clock);

// A zeroed managed struct that holds no pointers. `type` is its name in the API header, or empty
// for scripts of AGS 3, whose objects have no types.
raw::Rooted new_struct(Engine& engine, std::string_view type, std::uint32_t size);

// Gives an entity without fields another bound type that has none.
void change_type(Engine& engine, raw::Word entity, raw::TypeKey type);

// The engine counts no reference from a place on the stack.
bool is_on_stack(Engine& engine, raw::Word address);
bool is_referenced(Engine& engine, raw::Word object);
// Frees the objects that neither a reference nor a running frame leads to.
void sweep(Engine& engine);

}  // namespace ccs
