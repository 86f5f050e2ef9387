#include "ags/bundle/bundle.h"
#include "ags/plugin/editor_connection.h"
#include "ccscript/debug_server.h"
#include "support/os/process.h"

namespace ccs::plugin {

// A call in an expression may block for many frames, so only the loop limit bounds it.
void open_editor_connection(Engine& engine) {
  const DebugServerOptions options{
      .connection = environment_variable(bundle::kConnectionVariable),
      .waits_for_editor = !environment_variable(bundle::kWaitVariable).empty(),
      .call_time_limit = {}};
  if (!options.connection.empty()) serve_debugger(engine, options).check();
}

// AGS's engine unloads the plugin, so no thread of ours may be left.
void close_editor_connection(Engine& engine) { close_debug_server(engine); }

}  // namespace ccs::plugin
