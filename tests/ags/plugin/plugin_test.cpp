#include "tests/ags/plugin/plugin_test.h"

#include <memory>
#include <stdexcept>

#include "tests/ags/game_files/compiled_files.h"
#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

void describe_game(const GameSources& sources, TestProject& project) {
  const auto character = [](const char* id, const char* name) {
    return xml("Character", xml("ID", id) + xml("ScriptName", name));
  };
  project.api_header = kMockApiHeader;
  project.lists["Characters"] = character("0", "cEgo") + character("1", "cBob");
  project.lists["GUIs"] = xml("GUIMain", xml("NormalGUI", xml("Name", "gMenu")) +
                                             xml("Controls", xml_item("GUIButton", 0, "btnOk")));
  for (const auto& [name, script, header] : sources.modules)
    project.add_module(name, header, script);
  project.add_module("GlobalScript", "", sources.global);
  if (!sources.rooms.contains(1)) project.add_room(1, "", {"oKey"});
  for (const auto& [number, script] : sources.rooms) project.add_room(number, script, {"oKey"});
  if (!sources.dialog.empty()) project.add_dialog(0, "dHello", sources.dialog);
  for (const auto& [name, text] : sources.strings) {
    project.lists["GlobalVariables"] += xml(
        "GlobalVariable", xml("Name", name) + xml("Type", "String") + xml("DefaultValue", text));
  }
  if (!sources.uses_box) return;
  project.lists["Plugins"] = xml("Plugin", xml("FileName", "agsbox.dll"));
  project.plugin_headers = {{"agsbox.ash", kBoxPluginHeader}};
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(In, Plugin, testing::Values(Dialect::Ags3, Dialect::Ags4),
                         [](const auto& test) {
                           return test.param == Dialect::Ags3 ? "Ags3" : "Ags4";
                         });

std::string on_key(const std::string& statements) {
  return "void on_key_press(int key) {\n" + statements + "\n}\n";
}

std::string Plugin::try_build(const GameSources& sources) {
  TestProject project(GetParam());
  describe_game(sources, project);
  if (!options_.is_utf8) project.encoding = "windows-1252";
  const std::string package = package_file(
      {{"game28.dta", game_data_file({.version = is_ags4() ? 4000027U : 3060314U,
                                      .code_page = options_.is_utf8 ? 65001U : 1252U})}});
  PackedGame packed{*open_compiled_game(project.folder().write("game.ags", package)), {}};
  packed.data = *read_game_data(packed.files);
  packed.data.characters.front().name = "cEgo";
  packed.data.characters.push_back({"Character", 1, "cBob"});
  packed.data.plugins.assign(sources.uses_box ? 1 : 0, "agsbox.dll");
  packed.data.save_extension = "sav";
  project.packed_game = std::make_shared<const PackedGame>(std::move(packed));
  project.vm = sources.vm;
  project.jobs = 1;

  for (auto& [name, bytes] : project.build().vm_files)
    disk_.files["$DATA$/" + name] = std::move(bytes);
  disk_.files["$INSTALLDIR$/game.ags"] = package;
  std::string errors;
  warnings_.clear();
  for (const Diagnostic& diagnostic : project.diagnostics()) {
    (diagnostic.severity == Severity::Error ? errors : warnings_) += to_text(diagnostic);
  }
  return errors;
}

void Plugin::build(const GameSources& sources) {
  if (const std::string errors = try_build(sources); !errors.empty())
    throw std::runtime_error(errors);
}

std::string Plugin::launch() {
  ags_.emplace(disk_, options_);
  ags_->run_everywhere("game_start");
  return enter_room(1);
}

std::string Plugin::start(const GameSources& sources) {
  build(sources);
  return launch();
}

std::string Plugin::press(int key) {
  ags_->run_everywhere("on_key_press", {key, 0}, true);
  return ags_->take_transcript();
}

std::string Plugin::frames(int count) {
  for (int i = 0; i < count; ++i) ags_->run_frame();
  return ags_->take_transcript();
}

std::string Plugin::enter_room(int number) {
  ags_->enter_room(number);
  return ags_->take_transcript();
}

std::string Plugin::play(const std::string& statements, const std::string& declarations) {
  start({.global = declarations + on_key(statements)});
  return press();
}

void Plugin::expect_end(const std::function<void()>& action,
                        const testing::Matcher<const std::string&>& transcript) {
  EXPECT_EXIT(action(), testing::ExitedWithCode(1), transcript);
}

}  // namespace ccs::test
