// What is known of a package without opening its shared library, and the JSON file that holds it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ccs::packages {

inline constexpr std::string_view kManifestSuffix = ".package.json";

// How a shared library was made.
struct Toolchain {
  std::uint32_t abi = 0;
  std::string compiler{};
  std::string configuration{};

  bool operator==(const Toolchain&) const = default;
};

struct Binary {
  Toolchain toolchain{};
  std::string file{};   // A name in the manifest's folder.
  std::string build{};  // The SHA-256 of that file.

  bool operator==(const Binary&) const = default;
};

struct PackageManifest {
  std::string name{};
  std::string version{};
  std::vector<std::string> dependencies{};
  bool is_service = false;
  bool needs_script_host = false;
  Binary binary{};
  std::optional<Binary> companion{};
  std::string script_header{};

  bool operator==(const PackageManifest&) const = default;
};

// The parts of "noise>=1.0.0".
struct Dependency {
  explicit Dependency(std::string_view text);

  std::string name;
  std::string versions;
};

bool is_package_name(std::string_view text);
// Whether it names a file in the folder itself, on every system.
bool is_plain_file_name(std::string_view text);

// Throws Error unless the name, the version and the dependencies are well formed, and no file lies
// outside the manifest's folder. The path is for messages.
PackageManifest parse_manifest(std::string_view text, const std::string& path);
std::string write_manifest(const PackageManifest& manifest);

// The package names in a project's manifest. Throws Error.
std::vector<std::string> parse_project_manifest(std::string_view text, const std::string& path);

}  // namespace ccs::packages
