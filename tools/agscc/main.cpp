// agscc: the compiler under the name and flags of AGS's own, for build scripts that expect it.
// Like AGS's, it brings no headers of its own and reads only the ones that it is given.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ags/version.h"
#include "support/os/paths.h"
#include "tools/cli/command.h"
#include "tools/cli/compiling/compile_job.h"

namespace ccs::tools {
namespace {

// The -f flags, with AGS's defaults.
struct Features {
  bool show_warnings = true;
  bool export_all = true;
  bool line_numbers = true;
  bool object_based = true;
  bool left_to_right = true;
  bool new_strings = true;
  bool new_audio = true;
  bool old_dialog_options = false;
  bool no_effect = false;  // Where the flags go that change nothing in AGS's output either.

  // "name" or "name=1" turns a feature on, and "name=0" off.
  void set(std::string_view setting) {
    constexpr auto kNames = std::to_array<std::pair<std::string_view, bool Features::*>>({
        {"showwarnings", &Features::show_warnings},
        {"exportall", &Features::export_all},
        {"linenumbers", &Features::line_numbers},
        {"forceobjectbasedscript", &Features::object_based},
        {"lefttoright", &Features::left_to_right},
        {"forcenewstrings", &Features::new_strings},
        {"forcenewaudio", &Features::new_audio},
        {"oldcustomdialogopt", &Features::old_dialog_options},
        {"autoimport", &Features::no_effect},
        {"debugrun", &Features::no_effect},
        {"noimportoverride", &Features::no_effect},
    });
    const std::string_view given = setting.substr(0, setting.find('='));
    for (const auto& [name, member] : kNames) {
      if (name != given) continue;
      this->*member = setting.substr(given.size()) != "=0";
      return;
    }
    throw bad_call(fmt::format("there is no option '-f{}'; 'agscc --help' lists them", given));
  }
};

// Headers are separated by semicolons or, if there is none, by colons other than a drive letter's.
std::vector<std::string> split_headers(const std::string& list) {
  const bool has_drive = list.size() > 2 && list[1] == ':' && (list[2] == '\\' || list[2] == '/');
  const char separator = has_drive || list.find(';') != std::string::npos ? ';' : ':';
  std::vector<std::string> headers(1);
  for (const char c : list) {
    if (c == separator) {
      headers.emplace_back();
    } else {
      headers.back() += c;
    }
  }
  if (std::ranges::any_of(headers, &std::string::empty)) {
    throw bad_call(fmt::format("the list of headers '{}' has an empty name", list));
  }
  return headers;
}

class Agscc : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("INPUT", job_.script, "The script to compile")->required();
    app.add_option("-o,--output", job_.output, "Where to write; INPUT.o by default")
        ->type_name("FILE");
    app.add_option("-H,--Headers", header_lists_, "Headers in order, agsdefns.sh first")
        ->type_name("H1[:H2...]");
    app.add_option("-D", flags_.macros, "Define a macro, as 1 if there is no text")
        ->type_name("NAME[=TEXT]");
    app.add_flag("-E", job_.preprocess_only, "Only preprocess");
    app.add_option("-A", flags_.api_level, "The script API level; Highest by default")
        ->type_name("LEVEL");
    app.add_option("-C", flags_.compat_level, "The compatibility level; Highest by default")
        ->type_name("LEVEL");
    app.add_option("-f", features_, "Turn one of the features below on, or off")
        ->type_name("FEATURE[=0]");
    app.add_flag("-g", debug_, "Define DEBUG");
    app.add_option("--override-version", version_, "What #ifver compares with")
        ->type_name("VERSION");
    app.add_flag_callback(
           "--tell-api-versions",
           [] { throw CLI::CallForVersion(list_api_levels(Dialect::Ags4), 0); },
           "Print the levels that -A and -C take")
        ->trigger_on_parse();
    app.add_option("--encoding", flags_.encoding, kEncodingHelp)->type_name("NAME");
    add_choice(app, "--ags", {"3", "4"}, flags_.dialect,
               "The language and objects of AGS 3.6 or 4.0");
  }

  ExitStatus run(Console& console) override {
    for (const std::string& list : header_lists_) {
      for (std::string& header : split_headers(list)) job_.headers.push_back(std::move(header));
    }
    if (!job_.headers.empty() && file_name(job_.headers.front()) == "agsdefns.sh") {
      flags_.api_header = job_.headers.front();
    }
    if (job_.output.empty()) job_.output = with_extension(job_.script, ".o");
    job_.own_header = Loader::OwnHeader::Ignore;

    Loader loader(console, flags_, compile_options());
    job_.run(loader, console);
    return ExitStatus::Success;
  }

 private:
  // Each version of AGS has its own agscc, so a build script that calls one names no dialect.
  Dialect implied_dialect() const {
    if (const std::optional<Dialect> dialect = flags_.dialect_of_api_header()) return *dialect;
    return is_ags3_version(version_) ? Dialect::Ags3 : Dialect::Ags4;
  }

  CompileOptions compile_options() const {
    Features features;
    for (const std::string& setting : features_) features.set(setting);

    CompileOptions options{.dialect = implied_dialect(),
                           .version = version_,
                           .left_to_right = features.left_to_right,
                           .old_strings = !features.new_strings,
                           .standard_headers = false,
                           .export_all = features.export_all,
                           .line_numbers = features.line_numbers};
    if (debug_) options.macros.push_back({"DEBUG"});
    if (features.object_based) options.macros.push_back({"STRICT"});
    if (features.new_audio) options.macros.push_back({"STRICT_AUDIO"});
    if (!features.old_dialog_options) options.macros.push_back({"NEW_DIALOGOPTS_API"});
    options.enabled_warnings = {"not-in-ags", "wrong-in-ags"};
    if (!features.show_warnings) {
      for (const std::string_view id : warning_ids()) options.disabled_warnings.emplace_back(id);
    }
    return options;
  }

  CompileJob job_;
  CompilerFlags flags_;
  std::vector<std::string> header_lists_;
  std::vector<std::string> features_;
  std::string version_;
  bool debug_ = false;
};

constexpr CommandInfo kAgscc = {
    "agscc", "Compiles one AGS script, with the flags of AGS's own agscc.", make_command<Agscc>,
    "Features that are on by default:\n"
    "  showwarnings            Print warnings\n"
    "  exportall               Export every function\n"
    "  linenumbers             Put line numbers in the code\n"
    "  forceobjectbasedscript  Define STRICT\n"
    "  lefttoright             AGS 3: group equal operators from the left\n"
    "  forcenewstrings         Refuse the old type 'string'\n"
    "  forcenewaudio           Define STRICT_AUDIO\n"
    "Off by default:\n"
    "  oldcustomdialogopt      Leave NEW_DIALOGOPTS_API undefined\n"
    "Accepted, with no effect: autoimport, debugrun, noimportoverride.\n\n"
    "Without --ags, the language is that of agsdefns.sh, else of --override-version, else AGS "
    "4's."};

}  // namespace
}  // namespace ccs::tools

int main(int argc, char** argv) {
  return ccs::tools::run_program(ccs::tools::kAgscc, {}, argc, argv);
}
