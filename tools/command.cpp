#include "tools/command.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "support/ascii.h"
#include "support/nearest_name.h"

namespace ccs::tools {
namespace {

// Ends the program with a text on standard output, in place of running a command.
struct Answer {
  std::string text;
};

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

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string result;
  for (const std::string& word : words) {
    if (!result.empty()) result += separator;
    result += word;
  }
  return result;
}

class Program {
 public:
  Program(const char* name, const char* summary) : app_(summary, name) {
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.set_help_flag("-h,--help", "Print this help");
    app_.allow_extras();  // They get a better message than CLI11's.
    Options(app_, "Options")
        .answer("--version", fmt::format("{} (ccscript) {}\n", name, CCS_VERSION),
                "Print the version");
  }

  void set_command(const CommandInfo& info) { choose(info, app_); }

  void add_subcommand(const CommandInfo& info) {
    CLI::App* app = app_.add_subcommand(info.name, info.summary);
    app->group("Commands");
    app->preparse_callback([this, &info, app](std::size_t) { choose(info, *app); });
    app_.require_subcommand(0, 1);
    app_.footer(fmt::format("'{} COMMAND --help' lists a command's options.", app_.get_name()));
  }

  int run(int argc, const char* const* argv) {
    ExitStatus status = ExitStatus::Success;
    try {
      parse(argc, argv);
      status = command_->run(console_);
    } catch (const Answer& answer) {
      console_.print(answer.text);
    } catch (const Failure& failure) {
      console_.report(failure.diagnostics);
      status = failure.status;
    } catch (const std::exception& error) {
      const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      console_.report(
          Diagnostic{.id = kCommandFailed, .message = no_memory ? "out of memory" : error.what()});
      status = ExitStatus::BadInput;
    }
    console_.flush();
    return static_cast<int>(status);
  }

 private:
  void choose(const CommandInfo& info, CLI::App& app) {
    command_ = info.make();
    chosen_ = &app;
    app.footer(info.details);
    const Options options(app, "Options");
    options.choice("--diagnostics", {"text", "json"}, format_,
                   "How errors and warnings are printed");
    command_->declare(options);
  }

  void parse(int argc, const char* const* argv) {
    std::string error;
    try {
      app_.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
      throw Answer{app_.help()};
    } catch (const CLI::ParseError& parse_error) {
      error = parse_error.what();
    }
    if (format_ == "json") console_.set_format(Console::Format::Json);

    for (const std::string& extra : app_.remaining(true)) {
      if (extra != "--") throw with_hint(describe_extra(extra));
    }
    if (!error.empty()) throw with_hint(error);
    if (!command_) throw with_hint("no command was given");
  }

  std::string describe_extra(const std::string& argument) const {
    const bool is_option = argument.starts_with('-');
    if (!is_option && command_) return fmt::format("'{}' is one argument too many", argument);

    const std::string name = argument.substr(0, argument.find('='));
    if (is_option && chosen_->get_option_no_throw(name) != nullptr) {
      return fmt::format("'{}' must come after '{}'", name, chosen_->get_name());
    }
    NearestName nearest(name);
    for (const CLI::Option* option : chosen_->get_options()) nearest.consider(option->get_name());
    for (const CLI::App* app : chosen_->get_subcommands({})) nearest.consider(app->get_name());
    std::string message =
        fmt::format("there is no {} '{}'", is_option ? "option" : "command", name);
    if (!nearest.best().empty()) message += fmt::format("; did you mean '{}'?", nearest.best());
    if (!is_option && name.ends_with(".asc")) message += fmt::format("; try 'run {}'", name);
    return message;
  }

  Failure with_hint(std::string message) const {
    Failure failure = bad_call(std::move(message));
    const std::string subcommand = chosen_ == &app_ ? "" : ' ' + chosen_->get_name();
    failure.diagnostics.front().notes.push_back(
        {fmt::format("see '{}{} --help'", app_.get_name(), subcommand)});
    return failure;
  }

