// Pairs the modules of a save with those that are linked, by name.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "linker/module.h"
#include "runtime/saves/snapshot.h"

namespace ccs::saves {

// For each saved module, its place among the linked ones.
using ModulePlaces = std::vector<std::optional<std::uint32_t>>;

// `names` are those of the saved modules, after renames. Modules that share a name are told apart
// by their code, and copies of one script by the order of linking. Throws the error
// "ambiguous-module" if that does not settle it.
ModulePlaces match_modules(std::span<const SavedModule> saved, std::span<const std::string> names,
                           std::span<const Module* const> linked);

}  // namespace ccs::saves
