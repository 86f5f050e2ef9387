// Finds native packages by their manifests, and puts them in order. No shared library is opened, so
// this is all that a program needs to compile scripts against packages. docs/packages.md is the
// guide.
#pragma once

#include <string>
#include <vector>

#include "ccscript/diagnostic.h"

struct CcsPackage;

namespace ccs {

// A package that is linked into the program.
using Service = const CcsPackage* (*)();

// Defined in a program by the CMake function ccs_link_services.
std::vector<Service> linked_services();

// Where to look for packages. If several have one name the first wins, and services come first.
struct PackageSearch {
  std::vector<std::string> folders{};  // UTF-8. A missing folder counts as empty.
  std::vector<Service> services{};
};

struct PackageInfo {
  std::string name;
  std::string version;
  std::vector<std::string> dependencies;  // As in "noise>=1.0.0".
  // Declares what the package binds, for either dialect. Compile it after the headers of its
  // dependencies.
  std::string script_header;
  std::string manifest;  // A path. Empty for a service that is linked in.
  bool has_companion = false;
  bool needs_script_host = false;  // It has events, factories or systems.

  // Only from list_packages: why the package cannot be loaded, and why its companion cannot.
  Diagnostics problems{};
  Diagnostics companion_problems{};
};

// Returns every package found, by name. One with a damaged manifest has only its name and path.
std::vector<PackageInfo> list_packages(const PackageSearch& search);

// Returns the named packages and all that they depend on, each after its dependencies.
Result<std::vector<PackageInfo>> resolve_packages(const PackageSearch& search,
                                                  const std::vector<std::string>& names);

// Returns the packages that the folder's ccs-project.json lists, or none if that file is missing.
Result<std::vector<std::string>> read_project_packages(const std::string& folder);

}  // namespace ccs
