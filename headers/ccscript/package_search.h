// Finds native packages by their manifests, and puts them in order. No library is opened, so this
// is all that a program needs to compile scripts against packages. docs/packages.md is the guide.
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

// Of several packages with one name the first counts, and services come before folders.
struct PackageSearch {
  std::vector<std::string> folders{};  // UTF-8. One that does not exist is empty.
  std::vector<Service> services{};
};

struct PackageInfo {
  std::string name;
  std::string version;
  std::vector<std::string> dependencies;  // As in "noise>=1.0.0".
  // Declares what it binds, for either dialect. It follows the headers of its dependencies.
  std::string script_header;
  std::string manifest;  // A path. Empty for a service that is linked in.
  bool has_companion = false;
  bool needs_script_host = false;  // It has events, factories or systems.

  // Only from list_packages: why it could not be loaded, and why tools could not load it.
  Diagnostics problems{};
  Diagnostics companion_problems{};
};

// All that are found, by name. Of one with a damaged manifest, only the name and path are known.
std::vector<PackageInfo> list_packages(const PackageSearch& search);

// These packages and all that they depend on, each after its dependencies.
Result<std::vector<PackageInfo>> resolve_packages(const PackageSearch& search,
                                                  const std::vector<std::string>& names);

// The names that a project lists in the file ccs-project.json of this folder. None without one.
Result<std::vector<std::string>> read_project_packages(const std::string& folder);

}  // namespace ccs
