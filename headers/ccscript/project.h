// Compiles all the scripts of an AGS project, as the Editor does. The static library is
// ccscript::project, and docs/projects.md describes a build.
//
//   ccs::Result<ccs::Project> project = ccs::Project::load("MyGame/Game.agf");
//   ccs::BuildSummary summary = project->build({project->options(), api_header}, host);
//
// A project's files are only read. The host decides where objects go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ccscript/compiled_game.h"
#include "ccscript/compiler.h"
#include "ccscript/diagnostic.h"
#include "ccscript/script.h"
#include "ccscript/source_text.h"

namespace ccs {

// A game that the Editor has packed, whose scripts a build's objects are to replace.
struct PackedGame {
  CompiledGame files;
  GameData data;
  std::string ags_engine{};  // The bytes of the program that will play it, if that is known.
  // Project::data_fingerprint() as it was when the game was packed, if that is known.
  std::optional<std::uint64_t> data_fingerprint{};
};

// For a game whose scripts run on our VM, as docs/vm.md describes.
struct VmOptions {
  std::map<std::string, std::string> renames{};  // For older saves, as in RestoreOptions.
  bool reloads = false;  // The running game takes over the scripts of later builds.
};

// `name` starts at the game's folder.
struct GameFile {
  std::string name;
  std::string bytes;
};

struct BuildOptions {
  // Start from Project::options(). `disabled_warnings` may also hold project_warning_ids(). An
  // empty `api_level` or `version` means that of the Editor which the API header came with.
  CompileOptions compile;
  SourceFile api_header;  // The API header of AGS's engine, agsdefns.sh.
  std::vector<SourceFile> plugin_headers{};
  std::uint32_t jobs = 0;  // How many scripts to compile at once; 0 is one for each processor.
  // Some of Project::files(). Unless it is empty, the build reports only what concerns these, and
  // the errors of the headers that they see.
  std::vector<std::string> reported_files{};
  // If set, the build also checks that the objects will run in this game.
  std::shared_ptr<const PackedGame> packed_game{};
  // If this and `packed_game` are set, the build also makes BuildSummary::vm_files. The host then
  // gets a second set of objects, whose names end in ".vm", only to keep them for the next build.
  std::optional<VmOptions> vm{};
};

// One object of a game.
struct ObjectKey {
  std::string name;  // The file that AGS's engine loads, such as "room7.o". It has no folder.
  // A hash of the text and options that the object is made from, but not the compiler: compare it
  // only with fingerprints from the same build of ccscript.
  std::uint64_t fingerprint = 0;
  // How many of the object's script and headers the project lists, but lacks. They count as empty.
  std::uint32_t missing_files = 0;
};

// The host's callbacks for a build. Calls come in project order, on the thread that called build().
// An exception from one ends the build and propagates from build().
class BuildHost {
 public:
  virtual ~BuildHost() = default;

  // Returns the script that keep() stored under this key, if any. It is then not compiled again.
  virtual std::optional<Script> find(const ObjectKey& key) = 0;
  // AGS 3's dialogs come three times, as its engines look for different names.
  virtual void keep(const ObjectKey& key, const Script& script) = 0;
  // Asked before keep() if files are missing: whether the host has a different object of this name,
  // which was made when fewer were missing. If so, that object stays, and the build fails.
  virtual bool has_better(const ObjectKey& /*key*/, const Script& /*script*/) { return false; }

  virtual void report(const Diagnostic& diagnostic) = 0;
  // Reports the current object. `done` of the `total` objects that need compiling are finished.
  virtual void progress(const ObjectKey& key, std::size_t done, std::size_t total) = 0;
};

struct BuildSummary {
  std::size_t compiled = 0;
  std::size_t failed = 0;
  std::size_t up_to_date = 0;
  bool succeeded = true;  // No error was reported, of a script or of the project as a whole.

  std::vector<std::string> objects{};  // The names of all the game's objects, failed ones too.
  std::vector<std::string> modules{};  // The objects for ScriptModules.lst, in load order.
  // All that the game's folder needs besides the plugin, in the order in which to write it.
  std::vector<GameFile> vm_files{};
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
  // The encoding of the project's scripts, as decode_source() takes it.
  const std::string& encoding() const;
  // What the project's settings mean for the compiler.
  const CompileOptions& options() const;
  // Decodes a header that is given to build() as the project's own scripts are decoded.
  Result<SourceFile> decode(std::string path, std::string_view bytes) const;
  // What the project says of the script module with this file, if it lists it.
  std::optional<ScriptModuleInfo> module_info(const std::string& script_path) const;

  // The numbers of its rooms.
  const std::vector<std::int32_t>& rooms() const;
  // The paths of the scripts, headers and rooms that a build reads, also those that are missing.
  std::vector<std::string> files() const;

  // A hash of all in Game.agf that only the Editor can put into a game. Scripts, the text of dialog
  // scripts and global variables do not count.
  std::uint64_t data_fingerprint() const;
  // How a packed game's characters, GUIs and so on differ from the project's: "needs-editor", or
  // "game-mismatch" where the project's scripts cannot work with it.
  Diagnostics compare_with(const GameData& data) const;

  // Reads the scripts and rooms as they are now, compiles those that BuildHost::find does not
  // return, and checks the imports between them. It continues after a script fails.
  BuildSummary build(const BuildOptions& options, BuildHost& host) const;

 private:
  struct State;
  explicit Project(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace ccs
