#include "tools/ccs/repl/repl.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ccscript/source_text.h"
#include "support/ascii.h"
#include "support/nearest_name.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/repl/value_text.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

using Completeness = ConsoleCompiler::Completeness;

constexpr const char* kInputPath = "<console>";
constexpr std::array<std::string_view, 4> kCommands = {":fire", ":help", ":load", ":quit"};
constexpr std::string_view kHelp =
    "Type declarations, statements and expressions. A name can be declared again.\n"
    "  :load FILE                    Reads a script or a header, and calls its game_start\n"
    "  :fire EVENT [FIELD=]VALUE...  Fires an event and delivers it; alone, lists the events\n"
    "  :help                         Shows this\n"
    "  :quit                         Ends the console, as Ctrl-D does\n"
    "Ctrl-C stops what is running, or drops what is being typed.\n";

// With its first character, whatever that is.
std::string_view first_word(std::string_view line) {
  std::size_t length = 1;
  while (length < line.size() && ascii::is_word(line[length])) ++length;
  return line.substr(0, length);
}

Diagnostic bad_command(std::string message) {
  return diagnose(Problem::BadCommand, std::move(message));
}

}  // namespace

Repl::Repl(Engine& engine, ScriptHost* host, const Compiler& compiler, ReplOptions options)
    : engine_(engine),
      host_(host),
      options_(std::move(options)),
      compiler_(compiler),
      scheduler_(engine) {
  if (!options_.is_interactive && !options_.encoding.empty()) {
    const Result<TextEncoder> encoder = text_encoder(options_.encoding);
    has_code_page_ = succeeded(encoder) && *encoder != nullptr;
  }
  bind_show_functions();
  const ModuleId module = engine.link({compiler_.compile({kInputPath, ""})->script})->front();
  idle_ = *engine.find_function<void()>(module, ConsoleCompiler::kEntry);
}

void Repl::bind_show_functions() {
  engine_.bind(ConsoleCompiler::kShowText, [this](std::string_view text) {
    shown_ += text;
    if (text == "\n") options_.print(std::exchange(shown_, {}));
  });
  engine_.bind(ConsoleCompiler::kShowInt, [this](int value) { shown_ += value_text(value); });
  engine_.bind(ConsoleCompiler::kShowFloat, [this](float value) { shown_ += value_text(value); });
  engine_.bind(ConsoleCompiler::kShowString,
               [this](std::string text) { shown_ += value_text(std::move(text)); });
  engine_.bind(ConsoleCompiler::kShowObject, [this](const Object& object) {
    const std::optional<std::string> text =
        options_.inspect && object ? options_.inspect(object) : std::nullopt;
    shown_ += text.value_or(fmt::format("<{}>", object ? object.type_name() : "destroyed"));
  });
}

std::string Repl::decode_line(std::string_view bytes) {
  if (line_count_ == 1 && bytes.starts_with("\xEF\xBB\xBF")) {
    has_code_page_ = false;
    bytes.remove_prefix(3);
  }
  if (!has_code_page_) return std::string(bytes);
  const Result<SourceFile> line = decode_source(kInputPath, bytes, options_.encoding);
  return succeeded(line) ? line->text : "";
}

void Repl::take_line(std::string_view bytes) {
  ++line_count_;
  const std::string line = decode_line(bytes);
  const std::string_view content = ascii::trim(line);
  const std::string_view word = first_word(content);
  // Within an expression, a line can start with the ':' of a conditional.
  const bool is_command = std::ranges::count(kCommands, word) > 0;
  const bool is_filler = !options_.is_interactive && (content.empty() || content.starts_with("//"));
  if (is_command || (awaits_only_else_ && word != "else" && !is_filler)) finish_input();
  if (pending_.empty()) {
    if (content.starts_with(':')) return obey(word, ascii::trim(content.substr(word.size())));
    if (content.empty()) return;
    pending_line_ = line_count_;
  }

  (pending_ += line) += '\n';
  const Completeness completeness = compiler_.judge(pending_);
  awaits_only_else_ = completeness == Completeness::MayGetElse;
  const bool is_typed_line = options_.is_interactive && pending_line_ == line_count_;
  if (completeness == Completeness::Complete || (awaits_only_else_ && is_typed_line))
    finish_input();
}

