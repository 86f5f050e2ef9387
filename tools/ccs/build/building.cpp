#include "tools/ccs/build/building.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "ccscript/object_file.h"
#include "support/ascii.h"
#include "support/symbol_name.h"
#include "tools/ccs/build/compiler_stamp.h"
#include "tools/ccs/build/object_folder.h"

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
    // They may be someone's patch, of which there is no other copy.
    const auto set_aside = [&](const std::string& name, std::string_view bytes) {
      if (const std::optional<std::string> kept = folder.set_aside(name, bytes)) {
        console.tell(fmt::format("the {} that was there is now {}\n", name, *kept));
      }
    };
    for (const auto& [key, script] : made_) set_aside(key.name, write_object(script));
    set_aside(kModuleListName, list_modules(summary));
    for (const auto& [key, script] : made_) folder.keep(key, script);
    folder.finish(summary);
  }

 private:
  const PackedGame& game_;
  std::optional<GameScripts> packed_;
  std::vector<std::pair<ObjectKey, Script>> made_;
};

ExitStatus conclude_build(const BuildSummary& summary, Console& console) {
  if (summary.up_to_date > 0) console.print(fmt::format("{} up to date\n", summary.up_to_date));
  console.print(fmt::format("{} compiled, {} failed\n", summary.compiled, summary.failed));
  return summary.succeeded ? ExitStatus::Success : ExitStatus::CompileError;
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
  const ExitStatus status = conclude_build(summary, console);
  if (!summary.succeeded) console.print("the game's scripts are as they were\n");
  return status;
}

}  // namespace ccs::tools
