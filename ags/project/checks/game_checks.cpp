#include "ags/project/checks/game_checks.h"

#include "ags/project/checks/blocking_check.h"
#include "ags/project/checks/fit_check.h"
#include "ags/project/checks/handler_check.h"
#include "ags/project/checks/import_check.h"
#include "ags/project/checks/import_type_check.h"
#include "ags/project/checks/number_check.h"
#include "ags/project/checks/uncalled_check.h"
#include "support/diagnostics.h"

namespace ccs::project {

Diagnostics check_game(const Game& game, const BuildPlan& plan,
                       std::span<const std::optional<Script>> scripts,
                       const BuildOptions& options) {
  const GameCode code(game, plan, scripts);
  GameDeclarations declarations(plan);
  const std::vector<EntryPoint> entry_points = find_entry_points(code);
  const CallGraph graph(code, entry_points, [&](std::string_view api_function) {
    return may_block(game, api_function) || takes_room_or_view(api_function);
  });

  Diagnostics found = check_imports(code);
  append(found, check_import_types(code, declarations));
  append(found, check_missing_handlers(code));
  append(found, check_handler_parameters(code, entry_points, declarations));
  append(found, check_uncalled_functions(code, entry_points, declarations));
  append(found, check_blocking_calls(code, graph, declarations));
  append(found, check_rooms_and_views(code, graph));
  if (options.packed_game) append(found, check_fit(code, options));
  return found;
}

}  // namespace ccs::project
