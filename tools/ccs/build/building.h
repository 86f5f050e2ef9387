// Builds a project into a folder of objects, or into a packed game.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "tools/ccs/build/project_flags.h"

namespace ccs::tools {

// Shows a build's diagnostics and progress, and has no objects.
class ConsoleHost : public BuildHost {
 public:
  explicit ConsoleHost(Console& console) : console_(console) {}

  std::optional<Script> find(const ObjectKey& /*key*/) override { return std::nullopt; }
  void keep(const ObjectKey& /*key*/, const Script& /*script*/) override {}
  void report(const Diagnostic& diagnostic) override { console_.report(diagnostic); }
  void progress(const ObjectKey& key, std::size_t done, std::size_t total) override;

 private:
  Console& console_;
};

// These print a summary, and throw a Failure for what cannot be read or written.

// Each script that compiles gets its object.
ExitStatus build_to_folder(const OpenProject& open, const std::string& folder, Console& console);
// `folder` holds the game. No file changes unless all scripts compile and fit it.
ExitStatus build_into_game(OpenProject open, PackedGame game, const std::string& folder,
                           Console& console);

// Builds for our VM, whose objects lie in no folder. So this keeps them for its next build.
class VmBuilder {
 public:
  void declare(CLI::App& app);
  bool is_wanted() const { return is_wanted_; }
  // Never for a game that is to be shipped.
  void add_debugger() { has_debugger_ = true; }

  // As build_into_game, which this calls without --vm. With `reloads`, a game that is started now
  // takes over the scripts of later builds.
  ExitStatus build(OpenProject open, PackedGame game, const std::string& folder, bool reloads,
                   Console& console);

  using Objects =
      std::map<std::string, std::pair<std::uint64_t, Script>>;  // With their fingerprints.

 private:
  bool is_wanted_ = false;
  bool has_debugger_ = false;
  std::string plugins_;
  Objects objects_;
  bool has_built_ = false;
};

}  // namespace ccs::tools
