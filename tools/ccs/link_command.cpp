// ccs link: checks that scripts and objects fit together, and runs nothing.
#include "ccscript/engine.h"
#include "tools/ccs/commands.h"
#include "tools/cli/compiling/loader.h"
#include "tools/cli/running/package_flags.h"
#include "tools/cli/running/package_session.h"

namespace ccs::tools {
namespace {

class LinkCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", files_, kFilesHelp)->required();
    app.add_flag("--map", print_map_, "Print the layout, and what each import resolved to");
    flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    flags_.add_settings_near(files_);
    Loader loader(console, flags_);
    loader.add_packages(package_flags_.headers(console));
    Engine engine;
    const PackageSession packages(engine, console, package_flags_.to_load());
    console.take(engine.link(loader.load(files_)), ExitStatus::BadInput);
    if (print_map_) console.print(engine.link_map());
    return ExitStatus::Success;
  }

 private:
  std::vector<std::string> files_;
  bool print_map_ = false;
  CompilerFlags flags_;
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kLinkCommand = {
    "link", "Verify and link scripts and objects, and run nothing", make_command<LinkCommand>,
    "Modules are linked each time they are run, so this writes no file."};

}  // namespace ccs::tools
