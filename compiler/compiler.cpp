// Runs the passes: preprocess, scan and parse, check, emit. A header stops after checking, and its
// Unit is kept for the files that follow.
#include "ccscript/compiler.h"

#include <algorithm>
#include <utility>

#include "compiler/base/portability.h"
#include "compiler/check/checker.h"
#include "compiler/compiler_state.h"
#include "compiler/emit/object.h"
#include "compiler/preprocess/predefined.h"
#include "compiler/standard_headers.h"
#include "compiler/syntax/console_input.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/scanner.h"
#include "support/nearest_name.h"
#include "support/wording.h"

namespace ccs {
namespace {

using namespace compiler;

// What AGS calls its API header, and the module that its types are in.
constexpr std::string_view kApiHeaderName = "_BuiltInScriptHeader";
constexpr std::string_view kApiModule = "ags";

void check_warning_ids(const std::vector<std::string>& ids, Reporter& reporter) {
  for (const std::string& id : ids) {
    if (std::ranges::count(warning_ids(), id) > 0) continue;
    NearestName nearest(id);
    for (const std::string_view known : warning_ids()) nearest.consider(known);
    const Report report =
        reporter.report(Problem::InvalidOption, Location{}, "there is no warning '{}'", id);
    if (!nearest.best().empty()) report.hint("did you mean '{}'?", nearest.best());
  }
}

// An API header has no mistakes of the user's, so one error says all there is to say.
void blame_choice_of_file(Diagnostics& errors, std::size_t count) {
  errors.resize(1);
  errors.front().notes.push_back(
      {fmt::format("this file was given as the API header, and has {}; is it the right file, and "
                   "for this version of AGS?",
                   count_of(count, "error"))});
}

// Whether `test` holds for the source of the unit, or of one before it.
template <typename Test>
bool any_source(const Unit& last, Test test) {
  for (const Unit* unit = &last; unit != nullptr; unit = unit->previous) {
    if (test(unit->source)) return true;
  }
  return false;
}

}  // namespace

Compiler::State::State(CompileOptions wanted) : options(std::move(wanted)) {
  const auto first = std::make_shared<Unit>(SourceFile{}, nullptr);
  Reporter reporter(options, first->source);
  define_keywords(first->names, options.dialect);
  declare_builtins(*first);
  predefine_macros(first->names, first->arena, reporter);
  version = tool_version(reporter);
  check_warning_ids(options.disabled_warnings, reporter);
  check_warning_ids(options.enabled_warnings, reporter);
  option_errors = reporter.take();
  units.push_back(first);
}

Diagnostics Compiler::State::add_header(SourceFile file, HeaderKind kind, NameIndex* index) {
  const bool is_api = kind != HeaderKind::Plain;
  if (is_api && file.name.empty()) file.name = kApiHeaderName;
  const auto unit = std::make_shared<Unit>(std::move(file), units.back().get());
  Reporter reporter(options, unit->source, index);
  if (is_api) {
    unit->source.mark_as_api();
    reporter.silence_warnings();
  }
  analyse(*unit, reporter);
  check_end_of_header(*unit, reporter);
  if (is_api && unit->module.empty()) unit->module = kApiModule;
  if (reporter.error_count() > 0 && failed_header == nullptr) failed_header = unit.get();
  units.push_back(unit);
  Diagnostics diagnostics = reporter.take();
  if (kind == HeaderKind::Api && reporter.error_count() > 0) {
    lacks_api = true;
    blame_choice_of_file(diagnostics, reporter.error_count());
  }
  return diagnostics;
}

Preprocessed Compiler::State::preprocess(Unit& unit, Reporter& reporter) const {
  // A header may have included this very file.
  if (options.resolve_include &&
      any_source(unit, [&](const Source& source) { return source.includes(unit.source.path()); })) {
    return {};
  }
  const auto has_read = [&](const std::string& path) {
    return any_source(
        unit, [&](const Source& source) { return source.path() == path || source.includes(path); });
  };
  return compiler::preprocess(unit.source, version, unit.names, unit.arena, has_read, reporter);
}

void Compiler::State::analyse(Unit& unit, Reporter& reporter) const {
  if (lacks_api) return;
  Preprocessed text = preprocess(unit, reporter);
  unit.module = std::move(text.module);
  unit.skipped = std::move(text.skipped);
  unit.totals.has_text_for_ags |=
      std::ranges::count(unit.skipped, kOwnMacro, &SkippedText::macro) > 0;
  unit.changes_macros = text.changes_macros;
  if (!text.complete) return;
  Arena tree;
  std::vector<Token> tokens = scan(text, unit.names, tree, reporter);
  if (unit.console) tokens = mark_statements(tokens);
  check_file(unit, parse(std::move(tokens), unit.source, unit.names, tree, reporter), reporter);
}

Result<Script> Compiler::State::emit(const Unit& unit, Reporter& reporter) const {
  if (reporter.error_count() > 0) return reporter.take();
  if (failed_header != nullptr) {
    reporter.report(Problem::HeaderFailed, Location{},
                    "'{}' is not compiled, as the header '{}' has errors", unit.source.path(),
                    failed_header->source.path());
    return reporter.take();
  }
  Script object = emit_script(unit, reporter);
  if (reporter.error_count() > 0) return reporter.take();
  return {std::move(object), reporter.take()};
}

Compiler::Compiler(CompileOptions options) {
  auto state = std::make_shared<State>(std::move(options));
  if (state->options.standard_headers) {
    for (const auto& [file_name, text] : standard_headers()) {
      // Only a macro among the options can make one of these fail.
      const Diagnostics errors = state->add_header({std::string(file_name), std::string(text)},
                                                   State::HeaderKind::Standard);
      append(state->option_errors, errors);
    }
  }
  state_ = std::move(state);
}

Diagnostics Compiler::add_header(SourceFile header) {
  const auto next = std::make_shared<State>(*state_);
  Diagnostics diagnostics = next->add_header(std::move(header), State::HeaderKind::Plain);
  state_ = next;
  return diagnostics;
}

Diagnostics Compiler::add_api_header(SourceFile header) {
  const auto next = std::make_shared<State>(*state_);
  Diagnostics diagnostics = next->add_header(std::move(header), State::HeaderKind::Api);
  state_ = next;
  return diagnostics;
}

Result<Script> Compiler::compile(SourceFile script) const {
  if (!state_->option_errors.empty()) return state_->option_errors;
  Unit unit(std::move(script), state_->units.back().get());
  Reporter reporter(state_->options, unit.source);
  state_->analyse(unit, reporter);
  check_end_of_script(unit, reporter);
  return state_->emit(unit, reporter);
}

Result<std::string> Compiler::preprocess(SourceFile script) const {
  if (!state_->option_errors.empty()) return state_->option_errors;
  Unit unit(std::move(script), state_->units.back().get());
  Reporter reporter(state_->options, unit.source);
  Preprocessed result = state_->preprocess(unit, reporter);
  if (reporter.error_count() > 0) return reporter.take();
  return {std::move(result.text), reporter.take()};
}

}  // namespace ccs
