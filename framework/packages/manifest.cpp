#include "framework/packages/manifest.h"

#include <fmt/core.h>

#include <algorithm>

#include "framework/packages/json_file.h"
#include "framework/packages/problem.h"
#include "support/ascii.h"
#include "support/os/paths.h"
#include "support/version.h"

namespace ccs::packages {
namespace {

void require(const JsonFile& file, bool holds, std::string_view text, std::string_view what) {
  if (!holds) file.refuse(fmt::format("'{}' is not {}", text, what));
}

Binary read_binary(const JsonFile& file, const Json& json) {
  return {{file.number(json, "abi"), file.text(json, "compiler"), file.text(json, "configuration")},
          file.text(json, "library"),
          file.text(json, "build")};
}

Json json_of(const Binary& binary) {
  return {{"abi", binary.toolchain.abi},
          {"compiler", binary.toolchain.compiler},
          {"configuration", binary.toolchain.configuration},
          {"library", binary.file},
          {"build", binary.build}};
}

// Unknown fields are left alone: a later release may add some, and its `abi` says if they matter.
PackageManifest read_manifest(const JsonFile& file, const Json& json) {
  PackageManifest manifest{.name = file.text(json, "name"),
                           .version = file.text(json, "version"),
                           .dependencies = file.texts(json, "dependencies"),
                           .is_service = file.flag(json, "service"),
                           .needs_script_host = file.flag(json, "needs_script_host"),
                           .binary = read_binary(file, json),
                           .script_header = file.text(json, "script_header")};
  if (json.contains("companion"))
    manifest.companion = read_binary(file, file.object(json, "companion"));

  const auto require_beside = [&](const std::string& name) {
    require(file, is_plain_file_name(name), name, "the name of a file beside the manifest");
  };
  if (!manifest.is_service) require_beside(manifest.binary.file);
  if (manifest.companion) require_beside(manifest.companion->file);
  require(file, is_package_name(manifest.name), manifest.name, "a package's name");
  require(file, VersionNumber::parse(manifest.version).has_value(), manifest.version, "a version");
  for (const std::string& text : manifest.dependencies) {
    const Dependency dependency(text);
    require(file, is_package_name(dependency.name) && VersionCondition::parse(dependency.versions),
            text, "a dependency, such as 'noise' or 'noise>=1.0.0'");
  }
  return manifest;
}

}  // namespace

Dependency::Dependency(std::string_view text)
    : name(text.substr(0, text.find_first_of("<=>"))), versions(text.substr(name.size())) {}

bool is_package_name(std::string_view text) {
  return !text.empty() && text[0] != '-' &&
         std::ranges::all_of(text, [](char c) { return ascii::is_word(c) || c == '-'; });
}

bool is_plain_file_name(std::string_view text) {
  return !text.empty() && text[0] != '.' && std::ranges::all_of(text, [](char c) {
    return ascii::is_word(c) || c == '-' || c == '.';
  });
}

PackageManifest parse_manifest(std::string_view text, const std::string& path) {
  const std::string_view name = file_name(path);
  const JsonFile file{Problem::BadPackageManifest, path,
                      about_package(name.substr(0, name.find('.')), "its manifest is damaged: ")};
  return read_manifest(file, file.parse(text));
}

std::string write_manifest(const PackageManifest& manifest) {
  Json json{{"name", manifest.name},
            {"version", manifest.version},
            {"dependencies", manifest.dependencies},
            {"service", manifest.is_service},
            {"needs_script_host", manifest.needs_script_host}};
  json.update(json_of(manifest.binary));
  if (manifest.companion) json["companion"] = json_of(*manifest.companion);
  json["script_header"] = manifest.script_header;
  return json_text(json, 2) + '\n';
}

std::vector<std::string> parse_project_manifest(std::string_view text, const std::string& path) {
  const JsonFile file{Problem::BadProjectManifest, path};
  const Json json = file.parse(text);
  file.allow_only(json, {"packages"});
  if (!json.contains("packages")) return {};
  std::vector<std::string> names = file.texts(json, "packages");
  for (const std::string& name : names)
    require(file, is_package_name(name), name, "a package's name");
  return names;
}

}  // namespace ccs::packages
