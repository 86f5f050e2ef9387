// Completion scripts for bash, zsh and fish. Each offers the commands, the options of the command
// that was typed, and an option's choices. Other text is taken for the name of a file.
#include <fmt/core.h>

#include "tools/cli/describe/description.h"

namespace ccs::tools {
namespace {

enum class Offer { Nothing, Choices, Folders, Files };

std::vector<std::string> choices_of(const CLI::Option& option) {
  return CLI::detail::split(placeholder_of(option), '|');
}

Offer offer_for(const CLI::Option& option) {
  const std::string placeholder = placeholder_of(option);
  if (is_flag(option) || placeholder == "N" || placeholder == "SECONDS" || placeholder == "WARNING")
    return Offer::Nothing;
  if (choices_of(option).size() > 1) return Offer::Choices;
  return placeholder == "DIR" || placeholder == "OUT" ? Offer::Folders : Offer::Files;
}

// Puts `escape` before each of the `special` characters.
std::string escape_each(std::string_view text, std::string_view special, std::string_view escape) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) escaped += escape;
    escaped += c;
  }
  return escaped;
}

// For bash and zsh, where a quote is written '\''.
std::string sh_quote(std::string_view text) { return '\'' + escape_each(text, "'", "'\\'") + '\''; }
std::string fish_quote(std::string_view text) {
  return '\'' + escape_each(text, "'\\", "\\") + '\'';
}

std::string quote_all(const std::vector<std::string>& words, std::string (*quote)(std::string_view),
                      std::string_view separator = " ") {
  std::string list;
  for (const std::string& word : words) list.append(list.empty() ? "" : separator) += quote(word);
  return list;
}

// bash

std::string bash_action(const CLI::Option& option) {
  switch (offer_for(option)) {
    case Offer::Choices: return fmt::format("words=({})", quote_all(choices_of(option), sh_quote));
    case Offer::Folders: return "compopt -o dirnames";
    case Offer::Files: return "compopt -o default";
    default: return ":";
  }
}

// The branches for one command, of a `case` on "COMMAND PREVIOUS WORD".
std::string bash_branches(const std::string& key, const CLI::App& command) {
  const auto branch = [](const std::string& pattern, const std::string& action) {
    return fmt::format("    {}) {} ;;\n", pattern, action);
  };
  std::string branches;
  std::string operand = ":";
  std::vector<std::string> spellings;
  for (const CLI::Option* each : command.get_options()) {
    const CLI::Option& option = *each;
    if (option.get_positional()) operand = bash_action(option);
    for (const std::string& spelling : spellings_of(option)) {
      spellings.push_back(spelling);
      if (is_flag(option)) continue;
      branches += branch(sh_quote(fmt::format("{} {} ", key, spelling)) + '*', bash_action(option));
    }
  }
  std::vector<std::string> names;
  for (const CLI::App* inner : commands_of(command)) names.push_back(inner->get_name());
  if (!names.empty()) operand = fmt::format("words=({})", quote_all(names, sh_quote));

  const std::string any = sh_quote(key + ' ') + '*';
  return branches +
         branch(any + "' -'*", fmt::format("words=({})", quote_all(spellings, sh_quote))) +
         branch(any, operand);
}

constexpr std::string_view kBashScript = R"(# Completion of {name} for bash.
_{name}() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command='' words=() candidate
  # bash splits --option=value into three words.
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $word != = ]] || word=''
{find_command}  case "$command ${{previous// /}} ${{word:0:1}}" in
{branches}  esac
  COMPREPLY=()
  for candidate in "${{words[@]}}"; do
    [[ $candidate != "$word"* ]] || COMPREPLY+=("$candidate")
  done
}}
complete -F _{name} {name}
)";

// zsh

std::string zsh_escape(std::string_view text) { return escape_each(text, "\\[]:", "\\"); }

// What follows an option in a specification for _arguments.
std::string zsh_value(const CLI::Option& option) {
  const std::string label = ':' + escape_each(placeholder_of(option), ":", "\\") + ':';
  switch (offer_for(option)) {
    case Offer::Choices:
      return fmt::format("{}({})", label, quote_all(choices_of(option), sh_quote));
    case Offer::Folders: return label + "_files -/";
    case Offer::Files: return label + "_files";
    default: return is_flag(option) ? "" : label + ' ';
  }
}

