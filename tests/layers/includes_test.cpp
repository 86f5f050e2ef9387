// Dependencies run one way. All includes are spelt from the root, so the build alone would let any
// file include any other.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "tests/harness/files.h"

namespace ccs::test {
namespace {

struct Layer {
  std::string folder;
  std::vector<std::string> below;  // What it may include, besides itself and the public headers.
};

const std::vector<Layer>& layers() {
  static const std::vector<Layer> kLayers = {
      {"headers/", {}},
      {"support/", {}},

      {"compiler/base/", {"support/", "compiler/diagnostics.def"}},
      {"compiler/preprocess/", {"support/", "compiler/base/"}},
      {"compiler/syntax/", {"support/", "compiler/base/", "compiler/preprocess/"}},
      {"compiler/check/",
       {"support/", "compiler/base/", "compiler/preprocess/", "compiler/syntax/"}},
      {"compiler/emit/", {"support/", "compiler/base/", "compiler/check/"}},
      {"compiler/",
       {"support/", "compiler/base/", "compiler/preprocess/", "compiler/syntax/", "compiler/check/",
        "compiler/emit/"}},
      {"compiler/input/", {"support/"}},
      {"compiler/compat/", {"support/"}},
      {"compiler/project/", {"support/", "compiler/input/", "compiler/base/limits.h"}},

      {"linker/", {"support/"}},
      {"vm/", {"support/", "linker/"}},
      {"vm/jit/", {"support/", "linker/", "vm/"}},
      {"runtime/", {"support/", "linker/", "vm/", "vm/jit/"}},
      {"runtime/modules/", {"support/", "runtime/"}},
      {"runtime/packages/", {"support/", "runtime/", "runtime/modules/runner.h"}},

      {"tools/", {"support/"}},
      {"examples/", {}},
  };
  return kLayers;
}

// The longest of the layers' folders that holds the path, or else the path itself.
std::string layer_of(const std::string& path) {
  std::string found;
  for (const Layer& layer : layers()) {
    if (path.starts_with(layer.folder) && layer.folder.size() > found.size()) found = layer.folder;
  }
  return found.empty() ? path : found;
}

bool may_include(const Layer& layer, const std::string& path) {
  if (path.starts_with("ccscript/detail/")) {
    return layer.folder == "headers/" || layer.folder.starts_with("runtime/");
  }
  // The example packages include their own headers by bare names, as a user's would.
  if (path.find('/') == std::string::npos) return layer.folder == "examples/";
  const std::string target = layer_of(path);
  return path.starts_with("ccscript/") || target == layer.folder ||
         std::ranges::count(layer.below, target) > 0 || std::ranges::count(layer.below, path) > 0;
}

std::vector<std::string> includes_of(const std::string& file) {
  constexpr std::string_view kDirective = "#include \"";
  std::vector<std::string> paths;
  std::istringstream lines(read_text(file));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kDirective)) continue;
    line.erase(0, kDirective.size());
    paths.push_back(line.substr(0, line.find('"')));
  }
  return paths;
}

// How many includes it has checked.
std::size_t check_layer(const Layer& layer) {
  const std::string folder = source_path(layer.folder);
  std::size_t count = 0;
  for (const char* extension : {".h", ".cpp", ".y", ".re"}) {
    for (const std::string& file : find_files(folder, extension)) {
      const std::string name = layer.folder + file.substr(folder.size());
      if (layer_of(name) != layer.folder) continue;
      for (const std::string& path : includes_of(file)) {
        EXPECT_TRUE(may_include(layer, path)) << name << " may not include " << path;
        ++count;
      }
    }
  }
  return count;
}

TEST(Layers, EachIncludesOnlyWhatLiesBelowIt) {
  for (const Layer& layer : layers()) EXPECT_GT(check_layer(layer), 0U) << layer.folder;
}

}  // namespace
}  // namespace ccs::test
