// --save, --restore and --rename, for an AgsGameLoop or a ScriptHost. A failure throws a Failure.
// No save is replaced by a worse one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ccscript/ags_game_loop.h"
#include "ccscript/saves.h"
#include "ccscript/script_host.h"
#include "tools/cli/command.h"
#include "tools/cli/saving/module_matching.h"
#include "tools/cli/saving/save_guard.h"

namespace ccs::tools {

class SaveFlags {
 public:
  void declare(CLI::App& app);
  // Before anything runs. `inputs` are the files that have been read.
  void check(const std::vector<std::string>& inputs) const;
  // Refuses another output of the command, if it is the file to restore or to save.
  void check_output(const std::string& path) const;
  // For a save that is written to standard output.
  void reserve_output(Console& console) const;

  const std::string& save_path() const { return save_path_; }
  bool saves() const { return !save_path_.empty(); }
  bool restores() const { return !restore_path_.empty(); }
  Renames parse_renames() const;
  // Losses are printed as warnings. It declines if those are errors, or if --save would replace
  // the only copy of what is lost.
  // `package_host` is the one that the packages of an AgsGameLoop may have, or null.
  void restore(Engine& engine, AgsGameLoop& loop, ScriptHost* package_host, Console& console,
               bool warnings_are_errors) const;
  void restore(ScriptHost& host, Console& console, bool warnings_are_errors) const;

  // These do nothing without --save.
  void save(Engine& engine, const AgsGameLoop& loop, ScriptHost* package_host) const;
  // False, with the reason reported, if a flaw keeps the state out of the file. A run that cannot
  // be repeated `keeps_aside` an incomplete state, under a new name.
  bool save(ScriptHost& host, const SaveGuard& guard, bool keeps_aside, Console& console) const;
  void report_not_saved(const std::string& reason, Console& console) const;

 private:
  Diagnostic not_saved(const std::string& reason) const;
  bool replaces_restored_save(std::string_view restored) const;
  // Reports the losses, and throws if they are not acceptable.
  void judge_losses(Diagnostics losses, std::string_view restored, bool warnings_are_errors,
                    Console& console) const;
  void check_hooks(const RestoreReport& report, Console& console) const;
  // An error without a place of its own is blamed on the save.
  template <typename T>
  T take_restored(Result<T> result) const;

  std::string save_path_;
  std::string restore_path_;
  std::vector<std::string> renames_;
};

}  // namespace ccs::tools
