// The file that lists all else in an export. It ends with a checksum of its own.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ccs::packages {

inline constexpr std::string_view kExportManifestName = "manifest.json";
inline constexpr std::string_view kObjectsFolder = "objects/";
inline constexpr std::string_view kPackagesFolder = "packages/";

struct ExportManifest {
  struct Entry {
    std::string id;
    std::string path;
    std::string metadata;
    std::string object;  // One of the files.
  };

  std::vector<Entry> entries;
  std::vector<std::string> packages;  // Each after its dependencies.
  std::vector<std::string> settings;
  std::map<std::string, std::string> files;  // The SHA-256 of each, by its path in the export.
};

// Where an export has a package's own manifest.
std::string manifest_path_of(std::string_view package);

std::string write_export_manifest(const ExportManifest& manifest);

// Throws Error unless the text is just as it was written, and each file is a plain name in one of
// the two folders. The path is for messages.
ExportManifest parse_export_manifest(std::string_view text, const std::string& path);

}  // namespace ccs::packages
