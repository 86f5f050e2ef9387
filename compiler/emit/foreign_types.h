// How code for the plugin sees the types of AGS's engine, and spells them in its imports.
// docs/compiler.md lists the words.
#pragma once

#include <map>
#include <span>
#include <string>

#include "compiler/check/symbols.h"
#include "compiler/check/unit.h"

namespace ccs::compiler {

// A struct that only AGS's engine makes.
bool is_built_in(const Type& type);
// A managed struct whose objects lie in AGS's engine.
bool is_foreign_struct(const Type& type);

// What else a pointer to a managed struct can point to: its definition if it was only declared
// ahead, and the structs that extend it.
using Relatives = std::multimap<TypeId, const Type*>;
Relatives find_relatives(std::span<const Unit* const> units);

// Whether a handle of this type can lead to a foreign object whose end a player would notice.
bool leads_to_transient(const Type& handle, std::span<const std::string> lasting_types,
                        const Relatives& relatives = {});

std::string word_for(const Type& type);
// As in "call void this*Character text ...".
std::string signature_of(const Function& function);

}  // namespace ccs::compiler
