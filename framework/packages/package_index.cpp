#include "framework/packages/package_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ccscript/package_abi.h"
#include "framework/packages/description.h"
#include "framework/packages/problem.h"
#include "support/nearest_name.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/version.h"

namespace ccs::packages {

PackageInfo Found::info() const {
  return {manifest.name,
          manifest.version,
          manifest.dependencies,
          manifest.script_header,
          service != nullptr ? "" : path,
          manifest.companion.has_value(),
          manifest.needs_script_host};
}

std::vector<std::string> PackageIndex::names() const {
  std::set<std::string> names;
  for (const Service service : search_.services) names.insert(service()->name);
  for (const std::string& folder : search_.folders) {
    for (const std::string& file : list_folder(folder)) {
      if (!file.ends_with(kManifestSuffix)) continue;
      const std::string name = file.substr(0, file.size() - kManifestSuffix.size());
      if (has(name)) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

std::string PackageIndex::find_manifest(std::string_view name) const {
  if (!is_package_name(name)) return {};
  for (const std::string& folder : search_.folders) {
    std::string path = join_paths(folder, fmt::format("{}{}", name, kManifestSuffix));
    if (is_regular_file(path)) return path;
  }
  return {};
}

const Found& PackageIndex::get(const std::string& name) {
  if (!has(name))
    throw problem_with(name, Problem::PackageNotFound, "it is " + explain_absence(name));
  const auto known = found_.find(name);
  return known != found_.end() ? known->second : found_.emplace(name, read(name)).first->second;
}

std::vector<const Found*> PackageIndex::resolve(const std::vector<std::string>& names) {
  Walk walk;
  for (const std::string& name : names) visit(get(name), walk);
  return walk.done;
}

Service PackageIndex::find_service(std::string_view name) const {
  const auto found = std::ranges::find_if(search_.services,
                                          [&](Service service) { return service()->name == name; });
  return found != search_.services.end() ? *found : nullptr;
}

bool PackageIndex::has(const std::string& name) const {
  return found_.contains(name) || find_service(name) != nullptr || !find_manifest(name).empty();
}

Found PackageIndex::read(const std::string& name) const {
  Found found{.manifest = {}, .path = find_manifest(name), .service = find_service(name)};
  if (!found.path.empty()) found.manifest = parse_manifest(*read_file(found.path), found.path);
  if (found.service != nullptr) {
    // A manifest of a package of the same name is not this service's.
    const auto companion = found.manifest.is_service ? found.manifest.companion : std::nullopt;
    found.manifest = describe(*found.service(), name, maker_);
    found.manifest.is_service = true;
    found.manifest.companion = companion;
  } else if (found.manifest.name != name) {
    throw problem_with(name, Problem::BadPackageManifest,
                       fmt::format("its manifest is that of '{}'", found.manifest.name),
                       found.path);
  }
  return found;
}

std::string PackageIndex::explain_absence(const std::string& name) const {
  std::string folders;
  for (const std::string& folder : search_.folders) {
    folders += fmt::format("{}'{}'", folders.empty() ? "" : " or ", folder);
  }
  NearestName nearest(name);
  for (const std::string& other : names()) nearest.consider(other);
  return (folders.empty() ? "no service, and no folder is searched" : "not in " + folders) +
         nearest.as_question();
}

void PackageIndex::visit(const Found& package, Walk& walk) {
  if (std::ranges::count(walk.done, &package) != 0) return;
  if (auto step = std::ranges::find(walk.path, &package); step != walk.path.end()) {
    std::string circle;
    for (; step != walk.path.end(); ++step) circle += (*step)->manifest.name + " -> ";
    throw problem_with(package.manifest.name, Problem::CircularPackageDependency,
                       "it depends on itself: " + circle + package.manifest.name, package.path);
  }
  walk.path.push_back(&package);
  for (const std::string& text : package.manifest.dependencies) {
    visit(get_dependency(package, text), walk);
  }
  walk.path.pop_back();
  walk.done.push_back(&package);
}

const Found& PackageIndex::get_dependency(const Found& package, const std::string& text) {
  const auto refusal = [&](const std::string& cause) {
    return problem_with(package.manifest.name, Problem::MissingPackageDependency,
                        fmt::format("it needs '{}', {}", text, cause), package.path);
  };
  const Dependency dependency(text);
  if (!has(dependency.name)) throw refusal("which is " + explain_absence(dependency.name));
  const Found& found = get(dependency.name);
  const auto condition = VersionCondition::parse(dependency.versions);
  const auto version = VersionNumber::parse(found.manifest.version);
  if (!condition || !version || condition->judge(*version) != VersionCondition::Verdict::Met) {
    throw refusal("but that has version " + found.manifest.version);
  }
  return found;
}

}  // namespace ccs::packages
