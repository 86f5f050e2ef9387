// Finding, ordering, loading and reloading, and every way in which they are refused.
#include <cstdlib>

#include "framework/packages/sha256.h"
#include "support/os/files.h"
#include "tests/framework/packages/package_test.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

bool plain_was_opened() { return std::getenv("PLAIN_OPENED") != nullptr; }

class Loading : public PackageTest {
 protected:
  Loading() {
    for (const char* name : {"plain", "noise", "terrain"}) install(name);
  }

  // The errors of a load that must fail, and change nothing.
  std::string refusal(const std::string& name) {
    const std::string before = state();
    std::string errors = errors_of(packages().load(name));
    EXPECT_EQ(state(), before);
    EXPECT_THAT(loaded(), IsEmpty());
    EXPECT_FALSE(has_shadow_copies());
    return errors;
  }

  std::string answer() { return run(R"(Display("%d", Answer());)"); }

  void rebuild_plain() { replace_library("plain", built(library_of("plain_edited"))); }

  void use_companions() {
    PackageOptions settings = options();
    settings.loads_companions = true;
    packages_.emplace(*engine_, settings);
  }
};

TEST(Sha256, GivesTheDigestsOfTheStandard) {
  EXPECT_EQ(sha256(""), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  EXPECT_EQ(sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
            "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  EXPECT_EQ(sha256(std::string(1000000, 'a')),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST_F(Loading, NothingIsOpenedUnlessAskedFor) {
  const std::vector<PackageInfo> listed = list_packages(options().search);
  ASSERT_EQ(listed.size(), 3);
  EXPECT_EQ(listed[1].name, "plain");
  EXPECT_EQ(listed[1].version, "1.2.0");
  EXPECT_THAT(listed[1].script_header, HasSubstr("import int Answer();"));
  EXPECT_THAT(listed[1].problems, IsEmpty());
  EXPECT_THAT(loaded(), IsEmpty());
  EXPECT_FALSE(plain_was_opened());

  packages().load("plain").check();
  EXPECT_TRUE(plain_was_opened());
}

TEST_F(Loading, DependenciesComeFirstAndStay) {
  packages().load("terrain").check();
  packages().load("noise").check();
  EXPECT_THAT(loaded(), ElementsAre("noise", "terrain"));
  EXPECT_EQ(run(R"(Display("%d", Terrain.Generate(Noise.Create(1), 5, 4).Height);)"), "4\n");

  EXPECT_THAT(errors_of(packages().unload("noise")),
              mentions("[package-in-use]", "the package 'terrain' depends on it"));
  EXPECT_THAT(errors_of(packages().reload("noise")), HasSubstr("'terrain' depends on it"));
  packages().unload("terrain").check();
  EXPECT_THAT(loaded(), ElementsAre("noise"));
  EXPECT_THAT(errors_of(packages().unload("terrain")),
              mentions("'terrain'", "[package-not-loaded]"));
  EXPECT_THAT(errors_of(packages().reload("terrain")), HasSubstr("[package-not-loaded]"));
}

TEST_F(Loading, AllOrNone) {
  set_variable("PLAIN_FAULT", "load");
  EXPECT_THAT(errors_of(packages().load_all()), HasSubstr("package 'plain'"));
  EXPECT_THAT(loaded(), IsEmpty());
  set_variable("PLAIN_FAULT", nullptr);
  packages().load_all().check();
  EXPECT_THAT(loaded(), ElementsAre("noise", "plain", "terrain"));
}

TEST_F(Loading, ByStartUpSettings) {
  PackageOptions settings = options();
  settings.load_at_start = {"plain", "absent"};
  EXPECT_THROW(PackageManager(*engine_, settings), Error);
  settings.load_at_start = {"plain"};
  packages_.emplace(*engine_, settings);
  EXPECT_EQ(answer(), "42\n");
}

TEST_F(Loading, TheFirstFolderWithAPackageCounts) {
  const TemporaryFolder second;
  second.write("plain.package.json", "damaged");
  EXPECT_TRUE(resolve_packages({{"/no/such/folder", folder_.path(), second.path()}}, {"plain"}));
  EXPECT_FALSE(resolve_packages({{second.path(), folder_.path()}}, {"plain"}));
}

TEST_F(Loading, TwoEnginesShareNothing) {
  packages().load("plain").check();
  Engine other;
  PackageManager others(other, {.search = options().search, .load_at_start = {"plain"}});
  others.unload("plain").check();
  EXPECT_EQ(answer(), "42\n");
}

TEST_F(Loading, RefusesWhatIsNotThere) {
  EXPECT_THAT(refusal("plane"), mentions("[package-not-found]", "'plane'", "did you mean 'plain'"));
  const TemporaryFolder other;
  EXPECT_FALSE(resolve_packages({{other.path()}}, {folder_.path("plain")}));

  ASSERT_TRUE(remove_file(folder_.path(library_of("plain"))));
  EXPECT_THAT(refusal("plain"),
              mentions("[bad-package-library]", library_of("plain"), "library is missing"));
  edit("plain", "service", "true");
  EXPECT_THAT(refusal("plain"), HasSubstr("a service that this program was not linked with"));
  packages().load_all().check();
}

TEST_F(Loading, RefusesADamagedManifest) {
  for (const auto& [field, json, cause] : std::vector<std::array<std::string, 3>>{
           {"name", "\"other\"", "that of 'other'"},
           {"version", "\"one\"", "'one' is not a version"},
           {"version", "1", "'version' must be a text"},
           {"abi", "-1", "'abi' must be a whole number"},
           {"abi", "1, \"abi\": 1", "'abi' is given twice"},
           {"abi", "", "not JSON"},
           {"dependencies", "[\"noise>=x\"]", "is not a dependency"},
           {"library", "\"../plain.so\"", "not the name of a file beside the manifest"}}) {
    install("plain");
    edit("plain", field, json);
    EXPECT_THAT(refusal("plain"), mentions("[bad-package-manifest]", "package 'plain'", cause));
  }
  EXPECT_FALSE(plain_was_opened());
  EXPECT_EQ(errors_of(packages().load("terrain")), "");
}

TEST_F(Loading, RefusesAnotherToolchainBeforeAnyCodeRuns) {
  for (const auto& [field, json, cause] : std::vector<std::array<std::string, 3>>{
           {"abi", "7", "the ABI '7'"},
           {"compiler", "\"gcc 4\"", "the compiler 'gcc 4'"},
           {"configuration", "\"profile\"", "the configuration 'profile'"}}) {
    install("plain");
    edit("plain", field, json);
    EXPECT_THAT(refusal("plain"), mentions("[incompatible-package]", "package 'plain'", cause));
  }
  EXPECT_FALSE(plain_was_opened());
}

TEST_F(Loading, RefusesAStaleManifest) {
  const auto is_stale = [](const std::string& cause) {
    return mentions("[stale-package-manifest]", "package 'plain'", cause);
  };
  folder_.write(library_of("plain"), built(library_of("plain_edited")));
  EXPECT_THAT(refusal("plain"), is_stale(library_of("plain") + "' has changed"));
  EXPECT_FALSE(plain_was_opened());

  install("plain");
  edit("plain", "version", "\"2.0.0\"");
  EXPECT_THAT(refusal("plain"), is_stale("the library has version 1.2.0"));
  install("plain");
  edit("plain", "dependencies", "[\"noise\"]");
  EXPECT_THAT(refusal("plain"), is_stale("other dependencies"));
  install("plain");
  replace_library("plain", built(library_of("noise")));
  EXPECT_THAT(refusal("plain"), is_stale("the name noise"));
  install("plain");
  set_variable("PLAIN_FAULT", "extra binding");
  EXPECT_THAT(refusal("plain"), is_stale("binds other things"));
}

TEST_F(Loading, RefusesBadDependenciesBeforeAnyCodeRuns) {
  edit("terrain", "dependencies", R"(["plain", "sound"])");
  EXPECT_THAT(refusal("terrain"),
              mentions("[missing-package-dependency]", "package 'terrain': it needs 'sound'"));
  edit("terrain", "dependencies", R"(["plain>=1.10"])");
  EXPECT_THAT(refusal("terrain"), mentions("'plain>=1.10'", "has version 1.2.0"));
  edit("terrain", "dependencies", R"(["plain", "noise"])");
  edit("noise", "dependencies", R"(["terrain"])");
  EXPECT_THAT(refusal("terrain"),
              mentions("[circular-package-dependency]", "terrain -> noise -> terrain"));
  install("noise");
  folder_.write(library_of("terrain"), "changed");
  EXPECT_THAT(refusal("terrain"), HasSubstr("[stale-package-manifest]"));
  EXPECT_FALSE(plain_was_opened());
}

TEST_F(Loading, RefusesALibraryThatIsNoPackage) {
  replace_library("plain", "no library at all");
  EXPECT_THAT(refusal("plain"), mentions("[bad-package-library]", "'plain'", "cannot be opened"));
  replace_library("plain", built(library_of("no_entry")));
  EXPECT_THAT(refusal("plain"), mentions("'plain'", "no symbol 'ccs_describe_package'"));
}

TEST_F(Loading, AFailureHalfwayLeavesNothing) {
  for (const auto& [fault, cause] : std::vector<std::pair<const char*, const char*>>{
           {"no descriptor", "gives null"},
           {"incomplete", "its CcsPackage is incomplete"},
           {"abi", "[incompatible-package]: package 'plain': its library has ABI 99"},
           {"register",
            "[package-load-failed]: package 'plain': it failed to register: out of ideas"},
           {"silence", "it gave no reason"},
           {"short struct", "its size is too small"},
           {"twice", "cannot bind 'Answer': the name is taken"},
           {"wide enum", "does not fit the script's int"},
           {"wide value", "256 does not fit the script's char"},
           {"load", "it failed to load: no such device"}}) {
    set_variable("PLAIN_FAULT", fault);
    EXPECT_THAT(refusal("plain"), mentions("package 'plain'", cause));
  }
  set_variable("PLAIN_FAULT", nullptr);
  packages().load("plain").check();
  EXPECT_EQ(answer(), "42\n");
}

TEST_F(Loading, AFunctionWithoutTraitsIsAccepted) {
  set_variable("PLAIN_FAULT", "first size");
  packages().load("plain").check();
  set_variable("PLAIN_FAULT", nullptr);
  EXPECT_EQ(answer(), "42\n");
}

TEST_F(Loading, ANameThatIsTakenIsNotReplaced) {
  engine_->bind("Answer", [] { return 1; });
  EXPECT_THAT(refusal("plain"), mentions("[package-load-failed]", "'Answer'", "taken"));
  EXPECT_EQ(answer(), "1\n");

  // Its dependency, which had loaded, goes again.
  host_->add_system("terrain.tides", 0, [] {}).check();
  EXPECT_THAT(refusal("terrain"), mentions("package 'terrain'", "terrain.tides"));
}

TEST_F(Loading, TheHostCanBindAPackagesNameOnlyOnceThatIsUnloaded) {
  packages().load("plain").check();
  EXPECT_THROW(engine_->bind("Answer", [] { return 1; }), std::invalid_argument);
  packages().unload("plain").check();
  engine_->bind("Answer", [] { return 1; });
  EXPECT_EQ(answer(), "1\n");
}

TEST_F(Loading, RefusesWhatNeedsMoreThanTheHostHas) {
  install("kit");
  Engine bare;
  PackageManager manager(bare, {.search = options().search});
  EXPECT_THAT(errors_of(manager.load("terrain")), HasSubstr("need a ScriptHost"));
  EXPECT_THAT(errors_of(manager.load("kit")), HasSubstr("it uses the type 'Actor', which neither"));
}

TEST_F(Loading, NothingChangesWhileAScriptRunsWaitsOrIsPaused) {
  packages().load("plain").check();
  const auto expect_refusals = [&](const char* obstacle) {
    for (const Result<void>& result : {packages().load("noise"), packages().load_all(),
                                       packages().unload("plain"), packages().reload("plain")}) {
      EXPECT_THAT(errors_of(result), mentions("[engine-busy]", obstacle));
    }
  };
  engine_->bind("Meddle", [&] { expect_refusals("a script is running"); });
  EXPECT_EQ(run("Meddle();"), "");

  const TaskId task = engine_->start(link("void nap() { Wait(5); }"), "nap")->task;
  expect_refusals("'nap' is suspended in Wait");
  engine_->cancel(task).check();

  host_->start();
  host_->pause();
  expect_refusals("the scripts are paused");
  host_->resume();
  EXPECT_EQ(errors_of(packages().reload("plain")), "");
}

TEST_F(Loading, NorWhileAScriptIsPreempted) {
  host_.reset();
  engine_.emplace(EngineOptions{.time_slice = {.steps = 10}});
  host_.emplace(*engine_);
  EXPECT_TRUE(engine_->start(link("void spin() { while (true) {} }"), "spin")->is_preempted);
  EXPECT_THAT(errors_of(packages().load("plain")), mentions("[engine-busy]", "'spin' is paused"));
}

TEST_F(Loading, AnObjectOfAnothersTypeIsInTheWayIfItsCodeMadeIt) {
  install("kit");
  packages().load("kit").check();
  const ModuleId module = link("Actor* hire() { return Hire(\"Ann\"); }");
  const Object actor = *engine_->call<Object>(module, "hire");
  engine_->unlink({module}).check();
  EXPECT_THAT(errors_of(packages().unload("kit")), HasSubstr("1 object of type Actor is alive"));
}

TEST_F(Loading, ARebuildChangesNothingUntilTheReload) {
  packages().load("plain").check();
  rebuild_plain();
  EXPECT_EQ(answer(), "42\n");
  packages().reload("plain").check();
  EXPECT_EQ(answer(), "43\n");
}

TEST_F(Loading, AFailedReloadKeepsTheOldBuild) {
  packages().load("plain").check();
  EXPECT_EQ(answer(), "42\n");
  folder_.write(library_of("plain"), "half written");
  EXPECT_THAT(errors_of(packages().reload("plain")), HasSubstr("[stale-package-manifest]"));
  rebuild_plain();
  set_variable("PLAIN_FAULT", "register");
  EXPECT_THAT(errors_of(packages().reload("plain")), HasSubstr("out of ideas"));
  EXPECT_EQ(answer(), "142\n");

  set_variable("PLAIN_FAULT", "edited load");
  EXPECT_THAT(errors_of(packages().reload("plain")), mentions("no such device", "started again"));
  EXPECT_EQ(answer(), "42\n");
}

TEST_F(Loading, ACompanionShowsObjectsAndTheirSavedBytes) {
  use_companions();
  packages().load("terrain").check();
  Object terrain = *packages().load_asset("map.pgm", "P5 2 1 255\n\x01\xff");
  const std::string shown = "2 by 1 tiles, 1 under water, sea level 110";
  EXPECT_EQ(packages().inspect(terrain), shown);
  EXPECT_EQ(packages().inspect("Terrain", terrain.serialise()), shown);
  EXPECT_EQ(packages().inspect("Terrain", "damaged"), std::nullopt);
  EXPECT_EQ(packages().inspect("Noise", "1 1"), std::nullopt);
  terrain = nullptr;
  EXPECT_EQ(errors_of(packages().reload("terrain")), "");
}

TEST_F(Loading, OnlyToolsNeedTheCompanion) {
  use_companions();
  edit("terrain", "abi", "7", 2);
  EXPECT_THAT(refusal("terrain"), mentions("[incompatible-package]", "its companion was built"));
  install("terrain");
  folder_.write(library_of("terrain.tools"), built(library_of("terrain")));
  EXPECT_THAT(refusal("terrain"), HasSubstr(library_of("terrain.tools") + "' has changed"));
  edit("terrain", "build", '"' + sha256(built(library_of("terrain"))) + '"', 2);
  EXPECT_THAT(refusal("terrain"), HasSubstr("a companion can register only inspectors"));
  ASSERT_TRUE(remove_file(folder_.path(library_of("terrain.tools"))));
  EXPECT_THAT(refusal("terrain"), mentions("package 'terrain'", "its companion is missing"));

  packages_.reset();
  EXPECT_EQ(errors_of(packages().load("terrain")), "");
}

}  // namespace
}  // namespace ccs::test
