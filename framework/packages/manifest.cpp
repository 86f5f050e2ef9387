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

void require(bool holds, std::string_view text, std::string_view what) {
  if (!holds) throw BadJson(fmt::format("'{}' is not {}", text, what));
}

Binary read_binary(const JsonReader& json) {
  return {{json.number("abi"), json.text("compiler"), json.text("configuration")},
          json.text("library"),
          json.text("build")};
}

JsonWriter& add_binary(JsonWriter& json, const Binary& binary) {
  return json.add("abi", binary.toolchain.abi)
      .add("compiler", binary.toolchain.compiler)
      .add("configuration", binary.toolchain.configuration)
      .add("library", binary.file)
      .add("build", binary.build);
}

// Unknown fields are left alone: a later release may add some, and its `abi` says if they matter.
PackageManifest read_manifest(const JsonReader& json) {
  PackageManifest manifest{.name = json.text("name"),
                           .version = json.text("version"),
                           .dependencies = json.texts("dependencies"),
                           .is_service = json.flag("service"),
                           .needs_script_host = json.flag("needs_script_host"),
                           .binary = read_binary(json),
                           .script_header = json.text("script_header")};
  if (json.has("companion")) manifest.companion = read_binary(json.object("companion"));

  const auto require_beside = [](const std::string& file) {
    require(is_plain_file_name(file), file, "the name of a file beside the manifest");
  };
  if (!manifest.is_service) require_beside(manifest.binary.file);
  if (manifest.companion) require_beside(manifest.companion->file);
  require(is_package_name(manifest.name), manifest.name, "a package's name");
  require(VersionNumber::parse(manifest.version).has_value(), manifest.version, "a version");
  for (const std::string& text : manifest.dependencies) {
    const Dependency dependency(text);
    require(is_package_name(dependency.name) && VersionCondition::parse(dependency.versions), text,
            "a dependency, such as 'noise' or 'noise>=1.0.0'");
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

PackageManifest parse_manifest(std::string_view text, const std::string& path) try {
  return read_manifest(JsonReader(text));
} catch (const BadJson& bad) {
  const std::string_view file = file_name(path);
  throw problem_with(file.substr(0, file.find('.')), Problem::BadPackageManifest,
                     fmt::format("its manifest is damaged: {}", bad.what()), path);
}

std::string write_manifest(const PackageManifest& manifest) {
  JsonWriter json;
  json.add("name", manifest.name)
      .add("version", manifest.version)
      .add("dependencies", manifest.dependencies)
      .add("service", manifest.is_service)
      .add("needs_script_host", manifest.needs_script_host);
  add_binary(json, manifest.binary);
  if (JsonWriter companion; manifest.companion) {
    json.add("companion", add_binary(companion, *manifest.companion));
  }
  return json.add("script_header", manifest.script_header).text();
}

std::vector<std::string> parse_project_manifest(std::string_view text,
                                                const std::string& path) try {
  const JsonReader json(text);
  json.allow_only({"packages"});
  if (!json.has("packages")) return {};
  std::vector<std::string> names = json.texts("packages");
  for (const std::string& name : names) require(is_package_name(name), name, "a package's name");
  return names;
} catch (const BadJson& bad) {
  throw make_error(Problem::BadProjectManifest, bad.what(), path);
}

}  // namespace ccs::packages
