// ccs fmt: formats scripts in place.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <set>

#include "compiler/format/formatter.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/unicode_text.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/source/surroundings.h"

namespace ccs::tools {
namespace {

bool is_script_or_header(std::string_view path) {
  return extension_of(path) == ".asc" || extension_of(path) == ".ash";
}

Result<std::string> read_standard_input() {
  // Even as UTF-32, more than this is too large to format.
  constexpr std::size_t kEnough = std::size_t{129} << 20;
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (bytes.size() < kEnough && std::feof(stdin) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stdin));
    if (std::ferror(stdin) != 0)
      return diagnose(Problem::UnreadableFile, "cannot read standard input");
  }
  return bytes;
}

class FmtCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", operands_, "Scripts, headers, or folders to search; - is standard input")
        ->required();
    app.add_flag("--check", only_checks_, "Change nothing, and list the files that would change");
    app.add_option("--indent", flags_.indent, "The spaces of one level, or tab; 2 by default")
        ->type_name("N|tab");
    add_choice(app, "--braces", {"next-line", "same-line", "keep"}, flags_.braces,
               "Where a block's opening brace goes; next-line by default");
    surroundings_.declare(app);
  }

  ExitStatus run(Console& console) override {
    const std::int32_t width = ascii::parse_number(flags_.indent).value_or(0);
    if (!flags_.indent.empty() && flags_.indent != "tab" && (width < 1 || width > 16)) {
      throw bad_call("--indent takes a number from 1 to 16, or 'tab'");
    }
    for (const std::string& operand : operands_) add_operand(operand);
    // Wrong settings stop the command before it has changed anything.
    for (const std::string& file : files_) surroundings_.around(file);

    ExitStatus status = ExitStatus::Success;
    for (const std::string& file : files_) {
      try {
        status = std::max(status, format_file(file, console));
      } catch (const Failure& failure) {
        console.report(failure.diagnostics);
        status = std::max(status, failure.status);
      }
    }
    return status;
  }

 private:
  void add_operand(const std::string& path) {
    if (path == "-") return files_.push_back(path);
    if (is_regular_file(path) && !is_script_or_header(path) && extension_of(path) != ".sh") {
      throw bad_call(fmt::format("'{}' is neither a script (.asc) nor a header (.ash)", path));
    }
    add_path(path);
  }

  void add_path(const std::string& path) {
    const std::string real = canonical_path(path);
    if (!seen_.insert(real).second) return;
    if (!is_folder(path) || !can_list_folder(path)) return files_.push_back(path);
    std::vector<std::string> names = list_folder(path);
    std::ranges::sort(names);
    for (const std::string& name : names) {
      const std::string inside =
          path == "." ? name : path + (path.ends_with('/') ? "" : "/") + name;
      // What a link leads to may be anyone's.
      const bool is_link = join_paths(canonical_path(inside), "") != join_paths(real, name);
      const bool is_wanted =
          is_folder(inside) || (is_script_or_header(name) && is_regular_file(inside));
      if (is_wanted && !is_link && !name.starts_with('.')) add_path(inside);
    }
  }

  ExitStatus format_file(const std::string& path, Console& console) {
    const Surroundings& game = surroundings_.around(path);
    const std::string bytes =
        console.take(path == "-" ? read_standard_input() : read_file(path), ExitStatus::BadInput);
    SourceFile file = console.take(decode_source(path, bytes, game.encoding, Decoding::KeepBytes),
                                   ExitStatus::BadInput);
    const auto encode = [&] {
      return console.take(encode_source(file, bytes, game.encoding), ExitStatus::BadInput);
    };
    if (encode() != bytes) {
      throw Failure{ExitStatus::BadInput,
                    {diagnose(Problem::CannotFormat,
                              "writing this file in its encoding would change its bytes", {path})}};
    }
    const format::Style style =
        format::with_settings(format::with_settings({}, game.settings), flags_);
    file.text = console.take(format::format_text(file, style), ExitStatus::CompileError);
    const std::string formatted = encode();

    if (only_checks_ && formatted != bytes) {
      console.print(printable_line(path) + '\n');
      return ExitStatus::TestFailed;
    }
    if (only_checks_) return ExitStatus::Success;
    if (path == "-") {
      console.write(path, formatted);
    } else if (formatted != bytes) {
      require_success(replace_file(path, formatted, Durability::OnDisk));
    }
    return ExitStatus::Success;
  }

  std::vector<std::string> operands_;
  bool only_checks_ = false;
  ProjectSettings flags_;
  SurroundingsFinder surroundings_;
  std::vector<std::string> files_;
  std::set<std::string> seen_;
};

}  // namespace

const CommandInfo kFmtCommand = {
    "fmt", "Format scripts in place", make_command<FmtCommand>,
    "Only white space changes. A file whose brackets, quotes or directives do not pair up is left\n"
    "alone. The status is 1 for such a file, and with --check for one that would change."};

}  // namespace ccs::tools
