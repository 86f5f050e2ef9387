#include "tools/ccs/build/building.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "ccscript/object_file.h"
#include "support/ascii.h"
#include "support/os/paths.h"
#include "support/symbol_name.h"
#include "tools/ccs/build/compiler_stamp.h"
#include "tools/ccs/build/object_folder.h"
#include "tools/ccs/build/vm_folder.h"

namespace ccs::tools {
namespace {

class FolderHost : public ConsoleHost {
 public:
  FolderHost(const std::string& path, Console& console)
      : ConsoleHost(console), folder(path, kCompilerStamp) {}

  std::optional<Script> find(const ObjectKey& key) override { return folder.find(key); }
  void keep(const ObjectKey& key, const Script& script) override { folder.keep(key, script); }
  bool has_better(const ObjectKey& key, const Script& script) override {
    return folder.has_better(key, script);
  }

  ObjectFolder folder;
};

// Holds the new objects back, as a game with old and new ones might not start.
class GameHost : public FolderHost {
 public:
  GameHost(const std::string& path, const PackedGame& game, Console& console)
      : FolderHost(path, console), game_(game) {}

  void keep(const ObjectKey& key, const Script& script) override {
    made_.emplace_back(key, script);
  }

  // Whether the game's own object of this name exports something that the new one does not.
  bool has_better(const ObjectKey& key, const Script& script) override {
    if (!packed_) {
      Result<GameScripts> scripts = read_game_scripts(game_.files);
      require_success(scripts);
      packed_ = *std::move(scripts);
    }
    const auto object = std::ranges::find_if(packed_->objects, [&](const PackedObject& other) {
      return ascii::lower(other.name) == ascii::lower(key.name);
    });
    if (object == packed_->objects.end()) return false;
    const auto is_lost = [&](const std::string& name) {
      return std::ranges::none_of(script.exports, [&](const std::string& kept) {
        return SymbolName(kept).bare == SymbolName(name).bare;
      });
    };
    return std::ranges::any_of(read_object(object->bytes, key.name)->exports, is_lost);
  }

  void finish(BuildSummary summary, Dialect dialect, Console& console) {
    // AGS's engine replaces modules by position, and would go on running those beyond the list.
    const Script empty =
        *Compiler({.dialect = dialect, .standard_headers = false}).compile({"_Removed.asc", ""});
    while (summary.modules.size() < game_.data.modules.size()) {
      const std::string name = fmt::format("_Removed{}.o", summary.modules.size() + 1);
      made_.emplace_back(ObjectKey{name}, empty);
      summary.modules.push_back(name);
      summary.objects.push_back(name);
    }
    for (const auto& [key, script] : made_) set_aside(key.name, write_object(script), console);
    set_aside(kModuleListName, list_modules(summary), console);
    for (const auto& [key, script] : made_) folder.keep(key, script);
    folder.finish(summary);
  }

 protected:
  // It may be someone's patch, of which there is no other copy.
  void set_aside(const std::string& name, std::string_view bytes, Console& console) const {
    if (const std::optional<std::string> kept = folder.set_aside(name, bytes)) {
      console.tell(fmt::format("the {} that was there is now {}\n", name, *kept));
    }
  }

 private:
  const PackedGame& game_;
  std::optional<GameScripts> packed_;
  std::vector<std::pair<ObjectKey, Script>> made_;
};

class VmGameHost : public GameHost {
 public:
  VmGameHost(const std::string& path, const PackedGame& game, VmBuilder::Objects& objects,
             Console& console)
      : GameHost(path, game, console), path_(path), objects_(objects) {}

  std::optional<Script> find(const ObjectKey& key) override {
    const auto found = objects_.find(key.name);
    if (found == objects_.end() || found->second.first != key.fingerprint) return std::nullopt;
    return found->second.second;
  }
  void keep(const ObjectKey& key, const Script& script) override {
    objects_[key.name] = {key.fingerprint, script};
  }

  // Says whether a running game would need a restart to see all of it.
  bool install(const std::vector<GameFile>& files, Console& console) {
    put_original_data_aside(path_);
    std::vector<std::string> names;
    bool needs_restart = false;
    for (const GameFile& file : files) {
      if (file.name != kGameDataName && !is_name_for_vm(file.name))
        set_aside(file.name, file.bytes, console);
      names.push_back(file.name);
    }
    for (const GameFile& file : files) {
      const bool is_read_again = file.name.starts_with("room") || extension_of(file.name) == ".dat";
      needs_restart |= folder.keep(file) && !is_read_again;
    }
    folder.keep_only(names);
    return needs_restart;
  }

 private:
  std::string path_;
  VmBuilder::Objects& objects_;
};

ExitStatus conclude_build(const BuildSummary& summary, Console& console) {
  if (summary.up_to_date > 0) console.print(fmt::format("{} up to date\n", summary.up_to_date));
  console.print(fmt::format("{} compiled, {} failed\n", summary.compiled, summary.failed));
  return summary.succeeded ? ExitStatus::Success : ExitStatus::CompileError;
}

ExitStatus conclude_game_build(const BuildSummary& summary, Console& console) {
  const ExitStatus status = conclude_build(summary, console);
  if (!summary.succeeded) console.print("the game's scripts are as they were\n");
  return status;
}

}  // namespace

void ConsoleHost::progress(const ObjectKey& key, std::size_t done, std::size_t total) {
  console_.show_progress(fmt::format("[{}/{}] {}", done + 1, total, key.name));
}

ExitStatus build_to_folder(const OpenProject& open, const std::string& folder, Console& console) {
  FolderHost host(folder, console);
  const BuildSummary summary = open.project.build(open.options, host);
  host.folder.finish(summary);
  return conclude_build(summary, console);
}

ExitStatus build_into_game(OpenProject open, PackedGame game, const std::string& folder,
                           Console& console) {
  open.options.packed_game = std::make_shared<const PackedGame>(std::move(game));
  GameHost host(folder, *open.options.packed_game, console);
  const BuildSummary summary = open.project.build(open.options, host);
  if (summary.succeeded) host.finish(summary, open.options.compile.dialect, console);
  return conclude_game_build(summary, console);
}

void VmBuilder::declare(CLI::App& app) {
  CLI::Option* vm =
      app.add_flag("--vm", is_wanted_, "Run the scripts on ccscript's VM, through a plugin");
  app.add_option("--vm-plugins", plugins_, "Where to find that plugin for each platform")
      ->type_name("DIR")
      ->needs(vm);
}

ExitStatus VmBuilder::build(OpenProject open, PackedGame game, const std::string& folder,
                            bool reloads, Console& console) {
  if (!is_wanted_) return build_into_game(std::move(open), std::move(game), folder, console);
  open.options.vm = {open.settings.renames, reloads};
  open.options.packed_game = std::make_shared<const PackedGame>(std::move(game));
  VmGameHost host(folder, *open.options.packed_game, objects_, console);
  BuildSummary summary = open.project.build(open.options, host);
  if (summary.succeeded) {
    summary.vm_files.insert(
        summary.vm_files.begin(),
        find_plugin(open.options.packed_game->ags_engine, plugins_, has_debugger_));
    const bool needs_restart = host.install(summary.vm_files, console);
    if (std::exchange(has_built_, true) && needs_restart) {
      console.tell("a running game calls a new event handler only once it is started again\n");
    }
  }
  return conclude_game_build(summary, console);
}

}  // namespace ccs::tools
