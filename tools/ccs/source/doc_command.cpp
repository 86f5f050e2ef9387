// ccs doc: the reference of modules, from their `///` comments.
#include <fmt/core.h>

#include <set>

#include "compiler/doc/reference.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/source/surroundings.h"
#include "tools/cli/compiling/compile_job.h"

namespace ccs::tools {
namespace {

class DocCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", files_, "Modules: a header (.ash), a script (.asc) or a .scm file each")
        ->required();
    app.add_option("-o,--output", output_, "Where to write; standard output by default")
        ->type_name("FILE");
    add_choice(app, "--format", {"markdown", "html"}, format_,
               "By default html for an output named so, and otherwise markdown");
    surroundings_.declare(app);
  }

  ExitStatus run(Console& console) override {
    refuse_to_overwrite(files_, output_);
    refuse_name_of_source(output_);
    std::vector<doc::Reference> references;
    std::set<std::string> seen;
    for (const std::string& file : files_) {
      const ScriptModule module = read_module(file, console);
      // `*.as?` names each module twice.
      const std::string& path = module.header.path.empty() ? file : module.header.path;
      if (!seen.insert(canonical_path(path)).second) continue;
      references.push_back(console.take(doc::read_reference(module), ExitStatus::CompileError));
    }
    const bool is_html =
        format_.empty() ? extension_of(output_).starts_with(".htm") : format_ == "html";
    console.write(output_, is_html ? doc::to_html(references) : doc::to_markdown(references));
    return ExitStatus::Success;
  }

 private:
  ScriptModule read_module(const std::string& path, Console& console) {
    const Surroundings& game = surroundings_.around(path);
    const auto bytes_of = [&](const std::string& file) {
      return console.take(read_file(file), ExitStatus::BadInput);
    };
    const auto source_of = [&](const std::string& file) {
      return console.take(decode_source(file, bytes_of(file), game.encoding), ExitStatus::BadInput);
    };
    const auto source_beside = [&](std::string_view extension) {
      const std::optional<std::string> found = find_in_any_case(
          std::string(folder_of(path)), with_extension(file_name(path), extension));
      return found ? source_of(*found) : SourceFile();
    };

    const std::string extension = extension_of(path);
    ScriptModule module;
    if (extension == ".scm") {
      module = console.take(read_script_module(path, bytes_of(path), game.encoding),
                            ExitStatus::BadInput);
    } else if (extension == ".asc") {
      module = {source_beside(".ash"), source_of(path)};
    } else if (extension == ".ash" || extension == ".sh") {
      module = {source_of(path), source_beside(".asc")};
    } else {
      throw bad_call(fmt::format("'{}' is no header (.ash), script (.asc) or module (.scm)", path));
    }
    if (game.project && extension != ".scm") {
      module.info = game.project->module_info(module.script.path).value_or(ScriptModuleInfo());
    }
    if (module.info.name.empty()) module.info.name = with_extension(file_name(path), "");
    return module;
  }

  std::vector<std::string> files_;
  std::string output_ = "-";
  std::string format_;
  SurroundingsFinder surroundings_;
};

}  // namespace

const CommandInfo kDocCommand = {
    "doc", "Write a module's reference from its /// comments", make_command<DocCommand>,
    "It lists what the header declares, or without a header what the script defines."};

}  // namespace ccs::tools
