// ccs-manifest OUTPUT LIBRARY [COMPANION]: writes a package's manifest, for ccs_add_package. For a
// service, the build links this with the service, and LIBRARY is not opened.
#include <cstdio>
#include <string>
#include <vector>

#include "framework/packages/description.h"
#include "framework/packages/package_code.h"
#include "framework/packages/problem.h"
#include "framework/packages/sha256.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/process.h"

namespace ccs::packages {
namespace {

using Question = PackageManifest (*)(const CcsPackage&, std::string_view);

PackageManifest examine(const std::string& path, Service service, Question ask) {
  const std::string file(file_name(path));
  const std::string name = file.substr(0, file.find('.'));
  const std::string bytes = *read_file(path);
  const PackageCode library = service != nullptr
                                  ? PackageCode{nullptr, service()}
                                  : open_unchecked(name, path, bytes, std::string(folder_of(path)));
  PackageManifest manifest = ask(*library.descriptor, name);
  manifest.is_service = service != nullptr;
  manifest.binary.file = file;
  manifest.binary.build = sha256(bytes);
  return manifest;
}

void write(const std::vector<std::string>& paths) {
  const std::vector<Service> services = linked_services();
  PackageManifest manifest = examine(paths[1], services.empty() ? nullptr : services.front(),
                                     [](const CcsPackage& package, std::string_view name) {
                                       return describe(package, name, framework::make_script_host);
                                     });
  if (paths.size() > 2) manifest.companion = examine(paths[2], nullptr, identify).binary;
  const std::string text = write_manifest(manifest);
  // A version or a dependency that is ill formed fails the build, and not the first load.
  parse_manifest(text, paths[0]);
  replace_file(paths[0], text).check();
}

}  // namespace
}  // namespace ccs::packages

int main(int argc, char** argv) try {
  const std::vector<std::string> paths = ccs::program_arguments(argc, argv);
  if (paths.size() != 2 && paths.size() != 3) {
    std::fputs("usage: ccs-manifest OUTPUT LIBRARY [COMPANION]\n", stderr);
    return 2;
  }
  ccs::packages::write(paths);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
