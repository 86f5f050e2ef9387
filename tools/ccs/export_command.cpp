// ccs export: compiles the entries of a Scripts folder ahead of time, for ccs-player.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ccscript/game_export.h"
#include "ccscript/script_tree.h"
#include "support/os/paths.h"
#include "support/wording.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/tree_flags.h"
#include "tools/cli/running/host_setup.h"
#include "tools/cli/running/package_flags.h"
#include "tools/cli/running/package_session.h"

namespace ccs::tools {
namespace {

// The start of a path up to its last folder named Scripts.
std::string before_scripts(const std::string& path) {
  const std::size_t scripts = ('/' + path).rfind("/Scripts/");
  return path.substr(0, scripts != std::string::npos ? scripts : 0);
}

// Notes what a ScriptHost takes from a tree, so the export is just what `ccs host` would run.
class Recorder final : public EntrySource {
 public:
  explicit Recorder(ScriptTreeOptions options) : tree_(std::move(options)) {}

  std::vector<Manifest> discover(Diagnostics& problems) override {
    manifests_ = tree_.discover(problems);
    for (const Manifest& manifest : manifests_) parents_.insert(before_scripts(manifest.path));
    return manifests_;
  }

  CompiledEntry compile(const Manifest& entry, std::span<const Manifest* const> dependencies,
                        const std::string& host_header) override {
    CompiledEntry compiled = tree_.compile(entry, dependencies, host_header);
    if (!compiled.script) return compiled;
    Script& kept = scripts_[entry.id] = *compiled.script;
    for (Section& section : kept.sections) {
      if (std::ranges::count(compiled.sources, section.name, &SourceStamp::path) != 0) {
        section.name = portable_path(section.name);
      }
    }
    return compiled;
  }

  std::uint64_t stamp(const std::string& path) override { return tree_.stamp(path); }

  std::vector<GameExport::Entry> entries() const {
    std::vector<GameExport::Entry> entries;
    for (const Manifest& manifest : manifests_) {
      entries.push_back(
          {manifest.id, portable_path(manifest.path), manifest.block, scripts_.at(manifest.id)});
    }
    return entries;
  }

 private:
  // From the parent of its Scripts folder, so that it is the same wherever the export is made.
  std::string portable_path(const std::string& path) const {
    std::size_t longest = 0;
    for (const std::string& parent : parents_) {
      if (path.starts_with(parent)) longest = std::max(longest, parent.size());
    }
    const std::string rest = path.substr(longest);
    return is_absolute(rest) ? std::string(file_name(rest)) : rest;
  }

  ScriptTree tree_;
  std::set<std::string> parents_;
  std::vector<Manifest> manifests_;
  std::map<std::string, Script> scripts_;
};

class ExportCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    tree_flags_.declare(app);
    app.add_option("-o,--output", output_, "The folder to write")->type_name("OUT");
    declare_event_option(app, events_);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (output_.empty()) throw bad_call("-o must name the folder to write");
    Recorder recorder(tree_flags_.tree_options(console));
    Engine engine;
    ScriptHost host(engine, host_options(console));
    furnish(engine, host, events_);
    const PackageOptions options = package_flags_.for_project(console, tree_flags_.project(), host);
    PackageSession session(engine, console, options);
    if (!host.load(recorder)) return ExitStatus::CompileError;  // The ScriptHost has said why.

    GameExport game;
    game.entries = recorder.entries();
    game.packages = options.load_at_start;
    game.search = options.search;
    game.settings = events_;
    if (game.entries.empty()) {
      throw Failure{ExitStatus::CompileError,
                    bad_call("there are no entries to export").diagnostics};
    }

    const Result<void> written = write_export(game, output_);
    require_success(written);
    const std::size_t packages = session.manager().loaded().size();
    console.print(fmt::format("exported {} {} and {}\n", game.entries.size(),
                              game.entries.size() == 1 ? "entry" : "entries",
                              count_of(packages, "package")));
    return ExitStatus::Success;
  }

 private:
  std::string output_;
  std::vector<std::string> events_;
  TreeFlags tree_flags_;
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kExportCommand = {
    "export", "Compile a Scripts folder for ccs-player", make_command<ExportCommand>,
    "Writes the objects, the packages that the project or --package names, and a manifest with\n"
    "checksums. No script is run. If an entry has a problem, nothing is written, and the exit\n"
    "status is 1."};

}  // namespace ccs::tools
