// A man page in roff: what --help says of a program and of each of its commands.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/ascii.h"
#include "tools/cli/describe/description.h"

namespace ccs::tools {
namespace {

// One line of text. Unescaped, several of these characters are set as their typographic cousins,
// which cannot be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '"': escaped += "\\(dq"; break;
      case '`': escaped += "\\(ga"; break;
      case '^': escaped += "\\(ha"; break;
      case '~': escaped += "\\(ti"; break;
      case '\n': escaped += ' '; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string bold(std::string_view text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(std::string_view text) { return "\\fI" + roff(text) + "\\fR"; }

// Lines are filled, but for those that are indented.
std::string paragraphs(std::string_view text) {
  std::string page = text.empty() ? "" : ".PP\n";
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    page += line.empty() ? ".PP\n" : roff(line) + (line.starts_with(' ') ? "\n.br\n" : "\n");
  }
  return page;
}

std::string usage_line(const std::string& call, const CLI::App& command) {
  std::string line = fmt::format("{} [{}]", bold(call), italic("OPTIONS"));
  for (const CLI::Option* each : command.get_options()) {
    const CLI::Option& option = *each;
    if (!option.get_positional()) continue;
    const std::string operand = italic(placeholder_of(option)) + (takes_many(option) ? "..." : "");
    line += option.get_required() ? ' ' + operand : " [" + operand + ']';
  }
  return line + '\n';
}

std::string option_entry(const CLI::Option& option) {
  std::string tag;
  for (const std::string& spelling : spellings_of(option)) {
    tag += (tag.empty() ? "" : ", ") + bold(spelling);
  }
  if (!placeholder_of(option).empty())
    tag += (tag.empty() ? "" : " ") + italic(placeholder_of(option));
  return fmt::format(".TP\n{}\n{}\n", tag, roff(option.get_description()));
}

// Lists options under their headings. Where an earlier command has all the same ones under a
// heading, it refers to that command.
class OptionLister {
 public:
  std::string list(const std::string& call, const CLI::App& command) {
    std::vector<std::string> headings;
    std::map<std::string, std::string> entries;
    for (const CLI::Option* each : command.get_options()) {
      const CLI::Option& option = *each;
      const std::string heading = option.get_positional() ? "Arguments" : option.get_group();
      if (!entries.contains(heading)) {
        headings.insert(option.get_positional() ? headings.begin() : headings.end(), heading);
      }
      entries[heading] += option_entry(option);
    }
    std::string page;
    for (const std::string& heading : headings) {
      const auto [first, is_new] = first_calls_.emplace(entries[heading], call);
      page += fmt::format(".PP\n{}:", roff(heading));
      page += is_new ? fmt::format("\n.RS 2\n{}.RE\n", first->first)
                     : fmt::format(" as for {}.\n", bold(first->second));
    }
    return page;
  }

 private:
  std::map<std::string, std::string> first_calls_;  // By the text of the entries.
};

}  // namespace

std::string man_page(const CLI::App& program) {
  const auto call_of = [&](const CLI::App& command) {
    return program.get_name() + ' ' + command.get_name();
  };
  // Without hyphenation or stretched spaces, options stay whole and tables stay aligned.
  std::string page = fmt::format(".TH {} 1 \"\" \"ccscript {}\" \"User Commands\"\n.nh\n.ad l\n",
                                 roff(ascii::upper(program.get_name())), CCS_VERSION);
  page += fmt::format(".SH NAME\n{} \\- {}\n", roff(program.get_name()),
                      roff(program.get_description()));

  page += ".SH SYNOPSIS\n";
  for (const CLI::App* command : commands_of(program)) {
    page += usage_line(call_of(*command), *command) + ".br\n";
  }
  page += usage_line(program.get_name(), program);

  OptionLister options;
  page += ".SH DESCRIPTION\n" + roff(program.get_description()) + '\n' +
          paragraphs(program.get_footer());
  page += options.list(program.get_name(), program);

  if (!commands_of(program).empty()) page += ".SH COMMANDS\n";
  for (const CLI::App* command : commands_of(program)) {
    page +=
        fmt::format(".SS \"{}\"\n{}.\n", roff(call_of(*command)), roff(command->get_description()));
    page += paragraphs(command->get_footer()) + options.list(call_of(*command), *command);
  }
  return page + ".SH \"SEE ALSO\"\nThe manual, in " + italic("share/doc/ccscript") +
         " of the installation.\n";
}

}  // namespace ccs::tools
