#include "tools/cli/saving/save_flags.h"

#include <fmt/core.h>

#include <optional>
#include <sstream>
#include <utility>

#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::tools {
namespace {

constexpr const char* kHowToAccept = "to accept the loss, save under a new name";

Diagnostic foreign_state_loss(Problem problem, std::string_view what) {
  return diagnose(problem,
                  fmt::format("{} of the program that wrote the save cannot be restored", what));
}

Diagnostics losses_with_host_state(const RestoreReport& report, bool are_bytes_known) {
  Diagnostics losses = report.losses;
  if ((!are_bytes_known && !report.host.bytes.empty()) || !report.host.objects.empty()) {
    losses.push_back(foreign_state_loss(Problem::StateDropped, "the private data"));
  }
  return losses;
}

void write_save(const std::string& path, std::string_view bytes) {
  require_success(replace_file(path, bytes, Durability::OnDisk));
}

}  // namespace

void SaveFlags::declare(CLI::App& app) {
  app.add_option("--save", save_path_, "Save the state when the run ends")->type_name("FILE");
  app.add_option("--restore", restore_path_, "Go on from a save, in place of starting")
      ->type_name("FILE");
  app.add_option("--rename", renames_,
                 "A module, global, struct, Struct::field or function has a new name")
      ->type_name("OLD=NEW");
}

void SaveFlags::check(const std::vector<std::string>& inputs) const {
  if (!parse_renames().empty() && !restores()) throw bad_call("--rename needs --restore");
  refuse_to_overwrite(inputs, save_path_);
}

void SaveFlags::check_output(const std::string& path) const {
  refuse_to_overwrite({restore_path_}, path);
  if (saves() && !path.empty() &&
      (is_same_file(path, save_path_) || join_paths("", path) == join_paths("", save_path_))) {
    throw bad_call(fmt::format("'{}' is named for --save, and for another output", path));
  }
}

void SaveFlags::reserve_output(Console& console) const {
  if (save_path_ != "-") console.reserve_output_for(save_path_);  // Here that is a file's name.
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

Diagnostic SaveFlags::not_saved(const std::string& reason) const {
  return diagnose(
      Problem::NotSaved,
      fmt::format("{}, since {}",
                  is_regular_file(save_path_) ? "this file is left as it was" : "nothing is saved",
                  reason),
      {.file = save_path_});
}

void SaveFlags::report_not_saved(const std::string& reason, Console& console) const {
  if (saves()) console.report(not_saved(reason));
}

bool SaveFlags::replaces_restored_save(std::string_view restored) const {
  if (!is_regular_file(save_path_)) return false;
  if (is_regular_file(restore_path_)) return is_same_file(restore_path_, save_path_);
  // What came through a pipe is known only by its contents.
  const Result<std::string> old = read_file(save_path_);
  return old && *old == restored;
}

void SaveFlags::judge_losses(Diagnostics losses, std::string_view restored,
                             bool warnings_are_errors, Console& console) const {
  if (losses.empty()) return;
  for (Diagnostic& loss : losses)
    if (loss.place.file.empty()) loss.place.file = restore_path_;
  if (warnings_are_errors) {
    losses.insert(losses.begin(), diagnose(Problem::RestoreDeclined,
                                           "the restore would lose state, which -Werror forbids",
                                           {.file = restore_path_}));
    throw Failure{ExitStatus::BadInput, std::move(losses)};
  }
  console.report(losses);
  if (!replaces_restored_save(restored)) return;
  Diagnostic error = not_saved("it holds state that the restore would lose");
  error.notes.push_back({kHowToAccept});
  throw Failure{ExitStatus::BadInput, {std::move(error)}};
}

void SaveFlags::check_hooks(const RestoreReport& report, Console& console) const {
  if (report.hook_errors.empty()) return;
  console.report(report.hook_errors);
  report_not_saved("the restore has ended with an error", console);
  throw Failure{ExitStatus::ScriptError};
}

void SaveFlags::restore(Engine& engine, AgsGameLoop& loop, ScriptHost* package_host,
                        Console& console, bool warnings_are_errors) const {
  std::istringstream stream(console.take(read_file(restore_path_), ExitStatus::BadInput));
  const SaveSummary summary = take_restored(summarise_save(stream));
  RestoreOptions options;
  options.renames =
      take_restored(rename_moved_modules(summary, loop.module_names(), parse_renames()));
  options.accept = [&](const RestoreReport& report) {
    judge_losses(losses_with_host_state(report, AgsGameLoop::has_written(report.host.bytes)),
                 stream.view(), warnings_are_errors, console);
    return true;
  };
  bool has_cancelled_tasks = false;
  options.committed = [&](const RestoreReport& report) {
    loop.unserialise(report.host.bytes, options.renames);
    has_cancelled_tasks = !AgsGameLoop::has_written(report.host.bytes) && loop.cancel_other_tasks();
  };
  // A save that was made without the packages has only the loop's bytes.
  const bool has_package_host = package_host != nullptr && !summary.host_bytes.empty() &&
                                !AgsGameLoop::has_written(summary.host_bytes);
  stream.seekg(0);
  check_hooks(take_restored(has_package_host ? package_host->restore(stream, options)
                                             : ccs::restore(engine, stream, options)),
              console);
  if (has_cancelled_tasks) {
    judge_losses({foreign_state_loss(Problem::TaskDropped, "the waiting scripts")}, stream.view(),
                 warnings_are_errors, console);
  }
}

void SaveFlags::restore(ScriptHost& host, Console& console, bool warnings_are_errors) const {
  std::istringstream stream(console.take(read_file(restore_path_), ExitStatus::BadInput));
  RestoreOptions options{.renames = parse_renames()};
  options.accept = [&](const RestoreReport& report) {
    judge_losses(losses_with_host_state(report, false), stream.view(), warnings_are_errors,
                 console);
    return true;
  };
  check_hooks(take_restored(host.restore(stream, options)), console);
}

void SaveFlags::save(Engine& engine, const AgsGameLoop& loop, ScriptHost* package_host) const {
  if (!saves()) return;
  const HostState own{loop.serialise() + note_of_folder(loop.module_names())};
  if (package_host == nullptr) return require_success(ccs::save(engine, save_path_, own));
  std::ostringstream stream;
  require_success(package_host->save(stream, own));
  write_save(save_path_, stream.view());
}

bool SaveFlags::save(ScriptHost& host, const SaveGuard& guard, bool keeps_aside,
                     Console& console) const {
  if (!saves()) return true;
  const auto is_inconsistent = [](const std::optional<Flaw>& flaw) {
    return flaw && flaw->kind == Flaw::Kind::Inconsistent;
  };
  std::ostringstream stream;
  if (!is_inconsistent(guard.find_flaw(host))) require_success(host.save(stream));
  // Saving first does what the scripts have asked for, which can fail too.
  const std::optional<Flaw> flaw = guard.find_flaw(host);
  if (is_inconsistent(flaw)) {
    report_not_saved(flaw->reason, console);
    return false;
  }
  if (!flaw || !is_regular_file(save_path_)) {
    write_save(save_path_, stream.view());
    return true;
  }
  Diagnostic error = not_saved(flaw->reason);
  if (keeps_aside) {
    const std::string aside = unused_name_beside(save_path_);
    write_save(aside, stream.view());
    error.notes.push_back({fmt::format("the new state is in '{}'", aside)});
  } else {
    error.notes.push_back({kHowToAccept});
  }
  console.report(error);
  return false;
}

}  // namespace ccs::tools
