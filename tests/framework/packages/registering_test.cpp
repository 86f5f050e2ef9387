// All that a package can register, in both of its forms.
#include <cstdlib>
#include <sstream>

#include "ccscript/compiler.h"
#include "ccscript/game_export.h"
#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "tests/framework/packages/libraries/actor.h"
#include "tests/framework/packages/package_test.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

class Kit : public PackageTest, public testing::WithParamInterface<std::string> {
 protected:
  Kit() {
    install("kit");
    PackageOptions settings = options();
    settings.search.services = linked_services();
    packages_.emplace(*engine_, settings);
    empty_state_ = state();
    load();
    const auto note = [this](const Event& event) {
      notes_ += std::get<std::string>(event.fields[0].value) + ';';
    };
    host_->bus().listen("KitNote", note).check();
  }

  void load() { packages().load(GetParam()).check(); }
  std::string unload() { return errors_of(packages().unload(GetParam())); }

  std::string empty_state_;
  std::string notes_;
};

INSTANTIATE_TEST_SUITE_P(Forms, Kit, testing::Values("kit", "kit_service"),
                         [](const auto& form) { return form.param; });

TEST_P(Kit, PassesValuesBothWays) {
  EXPECT_EQ(run(R"(
    Display("%.1f %.1f", Scale(1.5), Scale(1.5, 3.0));
    Display("%s %s", Shout("go", eCross), Shout("no", eCalm));
    int numbers[] = new int[3];
    numbers[0] = 4; numbers[2] = 5;
    String both[] = Twice("é");
    Display("%d %s%s %s", Sum(numbers), both[0], both[1], Fill("%d-%s", 7, "up"));
    volume = 10; Louder(); title = "kept";
    Display("%d %s", volume, title);)"),
            "3.0 4.5\ngo! no.\n9 éé 7-up\n11 kept\n");
}

TEST_P(Kit, ErrorsBecomeScriptErrorsWithTheirIdAndPlace) {
  EXPECT_THAT(errors_of(engine_->call(link("void f() {\nBreak(); }"), "f")),
              HasSubstr("test.asc:2: error[host-exception]: it broke"));
  EXPECT_EQ(run("Rename(null, \"x\");"), "null-pointer");
  EXPECT_THAT(run("Counter* c = Counter.Create(1); c.Destroy(); c.Value = 2;"), "destroyed-object");
  EXPECT_EQ(run("Display(Shout(\"fine\", eCalm));"), "fine.\n");
}

TEST_P(Kit, HasManagedTypesWithFieldsBasesAndManagers) {
  EXPECT_EQ(run(R"(
    Counter* c = Counter.Create(40);
    c.step = 2;
    c.Step();
    c.Hold(Gauge.Make());
    Display("%s, %s, %d", c.Describe(), c.Held.Describe(), c.Held.Held == null);
    Display("%d", Channel.Open() == Channel.Open());)"),
            "Counter 42, Gauge 7, 1\n1\n");
  EXPECT_EQ(run(R"(Display("%d", Channel.Closings);)"), "1\n");
  EXPECT_EQ(engine_->count_live_objects(), 0);
}

TEST_P(Kit, RefusesNumbersThatDoNotFit) {
  EXPECT_EQ(run(R"(Display("%d", Square(46340));)"), "2147395600\n");
  EXPECT_THAT(errors_of(engine_->call(link("void f() { Square(46341); }"), "f")),
              HasSubstr("[out-of-range]: 2147488281 does not fit"));
  EXPECT_EQ(run("Square(-1);"), "out-of-range");
}

TEST_P(Kit, GivesAMemberAsACopyThatCannotBeChangedByMistake) {
  EXPECT_EQ(run(R"(Gauge* g = Gauge.Make(); Display("%d", g.Peak.Value);)"), "9\n");
  EXPECT_THAT(errors_of(compiler_for(*engine_).compile(
                  {"a.asc", "void f(Gauge* g) { g.Peak.Value = 1; }"})),
              HasSubstr("[changes-temporary]"));
}

// A package that is already built must go on agreeing with its manifest.
TEST_P(Kit, ItsEventsAreDeclaredWithoutMarks) {
  EXPECT_THAT(engine_->script_header(), HasSubstr("\n  import attribute int Count;\n"));
}

