// ccs compile: one script to one object file.
#include "ccscript/project_settings.h"
#include "support/os/paths.h"
#include "tools/ccs/commands.h"
#include "tools/cli/compiling/compile_job.h"
#include "tools/cli/running/package_flags.h"

namespace ccs::tools {
namespace {

class CompileCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", job_.script, "A script (.asc) or a module (.scm)")->required();
    app.add_option("-H,--header", job_.headers, "A header that comes before the script")
        ->type_name("FILE");
    app.add_option("-o,--output", job_.output, "Where to write; - is standard output")
        ->type_name("FILE");
    app.add_flag("-E", job_.preprocess_only, "Only preprocess, by default to standard output");
    app.add_option("--depfile", job_.depfile, "Also write a Make rule of the files read")
        ->type_name("FILE");
    flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    flags_.add_settings_near({job_.script});
    if (!job_.preprocess_only && extension_of(job_.script) == ".ash") {
      throw bad_call("a header has no object of its own; give it with -H before a script");
    }
    if (job_.output.empty()) {
      job_.output = job_.preprocess_only ? "-" : with_extension(job_.script, ".o");
    }
    Loader loader(console, flags_);
    loader.add_packages(package_flags_.headers(console));
    try {
      job_.run(loader, console);
    } catch (const Failure& failure) {
      if (failure.status == ExitStatus::CompileError && find_project(job_.script)) {
        console.tell(
            "note: this compiles one script alone; 'ccs check FILE' and 'ccs build' know the rest "
            "of its game\n");
      }
      throw;
    }
    return ExitStatus::Success;
  }

 private:
  CompileJob job_;
  CompilerFlags flags_;
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kCompileCommand = {
    "compile", "Compile one script to an object file", make_command<CompileCommand>,
    "NAME.asc is compiled to NAME.o beside it, after NAME.ash if there is one. If anything fails,\n"
    "the previous output stays as it was."};

}  // namespace ccs::tools
