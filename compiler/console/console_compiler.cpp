// An input is checked as a script whose headers are the inputs before it. The difference is that
// their code and variables are in the engine already, so the emitter imports them.
#include "ccscript/console_compiler.h"

#include <utility>

#include "compiler/compiler_state.h"
#include "compiler/syntax/console_input.h"
#include "compiler/syntax/scanner.h"

namespace ccs {

using namespace compiler;

namespace {

// So that no later input has to search the earlier ones.
void note_definitions(Unit& input) {
  const auto note = [&](const Definer::Key& key, const Type* type = nullptr) {
    input.definers.edit(key, [&] { return Definer{key}; }) = {key, &input, type};
  };
  const auto note_symbol = [&](const auto& symbol) {
    note(Definer::Key::of(symbol.id));
    if (symbol.owner == nullptr) note(Definer::Key::of_name(symbol));
  };
  for (const Type* type : input.types) note(Definer::Key::of(type->id), type);
  for (const Global* variable : input.globals) note_symbol(*variable);
  for (const checked::FunctionBody& body : input.functions) note_symbol(*body.function);
}

}  // namespace

ConsoleCompiler::ConsoleCompiler(Compiler compiler) : kept_(std::move(compiler)), latest_(kept_) {}

ConsoleCompiler::Completeness ConsoleCompiler::judge(std::string_view text) const {
  const Compiler::State& state = *kept_.state_;
  Unit unit({.path = {}, .text = std::string(text)}, state.units.back().get());
  Reporter ignored(state.options, unit.source);
  const Preprocessed preprocessed = state.preprocess(unit, ignored);
  if (preprocessed.ends_open) return Completeness::Incomplete;
  return judge_input(scan(preprocessed, unit.names, unit.arena, ignored));
}

Result<ConsoleCompiler::Input> ConsoleCompiler::compile(SourceFile input) {
  const Compiler::State& state = *kept_.state_;
  if (!state.option_errors.empty()) return state.option_errors;

  // Structs are joined by the name of their file, and one that is declared again is a new type.
  ++serial_;
  input.name = fmt::format("input {}", serial_);
  if (input.origins.empty()) input.origins.push_back({.path = input.path});
  const Unit* const previous = state.units.back().get();
  const auto unit = std::make_shared<Unit>(std::move(input), previous);
  unit->console =
      ConsoleInput{serial_, previous->console ? previous->console->last_header : previous};
  const std::uint32_t globals_of_headers = unit->totals.globals_size;

  Reporter reporter(state.options, unit->source);
  state.analyse(*unit, reporter);
  note_definitions(*unit);
  Result<Script> script = state.emit(*unit, reporter);
  if (!script) return script.diagnostics();

  latest_ = kept_;
  const bool declares = unit->console->declares || unit->changes_macros;
  if (declares) {
    unit->totals.globals_size = globals_of_headers;
    unit->source.allow_replacing();
    const auto next = std::make_shared<Compiler::State>(state);
    if (previous->console) next->units.pop_back();
    next->units.push_back(unit);
    latest_.state_ = next;
  }
  Diagnostics warnings = script.diagnostics();
  return {Input{*std::move(script), declares, unit->console->replaces}, std::move(warnings)};
}

void ConsoleCompiler::keep() {
  if (kept_.state_ != latest_.state_) inputs_.push_back(latest_.state_->units.back());
  kept_ = latest_;
}

}  // namespace ccs
