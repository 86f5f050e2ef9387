// The manual's C++ samples of compiling, saves, entries and packages, each in a program that
// runs it. The others are taken from examples/ and from tests/runtime/guide_test.cpp.
#include <gmock/gmock.h>

#include <sstream>

#include "ccscript/package_manager.h"
#include "ccscript/saves.h"
#include "ccscript/scheduler.h"
#include "ccscript/script_host.h"
#include "ccscript/script_tree.h"
#include "tests/harness/files.h"
#include "tests/harness/running.h"

namespace {

using testing::HasSubstr;

// Links the text as test.asc, compiled against the engine's bindings.
ccs::ModuleId link_game(ccs::Engine& engine, const std::string& text) {
  return ccs::test::link_all(
      engine, ccs::test::compile_all({{"host.ash", engine.script_header()}, {"test.asc", text}}));
}

TEST(CppSamples, Compiling) {
  const std::string header_text = "import int Ease();";
  const std::string script_text = "int Ease() { int unused; return 1; }";
  std::ostringstream log;

  ccs::Compiler compiler({.dialect = ccs::Dialect::Ags3});
  compiler.add_header({"Tween.ash", header_text});
  const ccs::Result<ccs::Script> script = compiler.compile({"Tween.asc", script_text});
  for (const ccs::Diagnostic& diagnostic : script.diagnostics()) log << ccs::to_text(diagnostic);

  EXPECT_TRUE(script);
  EXPECT_THAT(log.str(), HasSubstr("warning[unused-variable]"));
}

TEST(CppSamples, Including) {
  const auto read_asset = [](const std::string&) { return "#define LIVES 3"; };

  ccs::CompileOptions options;
  options.resolve_include = [&](const std::string& name, const std::string& /*includer*/) {
    return ccs::SourceFile{name, read_asset(name)};
  };

  const ccs::SourceFile script{"game.asc", "#include \"rules.ash\"\nint lives = LIVES;"};
  EXPECT_THAT(*ccs::Compiler(options).preprocess(script), HasSubstr("int lives = 3;"));
}

TEST(CppSamples, AnEngineForAMod) {
  ccs::Engine mod({.memory_limit = 16 << 20, .time_limit = std::chrono::milliseconds(50)});

  const ccs::ModuleId module = link_game(mod, "void hang() { while (true) {} }");
  EXPECT_THAT(ccs::test::describe(mod.call(module, "hang")), HasSubstr("[time-limit]"));
}

TEST(CppSamples, SavingAndRestoring) {
  const ccs::test::TemporaryFolder folder;
  const std::string path = folder.path("slot1.sav");
  const auto ask_player = [](const ccs::Diagnostics&) { return true; };
  ccs::Engine engine;
  ccs::Scheduler scheduler(engine);
  const ccs::ModuleId game = link_game(engine, "int nap() { Wait(1); return 7; }");
  engine.start(game, "nap").check();
  int sum = 0;
  const auto add = [&](ccs::TaskId, const auto& progress) { sum += progress->result; };

  std::string room = "cellar";

  ccs::save(engine, path, {.bytes = room}).check();

  room = "attic";

  scheduler.advance(add);

  ccs::RestoreOptions options;
  options.accept = [&](const ccs::RestoreReport& report) {
    return report.losses.empty() || ask_player(report.losses);
  };
  options.committed = [&](const ccs::RestoreReport& report) { room = report.host.bytes; };
  ccs::restore(engine, path, options).check();

  scheduler.advance(add);
  EXPECT_EQ(sum, 14);
  EXPECT_EQ(room, "cellar");
}

struct Flame {
  int turns;
  std::string serialise() const { return std::to_string(turns); }
};

TEST(CppSamples, RestoringAnEntity) {
  ccs::Engine engine;
  engine.bind_type<Flame>("Flame");

  const auto unserialise = [&](std::string_view bytes) {
    return engine.make<Flame>(Flame{std::stoi(std::string(bytes))});
  };
  ccs::set_restorer(engine, "Flame", {unserialise});

  std::stringstream save;
  ccs::save(engine, save, {.objects = {engine.make<Flame>(Flame{5})}}).check();
  const ccs::Ref<Flame> restored(ccs::restore(engine, save)->host.objects.at(0));
  EXPECT_EQ(restored->turns, 5);
}

TEST(CppSamples, Reloading) {
  ccs::Engine engine;
  const ccs::ModuleId game = link_game(engine, "int n; int step() { n += 1; return n; }");
  engine.call(game, "step").check();
  const ccs::Compiler compiler;
  const std::string edited_text = "int n; int step() { n += 10; return n; }";

  const ccs::Script script = *compiler.compile({"game.asc", edited_text});
  ccs::reload(engine, {{game, script}}).check();

  EXPECT_EQ(*engine.call(game, "step"), 11);
}

TEST(CppSamples, TheMainLoop) {
  const ccs::test::TemporaryFolder folder;
  folder.write("Scripts/a.asc",
               "[runtime]\nvoid Update(ScriptContext* ctx) { AbortGame(\"Up\"); }");
  const std::string& game_folder = folder.path();
  std::string reported;
  const auto report = [&](const ccs::Diagnostic& problem) { reported += problem.message; };
  const auto show_problems = [](const std::vector<ccs::EntryInfo>&) { ADD_FAILURE(); };
  int frames = 0;
  const auto is_playing = [&] { return ++frames <= 2; };
  const auto is_time_to_look = [] { return true; };

  ccs::Engine engine;
  ccs::ScriptHost host(engine, {.report = report});
  // Bind functions, declare events and add factories here.
  ccs::ScriptTree tree({.data_paths = {game_folder}});
  if (!host.load(tree)) show_problems(host.entries());
  host.start();
  while (is_playing()) {
    if (is_time_to_look() && tree.poll_changes()) static_cast<void>(host.refresh());
    host.frame();
  }
  host.stop();

  EXPECT_THAT(reported, HasSubstr("Up"));
}

struct Door {
  int room = 0;
  std::string who;
};

TEST(CppSamples, Events) {
  ccs::Engine engine;
  ccs::ScriptHost host(engine);
  std::ostringstream log;

  const ccs::EventType<Door> opened(host.bus(), "DoorOpened",
                                    {{"Room", &Door::room}, {"Who", &Door::who}});
  opened.listen([&](const Door& door, double /*time*/) { log << door.who; }).check();
  opened.fire({3, "Roger"}).check();

  host.start();
  host.frame();
  EXPECT_EQ(log.str(), "Roger");
}

struct Lamp {
  int watts;
};

TEST(CppSamples, GameObjectsAndExecutors) {
  const ccs::test::TemporaryFolder folder;
  folder.write("Scripts/enemy.asc", R"([executor class="Enemy"]
    managed struct Enemy { import void Think(float time); };
    void Enemy::Think(float time) {
      Lamp* lamp = GameObject.Create("Lamp", "desk").Interface as Lamp;
      Display("%d W after %.3f", lamp.Watts, time);
    })");
  std::string shown;
  ccs::Engine engine({.display = [&](std::string_view text) { shown = text; }});
  ccs::ScriptHost host(engine);

  engine.bind_type<Lamp>("Lamp").attribute("Watts", &Lamp::watts);
  const auto make_lamp = [&](const ccs::GameObject&, std::span<const ccs::EventValue> arguments) {
    return engine.make<Lamp>(Lamp{std::get<int>(arguments[0])});
  };
  host.objects().add_factory({.type = "Lamp", .parameters = {60}, .create = make_lamp}).check();

  ccs::ScriptTree tree({.data_paths = {folder.path()}});
  host.load(tree).check();
  host.start();

  const ccs::GameObjectId id = host.objects().add({.type = "Rat"});
  const ccs::ExecutorInstance rat = *host.instantiate("enemy", id);
  const auto think = *host.find_method<void(const ccs::Object&, float)>("enemy", "Think");
  think(rat.object, 0.025F).check();

  EXPECT_EQ(shown, "60 W after 0.025");
}

TEST(CppSamples, LoadingPackages) {
  const std::string package_folder = CCS_PACKAGES_DIR;

  ccs::Engine engine;
  ccs::ScriptHost host(engine);
  ccs::PackageManager packages(engine, {.search = {{package_folder}}, .script_host = &host});
  packages.load("terrain").check();  // This loads noise first.

  EXPECT_THAT(engine.script_header(), HasSubstr("struct Noise"));
  EXPECT_THAT(engine.script_header(), HasSubstr("struct Terrain"));
}

}  // namespace
