#include "ags/project/building/build.h"

#include <fmt/core.h>

#include <algorithm>

#include "ags/bundle/external.h"
#include "ags/project/build_plan.h"
#include "ags/project/building/build_report.h"
#include "ags/project/building/job_queue.h"
#include "ags/project/checks/game_checks.h"
#include "ags/project/dialog_script.h"
#include "ags/project/vm/vm_files.h"
#include "support/diagnostics.h"
#include "support/wording.h"

namespace ccs::project {
namespace {

using Queue = JobQueue<Result<Script>>;

bool contains(const auto& list, std::string_view id) {
  return std::ranges::find(list, id) != list.end();
}

CompileOptions without_project_warnings(CompileOptions options) {
  for (auto* ids : {&options.disabled_warnings, &options.enabled_warnings}) {
    std::erase_if(*ids, [](const std::string& id) { return contains(project_warning_ids(), id); });
  }
  return options;
}

Result<Script> compile(Compiler compiler, const Unit& unit, Dialect dialect) {
  if (unit.room_header) {
    Diagnostics diagnostics = compiler.add_header(*unit.room_header);
    if (has_errors(diagnostics)) return diagnostics;
  }
  Result<Script> script = compiler.compile(unit.script.file);
  if (script && unit.kind == UnitKind::GlobalScript && dialect == Dialect::Ags3) {
    supply_dialog_request(*script);
  }
  return script;
}

class Build {
 public:
  Build(const Game& game, const BuildOptions& options, BuildHost& host)
      : game_(game),
        options_(options),
        host_(host),
        plan_(plan_build(game, options)),
        report_(game, plan_, options, host),
        scripts_(plan_.units.size()) {}

  BuildSummary run() && {
    if (options_.compile.for_plugin) return run_for_vm();
    report_.add(game_.warnings);
    find_stale_units();
    compile_stale_units();
    if (!spared_.empty()) report_.pass_on({spared_error()});
    report_.add(check_game(game_, plan_, scripts_, options_));
    if (summary_.failed > 0 && options_.plugin_headers.empty()) report_.add(plugin_warnings());

    summary_.succeeded = !report_.has_errors();
    for (const Unit& unit : plan_.units) {
      summary_.objects.push_back(unit.object);
      for (const std::string& name : unit.other_names) summary_.objects.push_back(name);
      if (unit.kind == UnitKind::Module) summary_.modules.push_back(unit.object);
    }
    return std::move(summary_);
  }

 private:
  BuildSummary run_for_vm() {
    find_stale_units();
    compile_stale_units();
    if (summary_.failed > 0 && options_.plugin_headers.empty()) report_.add(plugin_warnings());
    if (summary_.failed == 0 && options_.vm) {
      Diagnostics warnings;
      Result<std::vector<GameFile>> files =
          make_vm_files(game_, plan_, std::move(scripts_), options_, warnings);
      report_.pass_on(warnings);
      report_.pass_on(files.diagnostics());
      if (files) summary_.vm_files = *std::move(files);
    }
    summary_.succeeded = !report_.has_errors();
    return std::move(summary_);
  }

  // A unit that could not be read, or that sees a header that could not, fails here: compiling it
  // would only give errors that follow from that one.
  void find_stale_units() {
    std::size_t sound_headers = plan_.headers.size();
    std::vector<std::uint32_t> missing_headers = {0};  // Among the first so many.
    for (std::size_t i = 0; i < plan_.headers.size(); ++i) {
      if (!report_.add(plan_.headers[i].problems)) sound_headers = std::min(sound_headers, i);
      missing_headers.push_back(missing_headers.back() + (plan_.headers[i].is_missing ? 1 : 0));
    }
    const auto prints = fingerprints(plan_, options_.compile, game_.code_page);
    for (std::size_t i = 0; i < plan_.units.size(); ++i) {
      const Unit& unit = plan_.units[i];
      const bool is_sound = report_.add(unit.script.problems);
      const ObjectKey key{unit.object, prints[i],
                          missing_headers[unit.header_count] + (unit.script.is_missing ? 1 : 0)};
      // Wrong lines of dialog were left out, and the rest is worth checking.
      if (unit.header_count > sound_headers || (!is_sound && unit.kind != UnitKind::Dialogs)) {
        ++summary_.failed;
        continue;
      }
      if (is_sound) scripts_[i] = find(unit, key);
      if (scripts_[i]) {
        ++summary_.up_to_date;
      } else {
        stale_.push_back({i, key, is_sound});
      }
    }
  }

  std::optional<Script> find(const Unit& unit, const ObjectKey& key) {
    for (const std::string& name : unit.other_names) {
      if (!host_.find({name, key.fingerprint, key.missing_files})) return std::nullopt;
    }
    return host_.find(key);
  }

