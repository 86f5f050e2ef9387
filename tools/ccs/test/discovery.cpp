#include "tools/ccs/test/discovery.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/symbol_name.h"

namespace ccs::tools {
namespace {

class TestFinder {
 public:
  void add(const std::string& path) {
    if (!seen_.insert(canonical_path(path.empty() ? "." : path)).second) return;
    if (is_test_file(path) && !is_folder(path)) return found.push_back(path);
    std::vector<std::string> names = list_folder(path.empty() ? "." : path);
    std::ranges::sort(names);
    for (const std::string& name : names) {
      const std::string inside = join_paths(path, name);
      if (!name.starts_with('.') && (is_test_file(name) || is_folder(inside))) add(inside);
    }
  }

  std::vector<std::string> found;

 private:
  std::set<std::string> seen_;  // Links can lead in a circle.
};

}  // namespace

bool is_test_file(std::string_view path) { return ascii::lower(path).ends_with("_test.asc"); }

TestOperands sort_operands(const std::vector<std::string>& paths) {
  TestFinder finder;
  std::vector<std::string> modules;
  for (const std::string& path : paths) {
    if (is_folder(path) || is_test_file(path)) {
      finder.add(path);
    } else {
      modules.push_back(path);
    }
  }
  if (modules.size() == paths.size()) finder.add("");
  return {std::move(finder.found), std::move(modules)};
}

std::vector<std::string> tests_in(const Script& script) {
  std::map<std::uint32_t, std::string_view> by_entry;
  for (std::size_t i = 0; i < script.exports.size(); ++i) {
    const std::string_view name = SymbolName(script.exports[i]).bare;
    if (export_kind(script.export_addr[i]) == ExportKind::Function && name.starts_with("test_") &&
        name.find("::") == std::string_view::npos) {
      by_entry.emplace(export_offset(script.export_addr[i]), name);
    }
  }
  std::vector<std::string> names;
  names.reserve(by_entry.size());
  for (const auto& [entry, name] : by_entry) names.emplace_back(name);
  return names;
}

}  // namespace ccs::tools
