// Every folder of the source is one layer, and dependencies run one way. All includes are spelt
// from the root, so the build alone would let any file include any other.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

#include "tests/harness/files.h"

namespace ccs::test {
namespace {

using Names = std::vector<std::string>;

struct Layer {
  std::string folder;
  // What it may include besides itself: "vm/ir" is that folder, "vm/*" all of vm/, and a name with
  // an extension one file. Only layers that come earlier in the table count, so there can be no
  // cycle.
  Names uses;
};

Names with(Names names, const Names& more) {
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

std::vector<Layer> all_layers() {
  const Names base = {"headers/ccscript", "support/*"};
  const Names compiler = with(base, {"compiler/*"});
  const Names vm = with(base, {"linker", "vm/base", "vm/memory", "vm/core"});
  const Names runtime = with(base, {"headers/*", "linker", "vm/*", "runtime/*"});
  // The framework sees no VM, and only these few headers of the runtime.
  const Names framework = with(
      base, {"framework", "runtime/binding/binding_owner.h", "runtime/binding/external_memory.h",
             "runtime/engine/engine_access.h", "runtime/engine/time_allowance.h"});
  const Names cli =
      with(base, {"ags/version.h", "ags/bundle", "framework/profiling", "tools/cli/*"});
  const Names ccs = with(cli, {"tools/ccs"});
  const Names stand_in = with(
      base, {"ags", "ags/bundle", "ags/frame", "ags/game_files", "ags/project/*", "ags/stand_in/*",
             "runtime/engine/engine_access.h", "runtime/engine/plugin_access.h"});
  const Names with_game = with(ccs, {"ags/stand_in/play", "tools/ccs/game"});
  return {
      {"headers/script", {}},
      {"headers/ccscript", {}},  // With its detail/, which holds the bodies of its templates.
      {"support", {"headers/ccscript"}},
      {"support/os", base},
      {"support/messages", base},

      {"compiler/base", base},
      {"compiler/preprocess", compiler},
      {"compiler/syntax", compiler},
      {"compiler/check", compiler},
      {"compiler/emit", with(base, {"compiler/base", "compiler/check"})},
      {"compiler", compiler},
      {"compiler/console", compiler},
      {"compiler/analysis", compiler},
      {"compiler/input", base},
      {"compiler/format", with(base, {"compiler/base", "compiler/preprocess"})},
      {"compiler/doc", with(base, {"compiler/format"})},

      {"linker", base},
      {"vm/base", base},
      {"vm/memory", vm},
      {"vm/core", vm},
      {"vm/ir", vm},
      {"vm/reference", vm},
      {"vm/interpreter", with(vm, {"vm/ir"})},
      {"vm/jit", with(vm, {"vm/ir"})},
      {"vm/jit/x64", with(vm, {"vm/ir", "vm/jit"})},
      {"vm/jit/absent", {"vm/jit"}},
      {"vm/machine", with(vm, {"vm/ir", "vm/reference", "vm/interpreter"})},

      {"runtime/binding", runtime},
      {"runtime/library", runtime},
      {"runtime/engine", runtime},
      {"runtime/saves", runtime},
      {"runtime/debugging", runtime},
      {"runtime", runtime},

      {"framework", base},
      {"framework/profiling", base},
      {"framework/events", framework},
      {"framework/entries", with(framework, {"framework/events"})},
      {"framework/entries/tree", with(base, {"framework/events", "framework/entries"})},
      {"framework/packages", with(framework, {"headers/*"})},
      {"framework/packages/search", with(base, {"framework", "framework/packages"})},
      {"framework/export", with(base, {"framework", "framework/packages"})},

      {"debugger", base},
      {"debugger/values", with(runtime, {"debugger", "compiler/base", "compiler/preprocess",
                                         "compiler/syntax", "compiler/standard_headers.h"})},
      {"debugger/core", with(base, {"linker", "debugger/*"})},
      {"debugger/adapter", with(base, {"debugger/*", "runtime/engine/engine_access.h"})},

      {"ags", base},
      {"ags/bundle", base},
      {"ags/saved_game", base},
      {"ags/plugin",
       with(base, {"ags/bundle", "ags/saved_game", "framework/profiling",
                   "runtime/engine/engine_access.h", "runtime/engine/plugin_access.h"})},
      {"ags/plugin/shipping", {"ags/plugin"}},
      {"ags/plugin/debug", with(base, {"ags/bundle", "ags/plugin"})},
      {"ags/game_files", with(base, {"ags", "compiler/input"})},
      {"ags/project",
       with(base, {"ags", "ags/game_files", "compiler/input", "compiler/base/limits.h"})},
      {"ags/project/checks", with(base, {"ags", "ags/project"})},
      {"ags/project/vm",
       with(base, {"ags", "ags/bundle", "ags/game_files", "ags/project", "ags/project/checks"})},
      {"ags/project/building", with(base, {"ags", "ags/bundle", "ags/project/*"})},
      {"ags/project/script_module", with(base, {"ags", "compiler/input"})},
      {"ags/project/settings", base},
      {"ags/frame", base},
      {"ags/stand_in/store", with(base, {"ags/bundle", "runtime/engine/plugin_access.h"})},
      {"ags/stand_in/setup", stand_in},
      {"ags/stand_in/model", stand_in},
      {"ags/stand_in/play", stand_in},
      {"ags/compat", with(base, {"ags"})},
      {"ags/compat/objects", with(base, {"runtime/saves"})},

      {"tools/cli", base},
      {"tools/cli/describe", cli},
      {"tools/cli/compiling", cli},
      {"tools/cli/running", with(base, {"tools/cli"})},
      {"tools/cli/profile", cli},
      {"tools/cli/saving", cli},
      {"tools/ccs", cli},
      {"tools/ccs/build", ccs},
      {"tools/ccs/debug", with(ccs, {"ags/project", "ags/stand_in/play", "debugger/adapter"})},
      {"tools/ccs/host", ccs},
      {"tools/ccs/inspect", ccs},
      {"tools/ccs/game", with(with_game, {"tools/ccs/build"})},
      {"tools/ccs/run", with_game},
      {"tools/ccs/test", with_game},
      {"tools/ccs/repl", with(with_game, {"tools/ccs/test"})},
      {"tools/ccs/source", with(ccs, {"compiler/doc", "compiler/format"})},
      {"tools/ccs/lsp/workspace",
       with(cli, {"ags/project/*", "ags/stand_in/play", "compiler/analysis", "framework/entries/*",
                  "tools/ccs/test"})},
      {"tools/ccs/lsp", with(ccs, {"compiler/analysis", "compiler/doc", "compiler/format",
                                   "tools/ccs/lsp/workspace"})},
      {"tools/agscc", cli},
      {"tools/player", with(base, {"tools/cli", "tools/cli/running"})},
      {"tools/manifest", with(base, {"framework/packages"})},

      {"examples", {"headers/ccscript"}},
  };
}

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

std::string layer_of(const std::string& path) {
  if (path.starts_with("headers/ccscript/")) return "headers/ccscript";
  return path.starts_with("examples/") ? "examples" : parent_of(path);
}

bool matches(const std::string& use, const std::string& path) {
  if (use.ends_with("/*")) return path.starts_with(use.substr(0, use.size() - 1));
  return use == path || use == parent_of(path);
}

// Why the file may not have that #include. Empty if it may.
std::string judge(const std::vector<Layer>& layers, const std::string& file, std::string included) {
  const auto own = std::ranges::find(layers, layer_of(file), &Layer::folder);
  if (own == layers.end()) return "its folder is not in the table";
  // The examples include their own headers by bare names, as a user's would.
  if (included.find('/') == std::string::npos)
    return own->folder == "examples" ? "" : "it is not spelt from the root";
  if (included.starts_with("ccscript/")) included.insert(0, "headers/");
  const auto other = std::ranges::find(layers, layer_of(included), &Layer::folder);
  if (other == own) return {};
  if (other > own) return "that is no earlier layer";
  const bool is_used =
      std::ranges::any_of(own->uses, [&](const auto& use) { return matches(use, included); });
  return is_used ? "" : "the table does not allow it";
}

Names includes_of(const std::string& file) {
  constexpr std::string_view kDirective = "#include \"";
  Names paths;
  std::istringstream lines(read_text(source_path(file)));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kDirective)) continue;
    line.erase(0, kDirective.size());
    paths.push_back(line.substr(0, line.find('"')));
  }
  return paths;
}

