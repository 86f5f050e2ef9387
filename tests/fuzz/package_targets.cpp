// The manifests of packages, projects and exports.
#include "framework/export/export_manifest.h"
#include "framework/packages/manifest.h"
#include "framework/packages/problem.h"
#include "support/diagnostics.h"
#include "tests/fuzz/targets.h"

namespace ccs::test::fuzz {
namespace {

bool stays_inside(std::string_view file) {
  return file.find_first_of("/\\:") == std::string_view::npos && !file.starts_with('.');
}

bool read_package_manifest(std::string_view bytes) {
  const auto manifest =
      as_result([&] { return packages::parse_manifest(bytes, "a.package.json"); });
  if (!examine(manifest)) return false;
  require(packages::parse_manifest(packages::write_manifest(*manifest), "") == *manifest,
          "it can be written again");
  require(manifest->is_service || stays_inside(manifest->binary.file), "its library is beside it");
  return true;
}

Inputs package_manifests() {
  const packages::Binary binary{{1, "gcc 12", "release"}, "a.so", "00"};
  return {packages::write_manifest({.name = "a", .version = "1.0", .is_service = true}),
          packages::write_manifest(
              {"a", "1.2-b", {"b>=1", "c"}, false, true, binary, binary, "import int f();"})};
}

bool read_project_manifest(std::string_view bytes) {
  return examine(
      as_result([&] { return packages::parse_project_manifest(bytes, "ccs-project.json"); }));
}

// The checksum comes last, so damaged input still passes through all the rest.
bool read_export_manifest(std::string_view bytes) {
  const auto manifest =
      as_result([&] { return packages::parse_export_manifest(bytes, "manifest.json"); });
  if (!examine(manifest)) return false;
  for (const auto& [path, checksum] : manifest->files) {
    require(stays_inside(path.substr(path.find('/') + 1)), "its files are inside the export");
  }
  return true;
}

Inputs export_manifests() {
  return {packages::write_export_manifest(
      {{{"a", "Scripts/a.asc", "[runtime]", "objects/a.o"}},
       {"p"},
       {"Door(int Room)"},
       {{"objects/a.o", "00"}, {"packages/p.package.json", "11"}}})};
}

}  // namespace

const Target kPackageManifest{"package_manifest", read_package_manifest, package_manifests};
const Target kProjectManifest{"project_manifest", read_project_manifest,
                              [] { return Inputs{R"({"packages": ["noise", "a-b"]})"}; }};
const Target kExportManifest{"export_manifest", read_export_manifest, export_manifests};

}  // namespace ccs::test::fuzz
