#include "ags/plugin/editor_connection.h"

namespace ccs::plugin {

void open_editor_connection(Engine& /*engine*/) {}
void close_editor_connection(Engine& /*engine*/) {}

}  // namespace ccs::plugin