// In every folder of the repository but those that hold no part of the product.
Names source_files() {
  const std::string root = source_path("");
  Names files;
  for (const auto& entry : std::filesystem::directory_iterator(native(root))) {
    const std::string top = entry.path().filename().string();
    const bool is_built = top == "build" || exists(root + top + "/CMakeCache.txt");
    if (!entry.is_directory() || top.starts_with('.') || top == "tests" || top == "bench" ||
        top == "editors" || is_built)
      continue;
    for (const char* extension : {".h", ".cpp", ".y", ".re", ".def", ".ash"}) {
      for (const std::string& path : find_files(root + top, extension))
        files.push_back(path.substr(root.size()));
    }
  }
  return files;
}

TEST(Layers, TheTableHasExactlyTheFolders) {
  std::set<std::string> folders;
  for (const std::string& file : source_files()) folders.insert(layer_of(file));
  Names listed;
  for (const Layer& layer : all_layers()) listed.push_back(layer.folder);
  EXPECT_THAT(listed, testing::UnorderedElementsAreArray(folders));
}

TEST(Layers, EachIncludesOnlyWhatLiesBelowIt) {
  const std::vector<Layer> layers = all_layers();
  for (const std::string& file : source_files()) {
    for (const std::string& included : includes_of(file)) {
      EXPECT_EQ(judge(layers, file, included), "") << file << " includes " << included;
    }
  }
}

TEST(Layers, TheRulesRefuseACycleAShortcutAndANewFolder) {
  const std::vector<Layer> layers = all_layers();
  EXPECT_EQ(judge(layers, "vm/ir/a.cpp", "vm/core/tier.h"), "");
  EXPECT_EQ(judge(layers, "runtime/binding/a.cpp", "runtime/saves/b.h"),
            "that is no earlier layer");
  EXPECT_EQ(judge(layers, "runtime/saves/a.cpp", "compiler/base/b.h"),
            "the table does not allow it");
  EXPECT_EQ(judge(layers, "framework/packages/a.cpp", "framework/events/b.h"),
            "the table does not allow it");
  EXPECT_EQ(judge(layers, "tools/ccs/a.cpp", "ccscript/detail/calls.h"),
            "the table does not allow it");
  EXPECT_EQ(judge(layers, "vm/new/a.cpp", "vm/core/tier.h"), "its folder is not in the table");
}

}  // namespace
}  // namespace ccs::test
