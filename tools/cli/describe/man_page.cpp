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

std::string usage_line(const std::string& call, const Description& command) {
  std::string line = fmt::format("{} [{}]", bold(call), italic("OPTIONS"));
  for (const Option& option : command.options) {
    if (!option.is_operand()) continue;
    const std::string operand =
        italic(option.placeholder) + (option.kind == Option::Kind::Operands ? "..." : "");
    line += option.is_required ? ' ' + operand : " [" + operand + ']';
  }
  return line + '\n';
}

std::string option_entry(const Option& option) {
  std::string tag;
  for (const std::string& spelling : spellings_of(option)) {
    tag += (tag.empty() ? "" : ", ") + bold(spelling);
  }
  if (!option.placeholder.empty()) tag += (tag.empty() ? "" : " ") + italic(option.placeholder);
  return fmt::format(".TP\n{}\n{}\n", tag, roff(option.help));
}

// Lists options under their headings. Where an earlier command has all the same ones under a
// heading, it refers to that command.
class OptionLister {
 public:
  std::string list(const std::string& call, const std::vector<Option>& options) {
    std::vector<std::string> headings;
    std::map<std::string, std::string> entries;
    for (const Option& option : options) {
      if (!entries.contains(option.heading)) {
        headings.insert(option.is_operand() ? headings.begin() : headings.end(), option.heading);
      }
      entries[option.heading] += option_entry(option);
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

std::string man_page(const Description& program) {
  const auto call_of = [&](const Description& command) {
    return program.name + ' ' + command.name;
  };
  // Without hyphenation or stretched spaces, options stay whole and tables stay aligned.
  std::string page = fmt::format(".TH {} 1 \"\" \"ccscript {}\" \"User Commands\"\n.nh\n.ad l\n",
                                 roff(ascii::upper(program.name)), CCS_VERSION);
  page += fmt::format(".SH NAME\n{} \\- {}\n", roff(program.name), roff(program.summary));

  page += ".SH SYNOPSIS\n";
  for (const Description& command : program.commands) {
    page += usage_line(call_of(command), command) + ".br\n";
  }
  page += usage_line(program.name, program);

  OptionLister options;
  page += ".SH DESCRIPTION\n" + roff(program.summary) + '\n' + paragraphs(program.details);
  page += options.list(program.name, program.options);

  if (!program.commands.empty()) page += ".SH COMMANDS\n";
  for (const Description& command : program.commands) {
    page += fmt::format(".SS \"{}\"\n{}.\n", roff(call_of(command)), roff(command.summary));
    page += paragraphs(command.details) + options.list(call_of(command), command.options);
  }
  return page + ".SH \"SEE ALSO\"\nThe manual, in " + italic("share/doc/ccscript") +
         " of the installation.\n";
}

}  // namespace ccs::tools