std::string zsh_arguments(const CLI::App& command, const std::string& indent) {
  std::vector<std::string> specifications;
  for (const CLI::Option* each : command.get_options()) {
    const CLI::Option& option = *each;
    if (option.get_positional()) {
      specifications.push_back((takes_many(option) ? "*" : "") + zsh_value(option));
    }
    for (const std::string& spelling : spellings_of(option)) {
      const char* joint = spelling.starts_with("--") ? "=" : "+";
      specifications.push_back(fmt::format("*{}{}[{}]{}", spelling, is_flag(option) ? "" : joint,
                                           zsh_escape(option.get_description()),
                                           zsh_value(option)));
    }
  }
  const std::string next_line = " \\\n  " + indent;
  return indent + "_arguments" + next_line + quote_all(specifications, sh_quote, next_line);
}

constexpr std::string_view kZshCommands = R"( \
  '1: :->command' '*:: :->arguments' && return

case $state in
  command)
    local -a summaries=(
      {summaries})
    _describe command summaries ;;
  arguments)
    case $words[1] in
{branches}    esac ;;
esac
)";

// fish

std::string fish_value(const CLI::Option& option) {
  switch (offer_for(option)) {
    case Offer::Choices: return " -f -a " + fish_quote(quote_all(choices_of(option), fish_quote));
    case Offer::Folders: return " -f -a '(__fish_complete_directories)'";
    case Offer::Files: return " -F";
    default: return " -f";
  }
}

// Each line begins with `start`.
std::string fish_rules(const std::string& start, const CLI::App& command) {
  std::string rules;
  for (const CLI::Option* each : command.get_options()) {
    const CLI::Option& option = *each;
    rules += start;
    for (const std::string& spelling : spellings_of(option)) {
      rules +=
          spelling.starts_with("--") ? " -l " + spelling.substr(2) : " -s " + spelling.substr(1);
    }
    if (!option.get_positional()) rules += " -d " + fish_quote(option.get_description());
    if (!option.get_positional() && !is_flag(option)) rules += " -r";
    rules += (is_flag(option) ? "" : fish_value(option)) + '\n';
  }
  return rules;
}

}  // namespace

std::string bash_completion(const CLI::App& program) {
  std::string branches = bash_branches("", program);
  for (const CLI::App* command : commands_of(program)) {
    branches += bash_branches(command->get_name(), *command);
  }
  const char* find_command =
      commands_of(program).empty() ? "" : "  ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}\n";
  return fmt::format(kBashScript, fmt::arg("name", program.get_name()),
                     fmt::arg("find_command", find_command), fmt::arg("branches", branches));
}

std::string zsh_completion(const CLI::App& program) {
  const std::string script =
      fmt::format("#compdef {}\nlocal context state state_descr line\nlocal -A opt_args\n\n{}",
                  program.get_name(), zsh_arguments(program, ""));
  if (commands_of(program).empty()) return script + '\n';

  std::vector<std::string> summaries;
  std::string branches;
  for (const CLI::App* command : commands_of(program)) {
    summaries.push_back(command->get_name() + ':' +
                        escape_each(command->get_description(), "\\", "\\"));
    branches += fmt::format("      {})\n{} ;;\n", sh_quote(command->get_name()),
                            zsh_arguments(*command, std::string(8, ' ')));
  }
  return script + fmt::format(kZshCommands,
                              fmt::arg("summaries", quote_all(summaries, sh_quote, "\n      ")),
                              fmt::arg("branches", branches));
}

std::string fish_completion(const CLI::App& program) {
  const std::string start = "complete -c " + program.get_name();
  const std::string first =
      commands_of(program).empty() ? start : start + " -n __fish_use_subcommand";
  std::string script = fmt::format("# Completion of {} for fish.\n{} -f\n{}", program.get_name(),
                                   start, fish_rules(first, program));
  for (const CLI::App* command : commands_of(program)) {
    script += fmt::format("\n{} -a {} -d {}\n", first, command->get_name(),
                          fish_quote(command->get_description()));
    script += fish_rules(
        fmt::format("{} -n '__fish_seen_subcommand_from {}'", start, command->get_name()),
        *command);
  }
  return script;
}

}  // namespace ccs::tools