TEST_P(Kit, UsesATypeOfTheHost) {
  const ModuleId module = link("Actor* cast(Actor* a) { return Rename(a, Hire(\"Ann\").Name); }");
  const Ref<Actor> actor = engine_->make<Actor>(Actor{"Bob"});
  EXPECT_EQ(*engine_->call<Ref<Actor>>(module, "cast", actor), actor);
  EXPECT_EQ(actor->name, "Ann");
}

TEST_P(Kit, StaysWhileItsManagerHasAnObjectOfAnothersType) {
  const ModuleId module = link("Actor* borrow() { return Borrow(); }");
  Object actor = *engine_->call<Object>(module, "borrow");
  engine_->unlink({module}).check();
  EXPECT_THAT(errors_of(packages().unload(GetParam())),
              testing::HasSubstr("1 object of type Actor is alive"));
  actor = nullptr;
  EXPECT_TRUE(packages().unload(GetParam()));
}

TEST_P(Kit, ItsObjectsSurviveASaveWithWhatTheyHold) {
  const ModuleId module = link(R"(
    Counter* c;
    void fill() { c = Counter.Create(1); c.Hold(Counter.Create(2)); c.step = 3; }
    void clear() { c = null; }
    int digits() { return c.Value * 100 + c.Held.Value * 10 + c.step; })");
  engine_->call(module, "fill").check();
  std::stringstream saved;
  save(*engine_, saved).check();
  engine_->call(module, "clear").check();
  EXPECT_EQ(errors_of(restore(*engine_, saved)), "");
  EXPECT_EQ(*engine_->call(module, "digits"), 123);
}

TEST_P(Kit, KeepsTheHostsListenersOverAReload) {
  packages().reload(GetParam()).check();
  notes_.clear();
  host_->bus().fire({"KitNote", {{"Text", "again"}}}, Delivery::Immediate).check();
  EXPECT_EQ(notes_, "again;");
}

TEST_P(Kit, KeepsItsQueuedEventsOverAReload) {
  host_->bus().fire({"KitNote", {{"Text", "queued"}}}).check();
  packages().reload(GetParam()).check();
  host_->frame();
  EXPECT_EQ(notes_, "queued;early;late;");
}

