#include "framework/packages/description.h"

#include <fmt/core.h>

#include <sstream>

#include "framework/packages/package_instance.h"
#include "framework/packages/problem.h"

namespace ccs::packages {
namespace {

// A ScriptHost takes up names, so only a package that asks for one gets one.
void try_out(const CcsPackage& package, PackageManifest& manifest,
             framework::ScriptHostMaker maker) {
  Engine engine({.memory_limit = EngineOptions::kLeastMemoryLimit * 16});
  const std::shared_ptr<void> script_host =
      manifest.needs_script_host && maker != nullptr ? maker(engine) : nullptr;
  SharedState shared{engine, script_host_of(engine)};
  PackageInstance trial(shared, package, PackageInstance::Role::Trial, {});
  try {
    manifest.script_header = trial.register_types();
  } catch (const Error&) {
    if (manifest.needs_script_host || !trial.needs_script_host()) throw;
  }
  manifest.needs_script_host = trial.needs_script_host();
}

}  // namespace

PackageManifest identify(const CcsPackage& package, std::string_view name) {
  if (package.abi != CCS_PACKAGE_ABI) {
    throw problem_with(name, Problem::IncompatiblePackage,
                       fmt::format("its library has ABI {}, but this program has ABI {}",
                                   package.abi, CCS_PACKAGE_ABI));
  }
  if (package.size < sizeof package || package.compiler == nullptr ||
      package.configuration == nullptr || package.name == nullptr || package.version == nullptr ||
      package.dependencies == nullptr || package.register_types == nullptr) {
    throw problem_with(name, Problem::BadPackageLibrary, "its CcsPackage is incomplete");
  }
  PackageManifest manifest{.name = package.name,
                           .version = package.version,
                           .binary = {{package.abi, package.compiler, package.configuration}}};
  std::istringstream dependencies(package.dependencies);
  for (std::string text; dependencies >> text;) manifest.dependencies.push_back(text);
  return manifest;
}

PackageManifest describe(const CcsPackage& package, std::string_view name,
                         framework::ScriptHostMaker maker) {
  PackageManifest manifest = identify(package, name);
  try_out(package, manifest, maker);
  if (manifest.needs_script_host) try_out(package, manifest, maker);
  return manifest;
}

}  // namespace ccs::packages
