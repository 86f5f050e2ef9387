// The way from a manifest to a package's code. All that can be checked without running any of it is
// checked first, as opening a shared library runs its initialisers. These throw Error.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ccscript/package_abi.h"
#include "framework/packages/package_index.h"
#include "support/os/shared_library.h"

namespace ccs::packages {

enum class Part { Package, Companion };

Error stale_manifest(const Found& found, std::string_view cause);

// The bytes of the shared library, if it suits this program and is the one that the manifest
// describes. None for a service that is linked in.
std::string read_library(const Found& found, Part part);

struct PackageCode {
  std::shared_ptr<const SharedLibrary> file{};  // Null for a service.
  const CcsPackage* descriptor = nullptr;
};

// From the bytes of read_library. Checks that the code agrees with the manifest.
PackageCode open_library(const Found& found, Part part, std::string_view bytes,
                         const std::string& shadow_folder);

// For a shared library that has no manifest yet.
PackageCode open_unchecked(std::string_view package, const std::string& path,
                           std::string_view bytes, const std::string& shadow_folder);

}  // namespace ccs::packages
