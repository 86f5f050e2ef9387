// ccs pack: a script and its header to a .scm file, which the AGS Editor imports.
#include <fmt/core.h>

#include "ccscript/project.h"
#include "ccscript/project_settings.h"
#include "ccscript/source_text.h"
#include "support/hash.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/commands.h"
#include "tools/cli/compiling/compile_job.h"

namespace ccs::tools {
namespace {

class PackCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", files_, "The script (.asc), its header (.ash), or both")->required();
    app.add_option("-o,--output", output_, "Where to write; - is standard output")
        ->type_name("FILE");
    app.add_option("--name", name_, "The name that the Editor shows")->type_name("TEXT");
    app.add_option("--author", author_, "Who wrote the module")->type_name("TEXT");
    app.add_option("--module-version", version_, "The module's version")->type_name("TEXT");
    app.add_option("--description", description_, "What the module does")->type_name("TEXT");
    add_number(app, "--key", key_, "The number that the Editor knows the module by", 0, INT32_MAX);
    app.add_option("--encoding", encoding_, kEncodingHelp)->type_name("NAME");
  }

  ExitStatus run(Console& console) override {
    find_pair();
    if (output_.empty()) output_ = with_extension(script_, ".scm");
    refuse_to_overwrite({script_, header_}, output_);
    refuse_name_of_source(output_);
    console.reserve_output_for(output_);

    const ScriptModuleInfo info = with_options(info_of_project(console).value_or(default_info()));
    const SourceFile script = read(script_, console);
    const bool lacks_header =
        files_.size() == 1 && files_[0] != header_ && !is_regular_file(header_);
    if (lacks_header) {
      console.report(diagnose(Problem::MissingScript,
                              "this file does not exist, so the module's header is empty",
                              {header_}));
    }
    const ScriptModule module{lacks_header ? SourceFile{header_, ""} : read(header_, console),
                              script, info};
    console.write(output_,
                  console.take(write_script_module(module, encoding_), ExitStatus::BadInput));
    return ExitStatus::Success;
  }

 private:
  // The file of this name beside the other, in any letter case.
  static std::string beside(const std::string& other, std::string_view name) {
    const std::string folder(folder_of(other));
    return find_in_any_case(folder, name).value_or(folder + std::string(name));
  }

  void find_pair() {
    for (const std::string& file : files_) {
      const std::string extension = extension_of(file);
      std::string& half = extension == ".ash" ? header_ : script_;
      if ((extension != ".asc" && extension != ".ash") || !half.empty()) {
        throw bad_call(fmt::format(
            "a module is one script (.asc) and one header (.ash), which leaves no place for '{}'",
            file));
      }
      half = file;
    }
    if (script_.empty()) script_ = beside(header_, with_extension(file_name(header_), ".asc"));
    if (header_.empty()) header_ = beside(script_, with_extension(file_name(script_), ".ash"));
  }

  // A project beside the script that lists it also gives the encoding.
  std::optional<ScriptModuleInfo> info_of_project(Console& console) {
    const std::optional<std::string> path = find_project(script_);
    if (!path) return std::nullopt;
    const std::string encoding =
        encoding_.empty()
            ? console.take(read_project_settings(*path), ExitStatus::BadInput).encoding
            : encoding_;
    const Project project = console.take(Project::load(*path, encoding), ExitStatus::BadInput);
    std::optional<ScriptModuleInfo> info = project.module_info(script_);
    if (info) encoding_ = project.encoding();
    return info;
  }

  // The same files always give the same module.
  ScriptModuleInfo default_info() const {
    const std::string name = with_extension(file_name(script_), "");
    return {.name = name, .key = static_cast<std::int32_t>(hash_bytes(name) & INT32_MAX)};
  }

  ScriptModuleInfo with_options(const ScriptModuleInfo& info) const {
    return {name_.value_or(info.name), author_.value_or(info.author),
            version_.value_or(info.version), description_.value_or(info.description),
            key_ ? static_cast<std::int32_t>(*key_) : info.key};
  }

  SourceFile read(const std::string& path, Console& console) const {
    const std::string bytes = console.take(read_file(path), ExitStatus::BadInput);
    return console.take(decode_source(path, bytes, encoding_, Decoding::KeepBytes),
                        ExitStatus::BadInput);
  }

  std::vector<std::string> files_;
  std::string script_;
  std::string header_;
  std::string output_;
  std::optional<std::string> name_;
  std::optional<std::string> author_;
  std::optional<std::string> version_;
  std::optional<std::string> description_;
  std::optional<std::uint32_t> key_;
  std::string encoding_;
};

}  // namespace

const CommandInfo kPackCommand = {
    "pack", "Write a script and its header as a module for the AGS Editor",
    make_command<PackCommand>,
    "NAME.asc and NAME.ash become NAME.scm beside them. If a Game.agf there lists the script, the\n"
    "module has that project's encoding, and its name, author, version, description and key."};

}  // namespace ccs::tools
