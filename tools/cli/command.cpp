#include "tools/cli/command.h"

#include <fmt/core.h>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>

#include "support/ascii.h"

namespace ccs::tools {
namespace {

// Shows an option as "-o,--output FILE", without CLI11's notes on types and counts.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() {
    column_width(28);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional() || option->get_type_name().empty()) return {};
    return ' ' + option->get_type_name();
  }
};

// Each value is checked as it is met, and the last one given wins.
CLI::Option* add_parsed(CLI::App& app, const char* names,
                        const std::function<void(const std::string&)>& store, const char* help) {
  return app.add_option_function<std::string>(names, store, help)->trigger_on_parse();
}

}  // namespace

CLI::Option* add_number(CLI::App& app, const char* names, std::optional<std::uint32_t>& value,
                        const char* help, std::uint32_t least, std::uint32_t greatest) {
  const auto store = [=, &value](const std::string& given) {
    value = ascii::parse_number<std::uint32_t>(given);
    if (value && *value >= least && *value <= greatest) return;
    throw bad_call(fmt::format("{} takes a whole number from {} to {}, not '{}'", names, least,
                               greatest, given));
  };
  return add_parsed(app, names, store, help)->type_name("N");
}

CLI::Option* add_seconds(CLI::App& app, const char* names, std::chrono::nanoseconds& value,
                         const char* help) {
  const auto store = [=, &value](const std::string& given) {
    constexpr double kMost = 1e9;
    double number = -1;
    const char* const end = given.data() + given.size();
    const bool is_number = std::from_chars(given.data(), end, number).ptr == end;
    if (!is_number || !(number >= 0 && number <= kMost)) {
      throw bad_call(fmt::format("{} takes seconds from 0 to {:.0f}, such as 5 or 0.25, not '{}'",
                                 names, kMost, given));
    }
    value = std::chrono::ceil<std::chrono::nanoseconds>(std::chrono::duration<double>(number));
  };
  return add_parsed(app, names, store, help)->type_name("SECONDS");
}

CLI::Option* add_choice(CLI::App& app, const char* names, const std::vector<std::string>& choices,
                        std::string& value, const char* help) {
  const auto store = [&value, names, choices](const std::string& given) {
    if (std::ranges::find(choices, given) == choices.end()) {
      const std::vector others(choices.begin(), choices.end() - 1);
      throw bad_call(fmt::format("{} takes {} or {}, not '{}'", names,
                                 CLI::detail::join(others, ", "), choices.back(), given));
    }
    value = given;
  };
  return add_parsed(app, names, store, help)->type_name(CLI::detail::join(choices, "|"));
}

std::unique_ptr<CLI::App> make_app(const char* name, const char* summary,
                                   std::span<const CommandInfo> commands) {
  auto app = std::make_unique<CLI::App>(summary, name);
  app->formatter(std::make_shared<HelpFormatter>());
  app->set_help_flag("-h,--help", "Print this help");
  app->set_version_flag("--version", fmt::format("{} (ccscript) {}", name, CCS_VERSION),
                        "Print the version")
      ->trigger_on_parse();
  app->allow_extras();  // They get a better message than CLI11's.
  for (const CommandInfo& info : commands)
    app->add_subcommand(info.name, info.summary)->group("Commands");
  app->require_subcommand(0, 1);
  return app;
}

std::unique_ptr<Command> declare_command(const CommandInfo& info, CLI::App& app,
                                         std::string& format) {
  std::unique_ptr<Command> command = info.make();
  app.footer(info.details);
  add_choice(app, "--diagnostics", {"text", "json"}, format, "How errors and warnings are printed");
  command->declare(app);
  return command;
}

std::vector<std::string> spellings_of(const CLI::Option& option) {
  std::vector<std::string> spellings;
  for (const std::string& name : option.get_snames()) spellings.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) spellings.push_back("--" + name);
  return spellings;
}

}  // namespace ccs::tools
