// A host with a packages folder of its own, into which a test copies real libraries.
#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "ccscript/package_manager.h"
#include "ccscript/script_host.h"
#include "tests/framework/packages/libraries/variables.h"
#include "tests/harness/files.h"
#include "tests/harness/test_host.h"

namespace ccs::test {

inline std::string library_of(const std::string& name) { return name + CCS_LIBRARY_SUFFIX; }

// As a command would print its errors. Empty for a success.
template <typename T>
std::string errors_of(const Result<T>& result) {
  return result ? "" : Error(result.diagnostics()).what();
}

template <typename... Texts>
auto mentions(const Texts&... texts) {
  return testing::AllOf(testing::HasSubstr(texts)...);
}

class PackageTest : public testing::Test, TestHost {
 protected:
  using TestHost::engine_, TestHost::link, TestHost::output_, TestHost::run_script;

  PackageTest();
  ~PackageTest() override;

  // Copies the files of a package that the tests or the examples have built.
  void install(const std::string& name);
  std::string built(const std::string& file) const;
  // Gives a field of a manifest this JSON. The companion's fields come second.
  void edit(const std::string& package, const std::string& field, const std::string& json,
            int occurrence = 1);
  // Also gives the manifest its checksum.
  void replace_library(const std::string& package, const std::string& bytes);

  PackageOptions options();
  // Made when first used.
  PackageManager& packages();
  std::vector<std::string> loaded();

  // Unlinks them afterwards, so that they are in no package's way.
  std::string run(const std::string& statements);
  // All that the engine has bound and holds, and the sizes of its tables.
  std::string state();
  // Whether any copy of a library is still in the process or on the disk.
  bool has_shadow_copies() const;

  TemporaryFolder folder_;
  TemporaryFolder shadows_;
  std::optional<ScriptHost> host_;
  std::optional<PackageManager> packages_;
};

}  // namespace ccs::test
