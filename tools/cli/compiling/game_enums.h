// The Editor generates the enums FontType, CursorMode and AudioType for each game, so no API header
// has them. These stand in for them outside a project.
#pragma once

#include <span>

#include "ccscript/compiler.h"

namespace ccs::tools {

// Declares them, with the members that a new game starts with. It leaves out each name that one of
// `sources`, which are to be compiled later, declares for itself.
void add_game_enums(Compiler& compiler, std::span<const SourceFile> sources);

}  // namespace ccs::tools
