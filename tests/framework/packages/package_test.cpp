#include "tests/framework/packages/package_test.h"

#include <fmt/core.h>

#include <cstdlib>

#include "framework/packages/sha256.h"
#include "runtime/engine/engine_state.h"
#include "support/os/files.h"
#include "tests/framework/packages/libraries/actor.h"

namespace ccs::test {

PackageTest::PackageTest()
    : TestHost({.report_leaks = [](const auto& left) {
        ADD_FAILURE() << "leaked a " << left.front().type;
      }}) {
  for (const char* variable : {"PLAIN_FAULT", "PLAIN_OPENED", "KIT_STATE"})
    set_variable(variable, nullptr);
  engine_->bind_type<Actor>("Actor").attribute("Name", &Actor::name);
  host_.emplace(*engine_,
                ScriptHostOptions{.report = [this](const Diagnostic& d) { output_ += to_text(d); },
                                  .clock = [] { return 10.0; }});
}

PackageTest::~PackageTest() {
  packages_.reset();
  host_.reset();
  engine_.reset();
  EXPECT_FALSE(has_shadow_copies());
}

std::string PackageTest::built(const std::string& file) const {
  const std::string example = CCS_PACKAGES_DIR "/" + file;
  return read_text(exists(example) ? example : CCS_TEST_PACKAGES_DIR "/" + file);
}

void PackageTest::install(const std::string& name) {
  for (const std::string& file : {name + ".package.json", library_of(name)}) {
    folder_.write(file, built(file));
  }
  if (name == "terrain")
    folder_.write(library_of("terrain.tools"), built(library_of("terrain.tools")));
}

void PackageTest::edit(const std::string& package, const std::string& field,
                       const std::string& json, int occurrence) {
  const std::string path = folder_.path(package + ".package.json");
  std::string text = read_text(path);
  const std::string key = fmt::format("\"{}\": ", field);
  std::size_t start = 0;
  while (occurrence-- > 0) start = text.find(key, start) + key.size();
  const std::size_t end =
      text[start] == '[' ? text.find(']', start) + 1 : text.find_first_of(",\n", start);
  write_text(path, text.replace(start, end - start, json));
}

void PackageTest::replace_library(const std::string& package, const std::string& bytes) {
  folder_.write(library_of(package), bytes);
  edit(package, "build", '"' + sha256(bytes) + '"');
}

PackageOptions PackageTest::options() {
  return {.search = {{folder_.path()}}, .script_host = &*host_, .shadow_folder = shadows_.path()};
}

PackageManager& PackageTest::packages() {
  return packages_ ? *packages_ : packages_.emplace(*engine_, options());
}

std::vector<std::string> PackageTest::loaded() {
  std::vector<std::string> names;
  for (const PackageInfo& info : packages().loaded()) names.push_back(info.name);
  return names;
}

std::string PackageTest::run(const std::string& statements) {
  const ModuleId module = link("void test() {" + statements + "}");
  const std::string output = call(module, "test");
  engine_->unlink({module}).check();
  return output + std::exchange(output_, {});
}

std::string PackageTest::state() {
  const EngineState& host = EngineState::of(*engine_);
  std::string text = engine_->script_header();
  for (const std::string& event : host_->bus().event_names()) text += event + '\n';
  return text + fmt::format("{} objects, {} keys, {} variables, {} kept\n",
                            engine_->count_live_objects(),
                            host.context.declarations().types_by_key.size(),
                            host.context.bindings.handle_variables().size(),
                            host.context.bindings.kept.size());
}

bool PackageTest::has_shadow_copies() const {
  const Result<std::string> mapped = read_file("/proc/self/maps");
  return !list_folder(shadows_.path()).empty() ||
         (mapped && mapped->find(shadows_.path()) != std::string::npos);
}

}  // namespace ccs::test
