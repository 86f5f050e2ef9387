// --save, --restore and --rename, for ccs run.
#pragma once

#include <string>
#include <vector>

#include "ccscript/saves.h"
#include "tools/command.h"
#include "tools/game_loop.h"

namespace ccs::tools {

class SaveFlags {
 public:
  void declare(const Options& options);
  // Before anything runs. `inputs` are the files that have been read.
  void check(const std::vector<std::string>& inputs) const;

  bool restores() const { return !restore_path_.empty(); }
  // Losses are printed as warnings. If those are errors, it declines.
  void restore(Engine& engine, GameLoop& loop, Console& console, bool warnings_are_errors) const;
  // Does nothing without --save.
  void save(Engine& engine, const GameLoop& loop) const;

 private:
  std::map<std::string, std::string> parse_renames() const;

  std::string save_path_;
  std::string restore_path_;
  std::vector<std::string> renames_;
};

}  // namespace ccs::tools
