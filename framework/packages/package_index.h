// The packages of a search at one moment. A manifest is read when it is first asked for, so a
// damaged one troubles only those who need it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/package_search.h"
#include "framework/packages/manifest.h"
#include "framework/script_host_access.h"

namespace ccs::packages {

struct Found {
  PackageManifest manifest;
  std::string path{};         // Of the manifest. A linked service needs one only for a companion.
  Service service = nullptr;  // If it is linked in.

  PackageInfo info() const;
};

class PackageIndex {
 public:
  // `maker` is for describing services, and may be null.
  PackageIndex(const PackageSearch& search, framework::ScriptHostMaker maker)
      : search_(search), maker_(maker) {}

  // A package that is loaded counts in place of its files.
  void assume(const Found& found) { found_.insert_or_assign(found.manifest.name, found); }

  // Sorted.
  std::vector<std::string> names() const;
  // Empty if there is none.
  std::string find_manifest(std::string_view name) const;

  // These throw Error. The second gives each package after its dependencies.
  const Found& get(const std::string& name);
  std::vector<const Found*> resolve(const std::vector<std::string>& names);

 private:
  struct Walk {
    std::vector<const Found*> path;
    std::vector<const Found*> done;
  };

  Service find_service(std::string_view name) const;
  bool has(const std::string& name) const;
  Found read(const std::string& name) const;
  std::string explain_absence(const std::string& name) const;
  void visit(const Found& package, Walk& walk);
  const Found& get_dependency(const Found& package, const std::string& text);

  const PackageSearch& search_;
  framework::ScriptHostMaker maker_;
  std::map<std::string, Found> found_;
};

}  // namespace ccs::packages