  // False if the host's object is to stay.
  bool keep(const Unit& unit, const ObjectKey& key, const Script& script) {
    if (key.missing_files > 0 && host_.has_better(key, script)) {
      spared_.push_back(&unit);
      return false;
    }
    host_.keep(key, script);
    for (const std::string& name : unit.other_names) {
      host_.keep({name, key.fingerprint, key.missing_files}, script);
    }
    return true;
  }

  // One for all, as a missing header concerns every later script.
  Diagnostic spared_error() const {
    const Unit& first = *spared_.front();
    const Input& missing = first.script.is_missing
                               ? first.script
                               : *std::ranges::find_if(plan_.headers, &Input::is_missing);
    const std::string more =
        spared_.size() > 1 ? " and " + count_of(spared_.size() - 1, "other object") : "";
    Diagnostic error = diagnose(
        Problem::MissingScript,
        fmt::format(
            "building without this file would lose part of {}{}, so nothing is written there",
            first.object, more),
        {missing.file.path});
    error.severity = Severity::Error;
    error.notes.push_back({"restore the file, or make an empty one if it is meant to be gone"});
    return error;
  }

  // Compiles only the headers that the stale units see.
  std::vector<Queue::Job> make_jobs() {
    if (stale_.empty()) return {};
    Compiler compiler(without_project_warnings(options_.compile));
    report_.pass_on(compiler.add_api_header(plan_.headers.front().file));

    std::vector<Queue::Job> jobs;
    for (std::size_t seen = 1; const StaleUnit& stale : stale_) {
      const Unit& unit = plan_.units[stale.index];
      while (seen < unit.header_count)
        report_.pass_on(compiler.add_header(plan_.headers[seen++].file));
      jobs.emplace_back([compiler, &unit, dialect = options_.compile.dialect] {
        return compile(compiler, unit, dialect);
      });
    }
    return jobs;
  }

  void compile_stale_units() {
    Queue queue(make_jobs(),
                options_.jobs > 0 ? options_.jobs : std::thread::hardware_concurrency());
    for (std::size_t done = 0; const StaleUnit& stale : stale_) {
      host_.progress(stale.key, done++, stale_.size());
      Result<Script> script = queue.next_result();
      report_.pass_on(script.diagnostics());
      if (script && stale.is_sound && keep(plan_.units[stale.index], stale.key, *script)) {
        scripts_[stale.index] = *std::move(script);
        ++summary_.compiled;
      } else {
        ++summary_.failed;
      }
    }
  }

  Diagnostics plugin_warnings() const {
    Diagnostics warnings;
    for (const std::string& plugin : game_.plugins) {
      warnings.push_back(diagnose(
          Problem::MissingPluginHeader,
          fmt::format("the game uses the plugin {}, whose names scripts know only if the build is "
                      "given its header (--plugin-header)",
                      plugin),
          {game_.path}));
    }
    return warnings;
  }

  struct StaleUnit {
    std::size_t index;
    ObjectKey key;
    bool is_sound;  // If not, it is compiled only for its errors.
  };

  const Game& game_;
  const BuildOptions& options_;
  BuildHost& host_;
  BuildPlan plan_;
  BuildReport report_;
  std::vector<std::optional<Script>> scripts_;  // One for each unit.
  std::vector<StaleUnit> stale_;
  std::vector<const Unit*> spared_;  // Their objects stay, as files are missing.
  BuildSummary summary_;
};

// For the second compilation of a game, whose warnings have all been given.
class VmHost : public BuildHost {
 public:
  explicit VmHost(BuildHost& host) : host_(host) {}

  std::optional<Script> find(const ObjectKey& key) override { return host_.find(renamed(key)); }
  void keep(const ObjectKey& key, const Script& script) override {
    host_.keep(renamed(key), script);
  }
  void report(const Diagnostic& diagnostic) override {
    if (is_error(diagnostic) || is(diagnostic, Problem::NotInVm)) host_.report(diagnostic);
  }
  void progress(const ObjectKey& key, std::size_t done, std::size_t total) override {
    host_.progress(key, done, total);
  }

 private:
  static ObjectKey renamed(ObjectKey key) {
    key.name += ".vm";
    return key;
  }

  BuildHost& host_;
};

}  // namespace

BuildOptions for_vm(BuildOptions options) {
  CompileOptions& compile = options.compile;
  compile.for_plugin = true;
  compile.lasting_types = bundle::lasting_types();
  // Saves need the names, and errors the lines.
  compile.strip = false;
  compile.line_numbers = true;
  compile.warnings_are_errors = false;
  compile.enabled_warnings.clear();
  return options;
}

// The checks read ordinary objects, so a game for our VM is compiled twice.
BuildSummary build(const Game& game, const BuildOptions& options, BuildHost& host) {
  BuildSummary summary = Build(game, options, host).run();
  if (!summary.succeeded || !options.vm || !options.packed_game) return summary;
  VmHost vm_host(host);
  BuildSummary second = Build(game, for_vm(options), vm_host).run();
  summary.succeeded = second.succeeded;
  summary.vm_files = std::move(second.vm_files);
  return summary;
}

}  // namespace ccs::project
