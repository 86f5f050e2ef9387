// The Editor gets a plugin's header from the plugin itself, and names it after that. Here the
// headers are given apart, so they must first be matched to the game's plugins.
#pragma once

#include <span>
#include <vector>

#include "ags/project/build_plan.h"

namespace ccs::project {

// The plugin of each header, or null where that is not clear.
std::vector<const std::string*> match_plugins(const std::vector<std::string>& plugins,
                                              std::span<const SourceFile> headers);

// In AGS 4 each gets the module of its plugin, in which AGS's engine looks for its types.
std::vector<Input> plugin_headers(const Game& game, std::span<const SourceFile> headers,
                                  const CompileOptions& options);

}  // namespace ccs::project
