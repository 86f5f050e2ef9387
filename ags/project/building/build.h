// Carries out a plan. The headers are compiled once, one after another, and each script gets a copy
// of the compiler as it stood after the last header that the script sees. The scripts are then
// compiled in parallel. All calls of the BuildHost stay on the calling thread.
#pragma once

#include "ags/project/game.h"
#include "ccscript/project.h"

namespace ccs::project {

// The options for code that reaches AGS's engine, or the stand-in for it, through calls.
BuildOptions for_vm(BuildOptions options);

BuildSummary build(const Game& game, const BuildOptions& options, BuildHost& host);

}  // namespace ccs::project
