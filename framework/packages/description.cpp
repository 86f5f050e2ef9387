#include "framework/packages/description.h"

#include <fmt/core.h>

#include <optional>
#include <sstream>

#include "ccscript/script_host.h"
#include "framework/entries/runner.h"
#include "framework/packages/package_instance.h"
#include "framework/packages/problem.h"

namespace ccs::packages {
namespace {

// A ScriptHost takes up names, so only a package that asks for one gets one.
void try_out(const CcsPackage& package, PackageManifest& manifest) {
  Engine engine({.memory_limit = EngineOptions::kLeastMemoryLimit * 16});
  std::optional<ScriptHost> script_host;
  if (manifest.needs_script_host) script_host.emplace(engine);
  Surroundings surroundings{engine, script_host ? modules::Runner::of(*script_host) : nullptr};
  Activation trial(surroundings, package, Activation::Role::Trial, {});
  try {
    manifest.script_header = trial.register_types();
  } catch (const Error&) {
    if (script_host || !trial.needs_script_host()) throw;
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

PackageManifest describe(const CcsPackage& package, std::string_view name) {
  PackageManifest manifest = identify(package, name);
  try_out(package, manifest);
  if (manifest.needs_script_host) try_out(package, manifest);
  return manifest;
}

}  // namespace ccs::packages