  Console console_;
  CLI::App app_;
  const CLI::App* chosen_ = &app_;
  std::unique_ptr<Command> command_;
  std::string format_;
};

// Calls `store` with each value as it is met, so that the last one given wins.
CLI::Option* add_option(CLI::App& app, const char* names, const std::string& placeholder,
                        const char* help, const std::function<void(const std::string&)>& store) {
  return app.add_option_function<std::string>(names, store, help)
      ->type_name(placeholder)
      ->trigger_on_parse();
}

}  // namespace

void Options::flag(const char* names, bool& value, const char* help) const {
  app_->add_flag_callback(
          names, [&value] { value = true; }, help)
      ->group(heading_);
}

void Options::text(const char* names, const char* placeholder, std::string& value,
                   const char* help) const {
  const auto store = [&value, names](const std::string& given) {
    // As from a shell variable that was never set. It would pass for no option at all.
    if (given.empty()) throw CLI::ValidationError(fmt::format("the value of {} is empty", names));
    value = given;
  };
  add_option(*app_, names, placeholder, help, store)->group(heading_);
}

void Options::number(const char* names, std::optional<std::uint32_t>& value, const char* help,
                     std::uint32_t least, std::uint32_t greatest) const {
  const auto store = [=, &value](const std::string& given) {
    value = ascii::parse_number<std::uint32_t>(given);
    if (value && *value >= least && *value <= greatest) return;
    throw CLI::ValidationError(fmt::format("{} takes a whole number from {} to {}, not '{}'", names,
                                           least, greatest, given));
  };
  add_option(*app_, names, "N", help, store)->group(heading_);
}

void Options::seconds(const char* names, std::chrono::nanoseconds& value, const char* help) const {
  const auto store = [=, &value](const std::string& given) {
    constexpr double kMost = 1e9;
    double number = -1;
    const char* const end = given.data() + given.size();
    const bool is_number = std::from_chars(given.data(), end, number).ptr == end;
    if (!is_number || !(number >= 0 && number <= kMost)) {
      throw CLI::ValidationError(fmt::format(
          "{} takes seconds from 0 to {:.0f}, such as 5 or 0.25, not '{}'", names, kMost, given));
    }
    value = std::chrono::ceil<std::chrono::nanoseconds>(std::chrono::duration<double>(number));
  };
  add_option(*app_, names, "SECONDS", help, store)->group(heading_);
}

void Options::choice(const char* names, const std::vector<std::string>& choices, std::string& value,
                     const char* help) const {
  const auto store = [&value, names, choices](const std::string& given) {
    if (std::ranges::find(choices, given) == choices.end()) {
      const std::vector<std::string> others(choices.begin(), choices.end() - 1);
      throw CLI::ValidationError(fmt::format("{} takes {} or {}, not '{}'", names,
                                             join(others, ", "), choices.back(), given));
    }
    value = given;
  };
  add_option(*app_, names, join(choices, "|"), help, store)->group(heading_);
}

void Options::list(const char* names, const char* placeholder, std::vector<std::string>& values,
                   const char* help) const {
  const auto store = [&values](const std::string& given) { values.push_back(given); };
  add_option(*app_, names, placeholder, help, store)->group(heading_);
}

void Options::operand(const char* placeholder, std::string& value, const char* help) const {
  app_->add_option(placeholder, value, help)->required();
}

void Options::operands(const char* placeholder, std::vector<std::string>& values,
                       const char* help) const {
  app_->add_option(placeholder, values, help)->required();
}

void Options::optional_operands(const char* placeholder, std::vector<std::string>& values,
                                const char* help) const {
  app_->add_option(placeholder, values, help);
}

void Options::answer(const char* names, const std::string& text, const char* help) const {
  app_->add_flag_callback(
          names, [text] { throw Answer{text}; }, help)
      ->trigger_on_parse()
      ->group(heading_);
}

int run_program(const CommandInfo& program, int argc, const char* const* argv) {
  Program instance(program.name, program.summary);
  instance.set_command(program);
  return instance.run(argc, argv);
}

int run_program(const char* name, const char* summary, std::span<const CommandInfo> commands,
                int argc, const char* const* argv) {
  Program instance(name, summary);
  for (const CommandInfo& command : commands) instance.add_subcommand(command);
  return instance.run(argc, argv);
}

}  // namespace ccs::tools
