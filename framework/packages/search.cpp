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

using packages::Catalogue;
using packages::Found;
using packages::Part;

PackageInfo examine(Catalogue& catalogue, const std::string& name) {
  PackageInfo info{name, {}, {}, {}, catalogue.find_manifest(name)};
  const Result<void> checked = as_result([&] {
    info = catalogue.get(name).info();
    for (const Found* needed : catalogue.resolve({name})) read_library(*needed, Part::Package);
  });
  info.problems = checked.diagnostics();
  if (info.has_companion) {
    info.companion_problems =
        as_result([&] { read_library(catalogue.get(name), Part::Companion); }).diagnostics();
  }
  return info;
}

}  // namespace

std::vector<PackageInfo> list_packages(const PackageSearch& search) {
  Catalogue catalogue(search);
  std::vector<PackageInfo> infos;
  for (const std::string& name : catalogue.names()) infos.push_back(examine(catalogue, name));
  return infos;
}

Result<std::vector<PackageInfo>> resolve_packages(const PackageSearch& search,
                                                  const std::vector<std::string>& names) {
  return as_result([&] {
    Catalogue catalogue(search);
    std::vector<PackageInfo> infos;
    for (const Found* found : catalogue.resolve(names)) infos.push_back(found->info());
    return infos;
  });
}

Result<std::vector<std::string>> read_project_packages(const std::string& folder) {
  const std::string path = join_paths(folder, "ccs-project.json");
  if (!is_regular_file(path)) return std::vector<std::string>();
  return as_result([&] { return packages::parse_project_manifest(*read_file(path), path); });
}

}  // namespace ccs
