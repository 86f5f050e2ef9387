// Makes a test of each script in tests/scripts/ in each of its dialects, and another of the objects
// that AGS's compilers made of it, where those are at hand. `--refresh TEXT` rewrites expectations
// instead.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <functional>

#include "ccscript/object_file.h"
#include "support/os/paths.h"
#include "tests/harness/files.h"
#include "tests/harness/tiers.h"
#include "tests/script_runner/script_case.h"

namespace ccs::test {
namespace {

// What AGS's own compilers made of the scripts. It is not part of the repository.
std::string ags_objects_folder() {
  const char* folder = std::getenv("CCS_AGS_OBJECTS");
  return folder != nullptr ? folder : source_path("../shared/conformance/objects");
}

Script load_object(std::string_view bytes, const std::string& name) {
  Result<Script> script = read_object(bytes, name);
  if (!script) throw std::runtime_error(to_text(script.diagnostics().front()));
  return *std::move(script);
}

Compiled through_object_files(Compiled compiled) {
  for (Script& script : compiled.scripts) script = load_object(write_object(script), script.name);
  return compiled;
}

void check_script(const ScriptCase& test, Dialect dialect) {
  const Compiled in_memory = test.compile(dialect);
  const Compiled from_files = through_object_files(in_memory);
  std::optional<std::size_t> live_objects;
  if (!has_global_pointers(in_memory.scripts)) live_objects = 0;

  for (const EngineKind kind : all_tiers()) {
    for (const Compiled* compiled : {&in_memory, &from_files}) {
      const std::string how = fmt::format("{}, on the {} tier{}\n", test.path(), name_of(kind),
                                          compiled == &from_files ? ", from object files" : "");
      const Outcome outcome = test.run(*compiled, kind);
      const std::string differences = test.differences(outcome);
      ASSERT_TRUE(differences.empty()) << how << differences << outcome.messages;
      if (!outcome.live_objects) continue;
      if (!live_objects) live_objects = outcome.live_objects;
      ASSERT_EQ(*outcome.live_objects, *live_objects) << how << "Managed objects were leaked.";
    }
  }
}

void check_ags_objects(const ScriptCase& test, const std::string& folder) {
  Compiled compiled;
  for (const std::string& source : test.files()) {
    if (!source.ends_with(".asc")) continue;
    const std::string path = folder + '/' + with_extension(file_name(source), ".o");
    const std::string bytes = read_text(path);
    compiled.scripts.push_back(load_object(bytes, path));
    EXPECT_TRUE(write_object(compiled.scripts.back()) == bytes) << path << " changes if rewritten";
  }
  for (const EngineKind kind : all_tiers()) {
    const Outcome outcome = test.run(compiled, kind);
    const std::string differences = test.differences_in_running(outcome);
    ASSERT_TRUE(differences.empty()) << folder << ", on the " << name_of(kind) << " tier\n"
                                     << differences << outcome.messages;
  }
}

class FunctionTest : public testing::Test {
 public:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void add_test(const std::string& suite, const std::string& name, const std::string& file,
              const std::function<void()>& body) {
  testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, file.c_str(), 1,
                        [body] { return new FunctionTest(body); });
}

// `name` is "AREA/NAME".
void add_tests(const ScriptCase& test, const std::string& name) {
  const std::size_t slash = name.find('/');
  for (const Dialect dialect : test.dialects()) {
    const std::string version = fmt::format("ags{}", static_cast<int>(dialect));
    add_test(name.substr(0, slash), fmt::format("{}/{}", name.substr(slash + 1), version),
             test.path(), [=] { check_script(test, dialect); });

    const std::string objects = fmt::format("{}/{}/{}", ags_objects_folder(), version, name);
    if (!exists(objects)) continue;
    add_test("ags_objects", fmt::format("{}/{}", name, version), test.path(),
             [=] { check_ags_objects(test, objects); });
  }
}

std::vector<std::string> find_test_scripts(const std::string& folder) {
  std::vector<std::string> paths = find_files(folder, ".asc");
  std::erase_if(paths, [&](const std::string& path) {
    return path.find("/lib/", folder.size()) != std::string::npos;
  });
  return paths;
}

void add_all_tests(const std::string& folder) {
  for (const std::string& path : find_test_scripts(folder)) {
    add_tests(ScriptCase(path), with_extension(path, "").substr(folder.size()));
  }
  if (exists(ags_objects_folder())) return;
  add_test("ags_objects", "all", __FILE__,
           [] { GTEST_SKIP() << "there are no objects made by AGS in " << ags_objects_folder(); });
}

void refresh_tests(const std::string& folder, std::string_view wanted) {
  for (const std::string& path : find_test_scripts(folder)) {
    if (path.find(wanted, folder.size()) == std::string::npos) continue;
    const ScriptCase test(path);
    if (test.refresh(test.run(test.compile(test.dialects().back()), EngineKind::Reference))) {
      fmt::print("refreshed {}\n", path);
    }
  }
}

}  // namespace
}  // namespace ccs::test

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  const std::string folder = ccs::test::source_path("tests/scripts/");
  if (argc == 3 && std::string_view(argv[1]) == "--refresh") {
    ccs::test::refresh_tests(folder, argv[2]);
    return 0;
  }
  ccs::test::add_all_tests(folder);
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
