// What can be done with packages by their manifests alone.
#include "ccscript/package_search.h"
#include "framework/packages/package_code.h"
#include "framework/packages/package_index.h"
#include "framework/packages/problem.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {
namespace {

using packages::Found;
using packages::PackageIndex;
using packages::Part;

PackageInfo examine(PackageIndex& index, const std::string& name) {
  PackageInfo info{name, {}, {}, {}, index.find_manifest(name)};
  const Result<void> checked = as_result([&] {
    info = index.get(name).info();
    for (const Found* needed : index.resolve({name})) read_library(*needed, Part::Package);
  });
  info.problems = checked.diagnostics();
  if (info.has_companion) {
    info.companion_problems =
        as_result([&] { read_library(index.get(name), Part::Companion); }).diagnostics();
  }
  return info;
}

}  // namespace

std::vector<PackageInfo> list_packages(const PackageSearch& search) {
  PackageIndex index(search, framework::make_script_host);
  std::vector<PackageInfo> infos;
  for (const std::string& name : index.names()) infos.push_back(examine(index, name));
  return infos;
}

Result<std::vector<PackageInfo>> resolve_packages(const PackageSearch& search,
                                                  const std::vector<std::string>& names) {
  return as_result([&] {
    PackageIndex index(search, framework::make_script_host);
    std::vector<PackageInfo> infos;
    for (const Found* found : index.resolve(names)) infos.push_back(found->info());
    return infos;
  });
}

Result<std::vector<std::string>> read_project_packages(const std::string& folder) {
  const std::string path = join_paths(folder, "ccs-project.json");
  if (!is_regular_file(path)) return std::vector<std::string>();
  return as_result([&] { return packages::parse_project_manifest(*read_file(path), path); });
}

}  // namespace ccs
