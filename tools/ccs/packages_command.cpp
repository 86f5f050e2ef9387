// ccs packages: lists the native packages that are found, and opens none.
#include <fmt/core.h>

#include <algorithm>

#include "support/unicode_text.h"
#include "tools/ccs/commands.h"
#include "tools/cli/running/package_flags.h"

namespace ccs::tools {
namespace {

std::string describe_package(const PackageInfo& package, std::size_t name_width) {
  const char* status = !package.problems.empty()             ? "refused"
                       : !package.companion_problems.empty() ? "no-tools"
                                                             : "ready";
  std::string text =
      fmt::format("{:{}}  {:8}  {:8}  {}\n", package.name, name_width,
                  package.version.empty() ? "?" : package.version, status,
                  package.manifest.empty() ? "(service)" : printable_line(package.manifest));
  for (const std::string& dependency : package.dependencies) text += "  needs " + dependency + '\n';
  if (package.has_companion) text += "  has a companion\n";
  for (const Diagnostics* problems : {&package.problems, &package.companion_problems}) {
    for (const Diagnostic& problem : *problems) {
      text += fmt::format("  error[{}]: {}\n", problem.id, problem.message);
    }
  }
  return text;
}

class PackagesCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("--header", header_, "Print the script header of this package instead")
        ->type_name("NAME");
    flags_.declare_path(app);
  }

  ExitStatus run(Console& console) override {
    const PackageSearch search = flags_.search();
    if (!header_.empty()) {
      const auto resolved = console.take(resolve_packages(search, {header_}), ExitStatus::BadInput);
      console.print_verbatim(resolved.back().script_header);
      return ExitStatus::Success;
    }
    const std::vector<PackageInfo> packages = list_packages(search);
    std::size_t width = 1;
    for (const PackageInfo& package : packages) width = std::max(width, package.name.size());
    for (const PackageInfo& package : packages) console.print(describe_package(package, width));
    if (packages.empty()) {
      for (const std::string& folder : search.folders)
        console.print("no packages in " + folder + '\n');
    }
    return ExitStatus::Success;
  }

 private:
  std::string header_;
  PackageFlags flags_;
};

}  // namespace

const CommandInfo kPackagesCommand = {
    "packages", "List the native packages that are found", make_command<PackagesCommand>,
    "A package is ready, refused with the reason, or 'no-tools' if only its companion is refused.\n"
    "No library is opened."};

}  // namespace ccs::tools
