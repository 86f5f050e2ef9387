// The files of the AGS Editor.
#include "ags/game_files/room_file.h"
#include "ags/project/checks/declarations.h"
#include "ags/project/checks/game_checks.h"
#include "ags/project/dialog_script.h"
#include "ags/project/generated_code.h"
#include "ags/project/room_names.h"
#include "ags/stand_in/setup/setup.h"
#include "ccscript/source_text.h"
#include "support/diagnostics.h"
#include "tests/ags/game_files/compiled_files.h"
#include "tests/ags/project/binary_files.h"
#include "tests/ags/project/test_project.h"
#include "tests/fuzz/targets.h"
#include "tests/harness/files.h"

namespace ccs::test::fuzz {
namespace {

bool run_room(std::string_view bytes) {
  const auto room = bytes.starts_with('<') ? project::read_room_xml("data.xml", bytes)
                                           : project::read_room_crm("room1.crm", bytes);
  if (room) project::room_header(1, names_in(*room), Dialect::Ags4);
  if (const auto layout = game_files::read_room_layout("room1.crm", bytes)) {
    const game_files::Mask& mask = layout->hotspot_areas;
    if (const auto point = mask.point_in(1))
      require(mask.area_at(point->first, point->second) == 1, "a point of an area lies in it");
  }
  return examine(room);
}

Inputs test_rooms() {
  Inputs rooms = {R"(<Room><OnLoad>load</OnLoad><Objects><RoomObject><ID>0</ID><Name>oKey</Name>
    <Interactions Version="4"><Event Index="1">look</Event></Interactions></RoomObject></Objects>
    </Room>)"};
  for (const std::uint32_t format : {17U, 24U, 28U, 31U, 33U, 36306U, 4000033U}) {
    rooms.push_back(sample_room(format));
  }
  rooms.push_back(room_file(33, {"oKey"}, {"", "hDoor"}, {.has_layout = true}));
  return rooms;
}

bool run_script_module(std::string_view bytes) {
  return examine(read_script_module("fuzz.scm", bytes));
}

Inputs test_script_modules() {
  Inputs modules;
  for (const std::uint32_t code_page : {0U, 932U, 1200U, 1251U, 65001U}) {
    modules.push_back(module_file("import int f();", "int f() { return 1; } // é", code_page));
  }
  return modules;
}

// What is generated is compiled too, as its errors have to find their way back to the dialog.
bool generate_and_compile(const project::Game& game, Dialect dialect) {
  Diagnostics problems;
  const SourceFile dialogs = project::dialog_script(game, dialect, problems);
  examine(true, problems);

  CompileOptions options = game.options;
  options.dialect = dialect;
  options.standard_headers = false;
  Compiler compiler(options);
  examine(true, compiler.add_api_header({"api.sh", kApiHeader}));
  examine(true, compiler.add_header(project::game_header(game, dialect)));
  examine(true, compiler.add_header(project::variables_header(game)));
  examine(compiler.compile(project::variables_script(game)));
  const Result<Script> script = compiler.compile(dialogs);
  Diagnostics diagnostics = script.diagnostics();
  for (Diagnostic& diagnostic : diagnostics) project::quote_dialog_lines(game, diagnostic);
  return examine(static_cast<bool>(script), diagnostics) && !has_errors(problems);
}

Inputs test_games() { return {read_text(source_path("tests/fuzz/Game.agf"))}; }

const project::Game& test_game() {
  static const project::Game kSample = *project::read_game("Game.agf", test_games().front(), "");
  return kSample;
}

bool run_game(std::string_view bytes) {
  const Result<project::Game> game = project::read_game("Game.agf", bytes, "");
  if (game) examine(as_result([&] { stand_in::read_setup(*game, bytes, {}); }));
  return examine(game) && generate_and_compile(*game, game->options.dialect);
}

bool run_dialog(std::string_view bytes) {
  project::Game game = test_game();
  game.dialogs.back().script.clear();
  game.dialogs.front().script = bytes;
  return generate_and_compile(game, bytes.size() % 2 == 0 ? Dialect::Ags3 : Dialect::Ags4);
}

Inputs test_dialogs() {
  Inputs scripts;
  for (const project::Dialog& dialog : test_game().dialogs) {
    scripts.insert(scripts.end(), {dialog.script, dialog.script + '\n'});  // One for each dialect.
  }
  return scripts;
}

// The bytes are the scripts of a game, which are read for their declarations even if they fail.
bool run_checks(std::string_view bytes) {
  const project::Game& game = test_game();
  project::BuildPlan plan;
  plan.headers = {{{"api.sh", kApiHeader}}, {project::game_header(game, Dialect::Ags3)}};
  const CompileOptions& options = game.options;
  Compiler compiler(options);
  examine(true, compiler.add_api_header(plan.headers[0].file));
  examine(true, compiler.add_header(plan.headers[1].file));

  std::vector<std::optional<Script>> scripts;
  for (const std::string& text : parts_of(bytes)) {
    const SourceFile file{"A.asc", text, "A.asc"};
    project::Declarations().read(file);
    const Result<Script> script = compiler.compile(file);
    if (!script) continue;
    const auto kind = scripts.empty() ? project::UnitKind::GlobalScript : project::UnitKind::Module;
    plan.units.push_back({kind, "A.o", {file}, plan.headers.size()});
    scripts.emplace_back(*script);
  }
  examine(true, project::check_game(game, plan, scripts, {options, {}}));
  return !scripts.empty();
}

Inputs test_checks() {
  return {R"(#define N 2
    import float lives[N]; import void Go(int room, Character* who);
    function cEgo_Look(Object* o, float f) { o.X = 1; }
    function on_keypress() { lives[0] = 1.0; }
    function repeatedly_execute_always() { for (int i = 0; i < 2; i++) Go(i && 7, player); })"
          "\f"
          R"(int lives[3]; export lives;
    void Go(int room, Character* who) { switch (room) { case 1: return; } player.ChangeRoom(9); })"};
}

}  // namespace

const Target kGameChecks = {"checks", run_checks, test_checks};
const Target kRoom = {"crm", run_room, test_rooms};
const Target kScriptModule = {"scm", run_script_module, test_script_modules};
const Target kDialog = {"dialog", run_dialog, test_dialogs};
const Target kGame = {"agf", run_game, test_games};

}  // namespace ccs::test::fuzz
