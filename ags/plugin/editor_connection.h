// The plugin is linked twice. What ships has shipping/ behind these, and what `ccs play --debug`
// plays has debug/, and with that the debugger.
#pragma once

#include "ccscript/engine.h"

namespace ccs::plugin {

// Lets an editor attach, if the environment asks for that. Throws Error if it cannot.
void open_editor_connection(Engine& engine);
void close_editor_connection(Engine& engine);

}  // namespace ccs::plugin
