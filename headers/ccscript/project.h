// Compiles all the scripts of an AGS project, as the Editor does. The library is ccscript::project,
// and docs/projects.md describes a build.
//
//   ccs::Result<ccs::Project> project = ccs::Project::load("MyGame/Game.agf");
//   ccs::BuildSummary summary = project->build({project->options(), api_header}, host);
//
// A project's files are only read. The host decides where objects go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/diagnostic.h"
#include "ccscript/script.h"

namespace ccs {

struct BuildOptions {
  // Start from Project::options(). `disabled_warnings` may also hold project_warning_ids().
  CompileOptions compile;
  SourceFile api_header;  // The engine's own header, agsdefns.sh.
  std::vector<SourceFile> plugin_headers{};
  std::uint32_t jobs = 0;  // How many scripts to compile at once; 0 is one for each processor.
};

// One object of a game.
struct ObjectKey {
  std::string name;  // What the engine loads it as, such as "room7.o". It has no folder.
  // Sums up the text and options that the object is made from, but not the compiler: compare it
  // only with fingerprints from the same build of this library.
  std::uint64_t fingerprint = 0;
};

// What a build talks to. Calls come in project order, on the thread that called build(). An
// exception from one ends the build and passes through it.
class BuildHost {
 public:
  virtual ~BuildHost() = default;

  // The script that was kept under this key, if any. It is then not compiled again.
  virtual std::optional<Script> find(const ObjectKey& key) = 0;
  virtual void keep(const ObjectKey& key, const Script& script) = 0;

  virtual void report(const Diagnostic& diagnostic) = 0;
  // The build is at this object, with `done` of the `total` that need compiling behind it.
  virtual void progress(const ObjectKey& key, std::size_t done, std::size_t total) = 0;
};

struct BuildSummary {
  std::size_t compiled = 0;
  std::size_t failed = 0;
  std::size_t up_to_date = 0;
  bool succeeded = true;  // No error was reported, of a script or of the project as a whole.

  std::vector<std::string> objects{};  // The names of all the game's objects, failed ones too.
  std::vector<std::string> modules{};  // Those for ScriptModules.lst, in the order of loading.
};

// The ids of the warnings that a build can give besides the compiler's.
std::span<const std::string_view> project_warning_ids();

// What Game.agf said when it was loaded. Copies share it, and can be used from any threads at once.
class Project {
 public:
  // `path` is Game.agf or its folder. An `encoding` replaces the code page that the project names
  // for its scripts. Fails if the file cannot be read or is not a project.
  static Result<Project> load(const std::string& path, std::string_view encoding = {});

  // The path of Game.agf.
  const std::string& path() const;
  // That of its scripts, as decode_source() takes it.
  const std::string& encoding() const;
  // What the project's settings mean for the compiler.
  const CompileOptions& options() const;

  // Reads the scripts and rooms as they are now, compiles those that the host does not have, and
  // checks the imports between them. It goes on after a script fails.
  BuildSummary build(const BuildOptions& options, BuildHost& host) const;

 private:
  struct State;
  explicit Project(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace ccs
