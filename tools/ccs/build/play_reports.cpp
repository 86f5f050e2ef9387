#include "tools/ccs/build/play_reports.h"

#include "ags/bundle/bundle.h"
#include "framework/profiling/profile_file.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/cli/profile/coverage.h"

namespace ccs::tools {
namespace {

std::string measurements_in(const std::string& folder) {
  return canonical_path(folder) + "/.ccs-profile";
}

Coverage coverage_of(const Profile& profile, const bundle::Bundle& played,
                     const std::string& project) {
  Coverage coverage;
  for (const bundle::BundledScript& script : played.scripts) {
    // What is generated has no file.
    if (!script.name.starts_with("__Dialog") && script.name != "_GlobalVariables.asc") {
      coverage.add_script(open_script(played, script), std::string(folder_of(project)));
    }
  }
  std::vector<RunCount> counts;
  counts.reserve(profile.sites.size());
  for (const Profile::Site& site : profile.sites)
    counts.push_back({site.code, site.is_line, site.count});
  coverage.add_run(counts);
  return coverage;
}

}  // namespace

void PlayReports::declare(CLI::App& app) {
  profile_flags_.declare(app);
  app.add_option("--coverage", coverage_path_, "Write which lines have run, in lcov's format")
      ->type_name("FILE");
}

std::map<std::string, std::string> PlayReports::begin(const Project& project,
                                                      const std::string& folder) const {
  if (!are_wanted()) return {};
  std::vector<std::string> inputs = project.files();
  inputs.push_back(project.path());
  for (const std::string& output : {profile_flags_.path(), coverage_path_})
    refuse_to_overwrite(inputs, output);
  require_success(remove_file(measurements_in(folder)));
  const bool is_exact = profile_flags_.is_exact();
  return {{bundle::kProfileVariable, measurements_in(folder)},
          {bundle::kSamplesVariable, profile_flags_.are_given() && !is_exact ? "1" : ""},
          {bundle::kCountsVariable, !coverage_path_.empty() && !is_exact ? "1" : ""}};
}

void PlayReports::write(const std::string& project, const std::string& folder,
                        Console& console) const {
  if (!are_wanted()) return;
  const Result<std::string> bytes = read_file(measurements_in(folder));
  if (!bytes) {
    throw Failure{
        ExitStatus::BadInput,
        {diagnose(Problem::CannotPlay, "the game has left no measurements; was it killed?")}};
  }
  require_success(remove_file(measurements_in(folder)));
  const Profile profile =
      console.take(as_result([&] { return decode_profile(*bytes); }), ExitStatus::BadInput);
  profile_flags_.report(profile, console);
  if (coverage_path_.empty()) return;
  const Coverage coverage = console.take(
      as_result([&] {
        return coverage_of(profile,
                           bundle::decode(*read_file(folder + std::string(bundle::kBundleFile))),
                           project);
      }),
      ExitStatus::BadInput);
  console.tell(coverage.summary());
  console.write(coverage_path_, coverage.lcov());
}

}  // namespace ccs::tools
