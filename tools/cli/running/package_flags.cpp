#include "tools/cli/running/package_flags.h"

#include <fmt/core.h>

#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/process.h"
#include "tools/cli/running/package_session.h"

namespace ccs::tools {
namespace {

constexpr const char* kPackagesHeading = "Packages";

}  // namespace

void PackageFlags::declare(CLI::App& app) {
  app.add_option("--package", names_,
                 "Use a native package, which is trusted code, and its dependencies")
      ->type_name("NAME")
      ->group(kPackagesHeading);
  declare_path(app);
}

void PackageFlags::declare_path(CLI::App& app) {
  app.add_option("--package-path", folders_, "Look for packages there")
      ->type_name("DIR")
      ->group(kPackagesHeading);
}

PackageSearch PackageFlags::search() const {
  for (const std::string& folder : folders_) {
    if (!is_folder(folder))
      throw bad_call(fmt::format("--package-path: '{}' is not a folder", folder));
  }
  PackageSearch search{folders_, linked_services()};
  if (const std::string program = program_path(); folders_.empty() && !program.empty()) {
    // The first is where a build has them, and the second an installation.
    const std::string built = join_paths(program, "../../packages");
    search.folders = {is_folder(built) ? built
                                       : join_paths(program, "../../lib/ccscript/packages")};
  }
  return search;
}

PackageOptions PackageFlags::for_project(Console& console, const std::string& folder,
                                         ScriptHost& host) const {
  std::vector<std::string> names =
      console.take(read_project_packages(folder), ExitStatus::BadInput);
  names.insert(names.end(), names_.begin(), names_.end());
  return {search(), std::move(names), &host};
}

std::vector<PackageInfo> PackageFlags::headers(Console& console) const {
  const PackageSearch where = search();
  if (!names_any()) return {};
  auto packages = console.take(resolve_packages(where, names_), ExitStatus::BadInput);
  if (need_script_host(packages)) {
    Engine engine;
    const ScriptHost host(engine);
    packages.insert(packages.begin(), {"host", {}, {}, engine.script_header(), {}});
  }
  return packages;
}

}  // namespace ccs::tools
