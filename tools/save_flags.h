// --save, --restore and --rename, for a GameLoop or a ScriptHost. What fails throws a Failure.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ccscript/saves.h"
#include "ccscript/script_host.h"
#include "tools/command.h"
#include "tools/game_loop.h"

namespace ccs::tools {

class SaveFlags {
 public:
  void declare(const Options& options);
  // For a ScriptHost, whose entries match only by their ids.
  void declare_without_renames(const Options& options);
  // Before anything runs. `inputs` are the files that have been read.
  void check(const std::vector<std::string>& inputs) const;

  const std::string& save_path() const { return save_path_; }
  const std::string& restore_path() const { return restore_path_; }
  bool restores() const { return !restore_path_.empty(); }
  // Losses are printed as warnings. If those are errors, it declines.
  void restore(Engine& engine, GameLoop& loop, Console& console, bool warnings_are_errors) const;
  void restore(ScriptHost& host, Console& console, bool warnings_are_errors) const;
  // These do nothing without --save.
  void save(Engine& engine, const GameLoop& loop) const;
  void save(ScriptHost& host) const;

 private:
  std::map<std::string, std::string> parse_renames() const;
  RestoreOptions restore_options(Console& console, bool warnings_are_errors) const;
  // An error without a place of its own is blamed on the save.
  template <typename T>
  T take_restored(Result<T> result) const;

  std::string save_path_;
  std::string restore_path_;
  std::vector<std::string> renames_;
};

}  // namespace ccs::tools