TEST_P(Kit, CanBeReloadedBetweenTwoGamesThatImportIt) {
  Compiler compiler;
  compiler.add_header({"host.ash", engine_->script_header()});
  GameExport game;
  game.entries = {{"a", "a.asc", "[runtime]", *compiler.compile({"a.asc", R"(Counter* kept;
    void Hear(KitPing* e) {}
    void Start(ScriptContext* c) {
      Display("%d", kept == null);
      kept = Counter.Create(1);
      KitPing.Listen(Hear);
      Message.Send(c, c.Id, "t", "", GameObject.Create("Meter", "m", 2).Interface);
      Wait(100);
    })"})}};
  host_->load(game).check();
  host_->start();
  host_->pause();
  EXPECT_FALSE(packages().reload(GetParam()));
  host_->stop();
  EXPECT_EQ(errors_of(packages().reload(GetParam())), "");
  host_->start();
  EXPECT_EQ(output_, "1\n1\n");
  host_->stop();
}

TEST_P(Kit, GoesOnWithTheEnginesNextHost) {
  host_.reset();
  host_.emplace(*engine_);
  host_->bus().listen("KitNote", [this](const Event&) { notes_ += "note;"; }).check();
  host_->frame();
  EXPECT_EQ(notes_, "note;note;");
  EXPECT_EQ(errors_of(packages().reload(GetParam())), "");
  EXPECT_EQ(unload(), "");
}

TEST_P(Kit, ListensFiresAndRunsItsSystemsByLayer) {
  host_->add_system("between", 1, [&] { notes_ += "host;"; }).check();
  host_->start();
  host_->bus().fire({"KitPing", {{"Count", 3}, {"IsLoud", true}}}, Delivery::Immediate).check();
  host_->frame();
  EXPECT_EQ(notes_, "ping 3 10.500000 loud;early;host;late;");
}

TEST_P(Kit, SuspendsAndResumesAScript) {
  const ModuleId module = link("void talk() { Display(Ask()); }");
  EXPECT_FALSE(engine_->start(module, "talk")->is_finished());
  host_->start();
  host_->frame();
  EXPECT_EQ(output_, "yes\n");
}

TEST_P(Kit, LoadsAssetsByExtension) {
  EXPECT_EQ(packages().load_asset("art/a.b.COUNT", std::string("x\0z", 3))->serialise(), "3");
  EXPECT_EQ(errors_of(packages().load_asset("a.count", "")),
            "a.count: error[host-exception]: it is empty\n");
  EXPECT_THAT(errors_of(packages().load_asset("a.png", "x")),
              mentions("a.png", "[no-asset-loader]"));
}

TEST_P(Kit, AllThatItRegisteredGoesWithIt) {
  EXPECT_STREQ(std::getenv("KIT_STATE"), "loaded");
  EXPECT_EQ(run("title = \"held by a variable\";"), "");
  host_->start();
  host_->bus().fire({"KitPing"}).check();

  EXPECT_EQ(unload(), "");
  EXPECT_STREQ(std::getenv("KIT_STATE"), "unloaded");
  EXPECT_EQ(state(), empty_state_);
  EXPECT_FALSE(has_shadow_copies());
  host_->frame();
  EXPECT_EQ(notes_, "");
  EXPECT_FALSE(packages().load_asset("a.count", "x"));
  EXPECT_EQ(run_script("import void Break(); void f() { Break(); }", "f"), "unresolved-import");
  EXPECT_EQ(run_script("import int volume; void f() { volume++; }", "f"), "unresolved-import");

  load();
  EXPECT_EQ(run(R"(Display("%d %d", volume, title == null);)"), "0 1\n");
}

TEST_P(Kit, StaysWhileItsObjectsLive) {
  std::vector<Object> objects{*packages().load_asset("a.count", "1"),
                              *packages().load_asset("b.count", "2")};
  EXPECT_THAT(unload(), mentions("[package-in-use]", "2 objects of type Counter are alive"));
  EXPECT_THAT(errors_of(packages().reload(GetParam())), HasSubstr("[package-in-use]"));
  EXPECT_EQ(objects[0].serialise(), "1");
  objects.clear();
  EXPECT_EQ(unload(), "");
}

TEST_P(Kit, GarbageIsNotInTheWay) {
  EXPECT_EQ(run("Counter* all[] = new Counter[1]; all[0] = Counter.Create(1);"), "");
  EXPECT_EQ(unload(), "");
}

TEST_P(Kit, StaysWhileAModuleImportsFromIt) {
  const ModuleId caller = link("void f() { Break(); }");
  EXPECT_THAT(unload(), mentions("[package-in-use]", "the module test.asc imports 'Break'"));
  engine_->unlink({caller}).check();
  const ModuleId reader = link("int f() { return volume; }");
  EXPECT_THAT(unload(), HasSubstr("the module test.asc imports 'volume'"));
  engine_->unlink({reader}).check();
  link("void unrelated() { Display(\"x\"); }");
  EXPECT_EQ(unload(), "");
}

TEST_P(Kit, StaysUntilTheEngineEndsWhichDisposesOfItsObjects) {
  const ModuleId module = link("Counter* c; void f() { c = Counter.Create(5); }");
  engine_->call(module, "f").check();
  packages_.reset();
  host_.reset();
  EXPECT_EQ(errors_of(engine_->call(module, "f")), "");
  EXPECT_STREQ(std::getenv("KIT_STATE"), "loaded");
  engine_.reset();
  EXPECT_STREQ(std::getenv("KIT_STATE"), "unloaded");
}

TEST_P(Kit, AThousandCyclesLeaveNothingBehind) {
  EngineState& host = EngineState::of(*engine_);
  const auto sizes = [&] {
    const auto volume = host.env.program.resolve("volume")->symbol->value;
    const auto title = host.env.program.resolve("title")->symbol->value;
    return std::tuple(host.env.natives.size(), volume + title);
  };
  const auto first = sizes();
  const TypeId last_type = host.env.types.host_type("Before");
  for (int cycle = 0; cycle < 1000; ++cycle) {
    ASSERT_EQ(packages().load_asset("a.count", "12")->serialise(), "2");
    host_->bus().fire({"KitPing"}).check();
    ASSERT_EQ(unload(), "");
    load();
  }
  EXPECT_EQ(sizes(), first);
  EXPECT_EQ(number_of(host.env.types.host_type("After")), number_of(last_type) + 1);
  EXPECT_EQ(run("Display(Counter.Create(9).Describe());"), "Counter 9\n");
  EXPECT_EQ(unload(), "");
  EXPECT_EQ(state(), empty_state_);
  EXPECT_FALSE(has_shadow_copies());
}

}  // namespace
}  // namespace ccs::test
