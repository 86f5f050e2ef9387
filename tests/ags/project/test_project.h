// A small AGS project in a temporary folder, and a host that keeps its objects in memory.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/project.h"
#include "tests/harness/files.h"

namespace ccs::test {

// Stands in for AGS's own header: a few members of each type that generated code names.
extern const char* const kApiHeader;

// <name>contents</name>
std::string xml(std::string_view name, std::string_view contents);
// An element with an <ID> and a <Name>.
std::string xml_item(std::string_view element, int id, std::string_view name);

using Lines = std::vector<std::string>;

// Each as "file:line [id]", without the file's folder.
Lines summarise(const Diagnostics& diagnostics);

class TestProject : private BuildHost {
 public:
  explicit TestProject(Dialect dialect = Dialect::Ags3);

  // What goes into Game.agf, which is written anew for each load() and build().
  std::string encoding = "utf-8";
  std::string root_attributes;
  std::map<std::string, std::string> lists;  // The XML inside each child of <Game>.

  // What build() adds to the project's own options.
  std::string scripts_encoding;
  std::string api_header = kApiHeader;
  std::vector<SourceFile> plugin_headers;
  std::vector<std::string> disabled_warnings;
  bool warnings_are_errors = false;
  std::uint32_t jobs = 2;
  std::shared_ptr<const PackedGame> packed_game;
  std::optional<VmOptions> vm;

  // These write the files and list them in the project.
  void add_module(const std::string& name, std::string_view header, std::string_view script);
  void add_room(int number, std::string_view script, const Lines& objects = {},
                const Lines& hotspots = {});
  void add_dialog(int id, std::string_view name, std::string_view script, int options = 3);

  const TemporaryFolder& folder() const { return folder_; }
  std::string write_agf() const;
  Result<Project> load() const { return Project::load(write_agf(), scripts_encoding); }
  BuildSummary build();

  // Of the last build.
  const Diagnostics& diagnostics() const { return diagnostics_; }
  Lines messages() const { return summarise(diagnostics_); }
  const Lines& compiled() const { return compiled_; }

  const Script& object(const std::string& name) const { return objects_.at(name).second; }

 private:
  std::optional<Script> find(const ObjectKey& key) override;
  void keep(const ObjectKey& key, const Script& script) override;
  bool has_better(const ObjectKey& key, const Script& script) override;
  void report(const Diagnostic& diagnostic) override { diagnostics_.push_back(diagnostic); }
  void progress(const ObjectKey& key, std::size_t done, std::size_t total) override;

  Dialect dialect_;
  TemporaryFolder folder_;
  std::map<std::string, std::pair<ObjectKey, Script>> objects_;
  Diagnostics diagnostics_;
  Lines compiled_;
};

}  // namespace ccs::test