void Repl::finish_input() {
  if (pending_.empty()) return;
  evaluate({.path = kInputPath,
            .text = std::exchange(pending_, {}),
            .origins = {{.path = kInputPath, .line = pending_line_}}},
           false);
}

void Repl::obey(std::string_view command, std::string_view argument) {
  if (command == ":quit") {
    has_quit_ = true;
  } else if (command == ":help") {
    options_.print(kHelp);
  } else if (command == ":fire") {
    fire(argument);
  } else if (command != ":load") {
    NearestName nearest(command);
    for (const std::string_view known : kCommands) nearest.consider(known);
    options_.report(bad_command(fmt::format(
        "there is no command '{}'; {}", command,
        nearest.best().empty() ? "':help' lists them" : "did you mean '" + nearest.best() + "'?")));
  } else if (argument.empty()) {
    options_.report(bad_command("':load' needs the name of a file"));
  } else {
    const bool is_quoted = argument.size() > 2 && argument.front() == '"' && argument.back() == '"';
    load(std::string(is_quoted ? argument.substr(1, argument.size() - 2) : argument));
  }
}

void Repl::fire(std::string_view argument) {
  if (host_ == nullptr) return options_.report(bad_command("a game of AGS has no events to fire"));
  Bus& bus = host_->bus();
  if (argument.empty()) {
    for (const std::string& name : bus.event_names())
      options_.print(event_text(*bus.find_event(name)) + '\n');
    return;
  }
  Result<Event> event = parse_event(argument, bus);
  if (succeeded(event) && succeeded(bus.fire(*std::move(event)))) pass_frame();
}

void Repl::load(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".o" || extension == ".scm") {
    return options_.report(bad_command(fmt::format("'{}' is neither a script nor a header", path)));
  }
  const std::string header = with_extension(path, ".ash");
  const bool has_header = header != path && is_regular_file(path) && is_regular_file(header);
  if (!has_header || load_file(header)) load_file(path);
}

bool Repl::load_file(const std::string& path) {
  const Result<std::string> bytes = read_file(path);
  if (!succeeded(bytes)) return false;
  Result<SourceFile> source = decode_source(path, *bytes, options_.encoding);
  return succeeded(source) && evaluate(*std::move(source), true);
}

bool Repl::evaluate(SourceFile source, bool starts_game) {
  Result<ConsoleCompiler::Input> input = compiler_.compile(std::move(source));
  if (!succeeded(input)) return false;
  if (options_.prepare) options_.prepare(input->script);
  const Result<std::vector<ModuleId>> linked = engine_.link({std::move(input->script)});
  if (!succeeded(linked)) return false;

  const ModuleId module = linked->front();
  bool has_run = run(module, ConsoleCompiler::kEntry);
  // `int n = Fails();` must not cost the user an earlier n.
  if (has_run || !input->replaces) compiler_.keep();
  if (has_run && starts_game && engine_.has_function(module, "game_start"))
    has_run = run(module, "game_start");
  if (!input->declares && !options_.start) succeeded(engine_.unlink({module}));
  pass_frame();
  return has_run;
}

bool Repl::run(ModuleId module, std::string_view function) {
  shown_.clear();
  if (options_.start) return succeeded(options_.start(module, function));
  const auto found = engine_.find_function<void()>(module, function);
  if (!succeeded(found)) return false;
  const Result<Progress<void>> progress = found->start();
  if (!succeeded(progress)) return false;
  if (progress->is_finished()) return true;

  while (succeeded(idle_())) {
    if (const std::optional<bool> outcome = pass_frame(progress->task)) return *outcome;
  }
  static_cast<void>(engine_.cancel(progress->task));
  return false;
}

std::optional<bool> Repl::pass_frame(TaskId awaited) {
  std::optional<bool> outcome;
  scheduler_.advance([&](TaskId task, const Result<Progress<std::int32_t>>& progress) {
    const bool has_ended = !succeeded(progress) || progress->is_finished();
    if (has_ended && task == awaited) outcome = static_cast<bool>(progress);
  });
  if (host_ != nullptr) host_->frame();
  return outcome;
}

// It reports warnings too.
template <typename T>
bool Repl::succeeded(const Result<T>& result) const {
  for (const Diagnostic& diagnostic : result.diagnostics()) options_.report(diagnostic);
  return static_cast<bool>(result);
}

}  // namespace ccs::tools
