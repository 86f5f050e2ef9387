#include "framework/packages/package_code.h"

#include <fmt/core.h>

#include "framework/packages/description.h"
#include "framework/packages/problem.h"
#include "framework/packages/sha256.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::packages {
namespace {

constexpr const char* kEntrySymbol = CCS_QUOTED_VALUE(CCS_PACKAGE_ENTRY);

const Binary& binary_of(const Found& found, Part part) {
  return part == Part::Package ? found.manifest.binary : found.manifest.companion.value();
}

std::string path_of(const Found& found, Part part) {
  return std::string(folder_of(found.path)) + binary_of(found, part).file;
}

std::string_view noun_for(Part part) { return part == Part::Package ? "library" : "companion"; }

void check_toolchain(const Found& found, Part part) {
  const Toolchain& theirs = binary_of(found, part).toolchain;
  const auto require = [&](std::string_view what, const auto& built, const auto& ours) {
    if (built == ours) return;
    throw problem_with(found.manifest.name, Problem::IncompatiblePackage,
                       fmt::format("its {0} was built with {1} '{2}', but this program with '{3}'",
                                   noun_for(part), what, built, ours),
                       found.path);
  };
  require("the ABI", theirs.abi, std::uint32_t{CCS_PACKAGE_ABI});
  // C is the same from every compiler.
  if (theirs.compiler != "c") require("the compiler", theirs.compiler, CCS_PACKAGE_COMPILER);
  require("the configuration", theirs.configuration, CCS_PACKAGE_CONFIGURATION);
}

}  // namespace

Error stale_manifest(const Found& found, std::string_view cause) {
  return problem_with(found.manifest.name, Problem::StalePackageManifest,
                      fmt::format("its manifest is stale, as {}; build the package again", cause),
                      found.path);
}

std::string read_library(const Found& found, Part part) {
  const std::string& name = found.manifest.name;
  check_toolchain(found, part);
  if (part == Part::Package && found.manifest.is_service) {
    if (found.service != nullptr) return {};
    throw problem_with(name, Problem::PackageNotFound,
                       "it is a service that this program was not linked with", found.path);
  }
  const std::string path = path_of(found, part);
  if (!is_regular_file(path)) {
    throw problem_with(name, Problem::BadPackageLibrary,
                       fmt::format("its {} is missing", noun_for(part)), path);
  }
  Result<std::string> bytes = read_file(path);
  if (!bytes)
    throw problem_with(name, Problem::BadPackageLibrary, bytes.diagnostics().front().message, path);
  if (sha256(*bytes) != binary_of(found, part).build) {
    throw stale_manifest(found, fmt::format("'{}' has changed", file_name(path)));
  }
  return *std::move(bytes);
}

PackageCode open_library(const Found& found, Part part, std::string_view bytes,
                         const std::string& shadow_folder) {
  if (part == Part::Package && found.service != nullptr) return {nullptr, found.service()};
  const PackageManifest& manifest = found.manifest;
  PackageCode library = open_unchecked(manifest.name, path_of(found, part), bytes, shadow_folder);

  const PackageManifest actual = identify(*library.descriptor, manifest.name);
  const auto require = [&](bool is_same, std::string_view what) {
    if (!is_same) throw stale_manifest(found, fmt::format("the {} has {}", noun_for(part), what));
  };
  require(actual.name == manifest.name, "the name " + actual.name);
  require(actual.version == manifest.version, "version " + actual.version);
  require(actual.dependencies == manifest.dependencies, "other dependencies");
  require(actual.binary.toolchain == binary_of(found, part).toolchain,
          "another compiler or configuration");
  return library;
}

PackageCode open_unchecked(std::string_view package, const std::string& path,
                           std::string_view bytes, const std::string& shadow_folder) {
  const auto refusal = [&](const std::string& cause) {
    return problem_with(package, Problem::BadPackageLibrary, cause, path);
  };
  PackageCode library;
  try {
    library.file =
        std::make_shared<SharedLibrary>(std::string(file_name(path)), bytes, shadow_folder);
  } catch (const std::runtime_error& error) {
    throw refusal(fmt::format("the library cannot be opened: {}", error.what()));
  }
  const auto entry = reinterpret_cast<Service>(library.file->find_function(kEntrySymbol));
  if (entry == nullptr) throw refusal(fmt::format("the library has no symbol '{}'", kEntrySymbol));
  library.descriptor = entry();
  if (library.descriptor == nullptr) throw refusal(fmt::format("'{}' gives null", kEntrySymbol));
  return library;
}

}  // namespace ccs::packages
