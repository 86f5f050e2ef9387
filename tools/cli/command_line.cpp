// Reads a command line and runs the command. Only the command that was asked for declares its
// options.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/nearest_name.h"
#include "tools/cli/command.h"

namespace ccs::tools {
namespace {

// CLI11 gives meanings of its own to values such as "[a,b]", "++" and "%%". A value that starts
// with this mark, which no argument can hold, has none.
constexpr char kLiteralMark = '\0';

std::string without_mark(const std::string& value) {
  return value.substr(value.starts_with(kLiteralMark) ? 1 : 0);
}

bool takes_value(const CLI::App& app, const std::string& name) {
  const CLI::Option* option = app.get_option_no_throw(name);
  return option != nullptr && !is_flag(*option);
}

// Marks the operands and the options' values. The arguments are in CLI11's order, last first.
void mark_literals(std::vector<std::string>& arguments, const CLI::App& app) {
  std::vector<std::string> marked;
  bool have_options_ended = false;
  bool is_value = false;
  for (; !arguments.empty(); arguments.pop_back()) {
    const std::string& argument = arguments.back();
    if (std::exchange(is_value, false) || have_options_ended || !argument.starts_with('-')) {
      marked.push_back(kLiteralMark + argument);
    } else if (argument == "--") {
      have_options_ended = true;
    } else {
      is_value = takes_value(app, argument);
      // CLI11 would take the next argument for the value of "--save=".
      const bool has_empty_value = argument.starts_with("--") && argument.ends_with('=') &&
                                   takes_value(app, argument.substr(0, argument.size() - 1));
      marked.push_back(has_empty_value ? argument + kLiteralMark : argument);
    }
  }
  arguments.assign(marked.rbegin(), marked.rend());
}

// A list takes one value each time that it is given. Of any other option, the last value wins.
void prepare_values(CLI::Option& option) {
  if (is_flag(option)) return;
  const bool is_text = option.nonpositional() && option.get_items_expected_max() == 1 &&
                       !option.get_trigger_on_parse();
  option.transform([is_text, &option](const std::string& given) {
    std::string value = without_mark(given);
    // As from a shell variable that was never set. It would pass for no option at all.
    if (is_text && value.empty()) {
      throw bad_call(fmt::format("the value of {} is empty", option.get_name(false, true)));
    }
    return value;
  });
  if (option.nonpositional()) option.allow_extra_args(false)->take_last();
}

class Program {
 public:
  Program(const CommandInfo& program, std::span<const CommandInfo> commands, Supervisor* supervisor)
      : console_(supervisor), app_(make_app(program.name, program.summary, commands)) {
    if (commands.empty()) choose_when_parsed(program, *app_);
    for (const CommandInfo& info : commands)
      choose_when_parsed(info, *app_->get_subcommand(info.name));
    app_->footer(fmt::format("'{} COMMAND --help' lists a command's options.", program.name));
  }

  int run(std::vector<std::string> arguments) {
    arguments_ = std::move(arguments);
    ExitStatus status = ExitStatus::Success;
    try {
      if (parse()) status = command_->run(console_);
    } catch (const Failure& failure) {
      console_.report(failure.diagnostics);
      status = failure.status;
    } catch (const std::exception& error) {
      const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      console_.report(diagnose(Problem::CommandFailed, no_memory ? "out of memory" : error.what()));
      status = ExitStatus::BadInput;
    }
    console_.flush();
    return static_cast<int>(status);
  }

 private:
  void choose_when_parsed(const CommandInfo& info, CLI::App& app) {
    app.preparse_callback([this, &info, &app](std::size_t) {
      command_ = declare_command(info, app, format_);
      chosen_ = &app;
      for (CLI::Option* option : app.get_options()) prepare_values(*option);
      mark_literals(arguments_, app);
    });
  }

  // False if an option such as --help has given the answer.
  bool parse() {
    std::string error;
    try {
      std::ranges::reverse(arguments_);  // CLI11 takes them from the back.
      app_->parse(arguments_);
    } catch (const CLI::CallForHelp&) {
      console_.print(app_->help());
      return false;
    } catch (const CLI::CallForVersion& answer) {
      console_.print(answer.what() + std::string("\n"));
      return false;
    } catch (const CLI::ParseError& parse_error) {
      error = parse_error.what();
    } catch (const Failure& bad_value) {
      error = bad_value.diagnostics.front().message;
    }
    if (format_ == "json") console_.set_format(Console::Format::Json);

    for (const std::string& extra : app_->remaining(true)) {
      if (extra != "--") throw with_hint(describe_extra(extra));
    }
    if (!error.empty()) throw with_hint(error);
    if (!command_) throw with_hint("no command was given");
    return true;
  }

  std::string describe_extra(const std::string& argument) const {
    const bool is_option = argument.starts_with('-');
    if (!is_option && command_) {
      return fmt::format("'{}' is one argument too many", without_mark(argument));
    }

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
    const std::string subcommand = chosen_ == app_.get() ? "" : ' ' + chosen_->get_name();
    failure.diagnostics.front().notes.push_back(
        {fmt::format("see '{}{} --help'", app_->get_name(), subcommand)});
    return failure;
  }

  Console console_;
  std::unique_ptr<CLI::App> app_;
  const CLI::App* chosen_ = app_.get();
  std::unique_ptr<Command> command_;
  std::string format_;
  std::vector<std::string> arguments_;  // Those that CLI11 has yet to take.
};

}  // namespace

int run_arguments(const CommandInfo& program, std::span<const CommandInfo> commands,
                  std::vector<std::string> arguments, Supervisor* supervisor) {
  return Program(program, commands, supervisor).run(std::move(arguments));
}

}  // namespace ccs::tools
