// Reads a command line and runs the command. Only this file includes CLI11, which is slow to
// compile, and it declares the options of only the command that was asked for.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "support/nearest_name.h"
#include "support/os/process.h"
#include "tools/cli/command.h"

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

// CLI11 gives meanings of its own to values such as "[a,b]", "++" and "%%". A value that starts
// with this mark, which no argument can hold, has none.
constexpr char kLiteralMark = '\0';

std::string without_mark(const std::string& value) {
  return value.substr(value.starts_with(kLiteralMark) ? 1 : 0);
}

bool takes_value(const std::vector<Option>& options, const std::string& name) {
  return std::ranges::any_of(options, [&](const Option& option) {
    return !option.is_operand() && option.kind != Option::Kind::Flag &&
           std::ranges::count(CLI::detail::split(option.names, ','), name) != 0;
  });
}

// Marks the operands and the options' values. The arguments are in CLI11's order, last first.
void mark_literals(std::vector<std::string>& arguments, const std::vector<Option>& options) {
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
      is_value = takes_value(options, argument);
      // CLI11 would take the next argument for the value of "--save=".
      const bool has_empty_value = argument.starts_with("--") && argument.ends_with('=') &&
                                   takes_value(options, argument.substr(0, argument.size() - 1));
      marked.push_back(has_empty_value ? argument + kLiteralMark : argument);
    }
  }
  arguments.assign(marked.rbegin(), marked.rend());
}

CLI::Option* add_option(CLI::App& app, const Option& option) {
  const auto store = [store = option.store](const std::string& value) {
    store(without_mark(value));
  };
  switch (option.kind) {
    case Option::Kind::Flag:
      return app.add_flag_callback(
          option.names, [store] { store({}); }, option.help);
    case Option::Kind::Operands:
      return app.add_option_function<std::vector<std::string>>(
          option.names, [store](const auto& values) { std::ranges::for_each(values, store); },
          option.help);
    default:
      return app.add_option_function<std::string>(option.names, store, option.help)
          ->type_name(option.placeholder);
  }
}

void add_options(CLI::App& app, const std::vector<Option>& options) {
  for (const Option& option : options) {
    CLI::Option* added = add_option(app, option);
    if (option.is_operand()) {
      added->required(option.is_required);
    } else {
      // Each value is stored as it is met, so that the last one given wins.
      added->trigger_on_parse()->group(option.heading);
    }
  }
}

class Program {
 public:
  Program(const char* name, const char* summary) : app_(summary, name) {
    app_.formatter(std::make_shared<HelpFormatter>());
    const Option help = help_option();
    app_.set_help_flag(help.names, help.help);
    app_.allow_extras();  // They get a better message than CLI11's.
    add_options(app_, {version_option(name)});
  }

  void set_command(const CommandInfo& info) {
    app_.preparse_callback([this, &info](std::size_t) { choose(info, app_); });
  }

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
      console_.report(diagnose(Problem::CommandFailed, no_memory ? "out of memory" : error.what()));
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
    const std::vector<Option> options = options_of(*command_, format_);
    add_options(app, options);
    mark_literals(arguments_, options);
  }

  void parse(int argc, const char* const* argv) {
    std::string error;
    try {
      arguments_ = program_arguments(argc, argv);
      std::ranges::reverse(arguments_);  // CLI11 takes them from the back.
      app_.parse(arguments_);
    } catch (const CLI::CallForHelp&) {
      throw Answer{app_.help()};
    } catch (const CLI::ParseError& parse_error) {
      error = parse_error.what();
    } catch (const Failure& bad_value) {
      error = bad_value.diagnostics.front().message;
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
  std::vector<std::string> arguments_;  // Those that CLI11 has yet to take.
};

}  // namespace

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
