// Asks a package's code what it is. The build writes manifests from this, so they cannot drift.
#pragma once

#include <string_view>

#include "ccscript/package_abi.h"
#include "framework/packages/manifest.h"
#include "framework/script_host_access.h"

namespace ccs::packages {

// These throw Error, for which `name` stands for the package.

// What the descriptor itself says.
PackageManifest identify(const CcsPackage& package, std::string_view name);

// Also what it registers, which it does in an engine of its own. It is not loaded there. Without
// a `maker`, a package that needs a ScriptHost fails as its loading would.
PackageManifest describe(const CcsPackage& package, std::string_view name,
                         framework::ScriptHostMaker maker);

}  // namespace ccs::packages
