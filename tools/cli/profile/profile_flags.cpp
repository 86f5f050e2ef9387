#include "tools/cli/profile/profile_flags.h"

#include <fmt/core.h>

#include "support/os/paths.h"
#include "tools/cli/profile/formats.h"

namespace ccs::tools {

void ProfileFlags::declare(CLI::App& app) {
  declare_sampling(app);
  app.add_flag("--profile-exact", is_exact_,
               "Count every call, line and allocation in place of sampling; much slower");
}

void ProfileFlags::declare_sampling(CLI::App& app) {
  app.add_flag("--profile", prints_tables_, "Print the processor time of functions and lines");
  app.add_option("--profile-out", path_,
                 "Write a flame graph if FILE ends in .svg, or else folded stacks")
      ->type_name("FILE");
}

void ProfileFlags::begin(Engine& engine, const std::vector<std::string>& inputs) {
  refuse_to_overwrite(inputs, path_);
  if (are_given()) (is_exact_ ? attach(engine, counted_) : sampled_.sample(engine)).check();
}

void ProfileFlags::report(const Profile& profile, Console& console) const {
  if (prints_tables_ || (is_exact_ && path_.empty())) console.tell(profile_tables(profile));
  if (path_.empty()) return;
  const std::optional<std::string> text =
      extension_of(path_) == ".svg" ? flame_graph(profile) : folded_stacks(profile);
  if (!text) {
    throw bad_call(fmt::format("the folded stacks would take more than {} MiB; ask for an .svg",
                               kLongestFoldedStacks >> 20));
  }
  console.write(path_, *text);
}

}  // namespace ccs::tools
