#include "tools/save_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "support/files.h"
#include "support/paths.h"

namespace ccs::tools {
namespace {

using Renames = std::map<std::string, std::string>;

std::string stem_of(std::string_view path) { return with_extension(file_name(path), ""); }

// A module is named by its path, but it is still the same in another folder, or once compiled.
void rename_moved_modules(const std::vector<std::string>& saved, std::vector<std::string> linked,
                          Renames& renames) {
  std::vector<std::string> missing;
  for (const std::string& name : saved) {
    const auto renamed = renames.find(name);
    if (std::erase(linked, renamed != renames.end() ? renamed->second : name) == 0)
      missing.push_back(name);
  }
  for (const std::string& name : missing) {
    const auto renamed = renames.find(std::string(file_name(name)));
    const auto match = std::ranges::find(
        linked, stem_of(renamed != renames.end() ? renamed->second : name), stem_of);
    if (match == linked.end()) continue;
    renames[name] = *match;
    linked.erase(match);
  }
}

void check_hooks(const RestoreReport& report) {
  if (!report.hook_errors.empty()) throw Failure{ExitStatus::ScriptError, report.hook_errors};
}

void check_saved(const Result<void>& saved) {
  if (!saved) throw Failure{ExitStatus::BadInput, saved.diagnostics()};
}

}  // namespace

void SaveFlags::declare(const Options& options) {
  declare_without_renames(options);
  options.list(
      "--rename", "OLD=NEW", renames_,
      "With --restore: a module, global, struct, Struct::field or function has a new name");
}

void SaveFlags::declare_without_renames(const Options& options) {
  options.text("--save", "FILE", save_path_, "Save the state when the run ends");
  options.text("--restore", "FILE", restore_path_, "Go on from a save, in place of starting");
}

void SaveFlags::check(const std::vector<std::string>& inputs) const {
  if (!parse_renames().empty() && !restores()) throw bad_call("--rename needs --restore");
  refuse_to_overwrite(inputs, save_path_);
}

Renames SaveFlags::parse_renames() const {
  Renames renames;
  for (const std::string& rename : renames_) {
    const std::size_t split = rename.find('=');
    if (split == 0 || split == std::string::npos || split + 1 == rename.size()) {
      throw bad_call(fmt::format("--rename: '{}' is not of the form OLD=NEW", rename));
    }
    renames[rename.substr(0, split)] = rename.substr(split + 1);
  }
  return renames;
}

template <typename T>
T SaveFlags::take_restored(Result<T> result) const {
  if (result) return *std::move(result);
  Diagnostics errors = result.diagnostics();
  if (errors.front().place.file.empty()) errors.front().place.file = restore_path_;
  throw Failure{ExitStatus::BadInput, std::move(errors)};
}

RestoreOptions SaveFlags::restore_options(Console& console, bool warnings_are_errors) const {
  RestoreOptions options{.renames = parse_renames()};
  if (warnings_are_errors) return options;
  options.accept = [this, &console](const RestoreReport& report) {
    for (Diagnostic loss : report.losses) {
      if (loss.place.file.empty()) loss.place.file = restore_path_;
      console.report(loss);
    }
    return true;
  };
  return options;
}

void SaveFlags::restore(Engine& engine, GameLoop& loop, Console& console,
                        bool warnings_are_errors) const {
  std::istringstream stream(console.take(read_file(restore_path_), ExitStatus::BadInput));
  RestoreOptions options = restore_options(console, warnings_are_errors);
  rename_moved_modules(take_restored(summarise_save(stream)).modules, loop.module_names(),
                       options.renames);
  options.committed = [&](const RestoreReport& report) {
    loop.unserialise(report.host.bytes, options.renames);
  };
  check_hooks(take_restored(ccs::restore(engine, stream.seekg(0), options)));
}

void SaveFlags::restore(ScriptHost& host, Console& console, bool warnings_are_errors) const {
  std::istringstream stream(console.take(read_file(restore_path_), ExitStatus::BadInput));
  check_hooks(take_restored(host.restore(stream, restore_options(console, warnings_are_errors))));
}

void SaveFlags::save(Engine& engine, const GameLoop& loop) const {
  if (!save_path_.empty()) check_saved(ccs::save(engine, save_path_, {loop.serialise()}));
}

void SaveFlags::save(ScriptHost& host) const {
  if (save_path_.empty()) return;
  std::ostringstream stream;
  check_saved(host.save(stream));
  if (const auto error = replace_file(save_path_, stream.view(), Durability::OnDisk)) {
    throw Failure{ExitStatus::BadInput, {*error}};
  }
}

}  // namespace ccs::tools
