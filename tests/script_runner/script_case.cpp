#include "tests/script_runner/script_case.h"

#include "tests/harness/tiers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "ccscript/source_text.h"
#include "support/os/paths.h"
#include "tests/harness/files.h"
#include "tests/script_runner/directives.h"

namespace ccs::test {
namespace {

SourceFile read_source(const std::string& path) {
  Result<SourceFile> source = decode_source(path, read_text(path));
  if (!source) throw std::runtime_error(to_text(source.diagnostics().front()));
  return *std::move(source);
}

std::string as_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string difference(std::string_view what, std::string_view expected, std::string_view actual) {
  if (expected == actual) return {};
  return fmt::format("--- expected {0}:\n{1}--- actual {0}:\n{2}", what, expected, actual);
}

// An expected error without an id stands for the first error, whatever its id.
bool matches_first_error(const std::vector<std::string>& expected,
                         const std::vector<std::string>& actual) {
  return expected.size() == 1 && !actual.empty() &&
         actual.front().substr(0, actual.front().rfind(' ')) == expected.front();
}

bool can_hold_pointer(const Rtti& rtti, std::uint32_t type_id, std::uint32_t flags) {
  if ((flags & Rtti::Field::kPointer) != 0) return true;
  const auto type = std::ranges::find(rtti.types, type_id, &Rtti::Type::id);
  if (type_id == 0 || type == rtti.types.end()) return false;
  if ((type->flags & Rtti::Type::kManaged) != 0) return true;
  const auto fields = std::span(rtti.fields).subspan(type->first_field, type->field_count);
  return can_hold_pointer(rtti, type->parent_id, 0) ||
         std::ranges::any_of(fields, [&](const Rtti::Field& field) {
           return can_hold_pointer(rtti, field.type_id, field.flags);
         });
}

}  // namespace

bool has_global_pointers(const std::vector<Script>& scripts) {
  return std::ranges::any_of(scripts, [](const Script& script) {
    if (!script.rtti || !script.sctoc) return true;
    return std::ranges::any_of(script.sctoc->globals, [&](const ScriptToc::Variable& global) {
      return (global.flags & ScriptToc::Variable::kImported) == 0 &&
             can_hold_pointer(*script.rtti, global.type_id, global.field_flags);
    });
  });
}

ScriptCase::ScriptCase(std::string path) : path_(std::move(path)), text_(read_text(path_)) {}

std::vector<std::string> ScriptCase::words_of(std::string_view directive) const {
  std::vector<std::string> words;
  for (const std::string& value : read_directives(text_, directive)) {
    for (const std::string& word : split(value, ' ')) words.push_back(word);
  }
  return words;
}

std::vector<Dialect> ScriptCase::dialects() const {
  const std::vector<std::string> words = words_of("ags");
  if (words == std::vector<std::string>{"3"}) return {Dialect::Ags3};
  if (words == std::vector<std::string>{"4"}) return {Dialect::Ags4};
  if (words == std::vector<std::string>{"3", "4"}) return {Dialect::Ags3, Dialect::Ags4};
  throw std::runtime_error(path_ + " needs a line '// ags: 3', '// ags: 4' or '// ags: 3 4'");
}

std::vector<std::string> ScriptCase::files() const {
  std::vector<std::string> paths = words_of("with");
  for (std::string& path : paths) path.insert(0, folder_of(path_));
  paths.push_back(path_);
  return paths;
}

ScriptCase::Settings ScriptCase::settings() const {
  Settings settings;
  settings.engine.collects_at_every_allocation = std::getenv("CCS_STRESS_HEAP") != nullptr;
  for (const std::string& option : words_of("options")) {
    const std::vector<std::string> parts = split(option, '=');
    const std::string& name = parts.at(0);
    if (name == "right-to-left") {
      settings.compiler.left_to_right = false;
    } else if (name == "old-strings") {
      settings.compiler.old_strings = true;
    } else if (name == "strip") {
      settings.compiler.strip = true;
    } else if (name == "define") {
      settings.compiler.macros.push_back({parts.at(1), parts.size() > 2 ? parts[2] : "1"});
    } else if (name == "api-level") {
      settings.compiler.api_level = parts.at(1);
    } else if (name == "compat-level") {
      settings.compiler.compat_level = parts.at(1);
    } else if (name == "loop-limit") {
      settings.engine.loop_limit = static_cast<std::uint32_t>(std::stoul(parts.at(1)));
    } else if (name == "memory-limit") {
      settings.engine.memory_limit = std::stoul(parts.at(1)) << 20;
    } else if (name == "large-heap") {
      settings.engine.collects_at_every_allocation = false;
    } else if (name == "bytes") {
      settings.engine.text = TextMode::Bytes;
    } else if (name == "files") {
      settings.has_folder = true;
    } else {
      throw std::runtime_error(fmt::format("{}: there is no option '{}'", path_, name));
    }
  }
  return settings;
}

void ScriptCase::record(const Diagnostics& diagnostics, std::string_view stage,
                        Outcome& outcome) const {
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string file(file_name(diagnostic.place.file));
    const bool is_own = file == file_name(path_);
    const std::string place = fmt::format("{}{}", is_own ? "" : file + ':', diagnostic.place.line);
    if (diagnostic.severity == Severity::Warning) {
      outcome.warnings.push_back(fmt::format("{} {}", place, diagnostic.id));
    } else if (stage == "link") {
      outcome.errors.push_back(fmt::format("link {}", diagnostic.id));
    } else {
      outcome.errors.push_back(fmt::format("{} {} {}", stage, place, diagnostic.id));
    }
    outcome.messages += to_text(diagnostic);
  }
}

Compiled ScriptCase::compile(Dialect dialect) const {
  CompileOptions options = settings().compiler;
  options.dialect = dialect;
  Compiler compiler(options);
  Compiled compiled;
  for (const std::string& path : files()) {
    if (path.ends_with(".ash")) {
      record(compiler.add_header(read_source(path)), "compile", compiled.outcome);
      continue;
    }
    Result<Script> script = compiler.compile(read_source(path));
    record(script.diagnostics(), "compile", compiled.outcome);
    if (script) compiled.scripts.push_back(*std::move(script));
  }
  return compiled;
}

Outcome ScriptCase::run(Compiled compiled, EngineKind engine_kind) const {
  Outcome outcome = std::move(compiled.outcome);
  if (!outcome.errors.empty()) return outcome;

  EngineOptions options = on_tier(engine_kind, settings().engine);
  options.display = [&](std::string_view text) { outcome.output.append(text).push_back('\n'); };
  options.warn = [&](const Diagnostic& warning) { record({warning}, "runtime", outcome); };
  options.report_leaks = [&](const std::vector<HeapUsage>& leaks) {
    for (const HeapUsage& leak : leaks) {
      outcome.leaks.push_back(fmt::format("{} {}", leak.objects, leak.type));
    }
  };
  std::optional<TemporaryFolder> folder;
  if (settings().has_folder) {
    LibraryOptions& library = options.library;
    library.install_folder = folder.emplace().path();
    library.save_game_folder = library.app_data_folder = library.install_folder;
  }
  {
    Engine engine(options);
    run_on(engine, std::move(compiled.scripts), outcome);
  }
  return outcome;
}

void ScriptCase::run_on(Engine& engine, std::vector<Script> scripts, Outcome& outcome) const {
  const Result<std::vector<ModuleId>> modules = engine.link(std::move(scripts));
  record(modules.diagnostics(), "link", outcome);
  if (!modules) return;
  for (const ModuleId module : *modules) {
    if (!engine.has_function(module, "game_start")) continue;
    record(engine.call(module, "game_start").diagnostics(), "runtime", outcome);
    if (!outcome.errors.empty()) return;
  }
  outcome.live_objects = engine.count_live_objects();
}

std::string ScriptCase::output_path() const { return with_extension(path_, ".out"); }

std::string ScriptCase::expected_output() const {
  std::string lines = as_lines(read_directives(text_, "expect"));
  if (!exists(output_path())) return lines;
  if (!lines.empty()) throw std::runtime_error(path_ + " has both '// expect:' and a .out file");
  return read_text(output_path());
}

std::string ScriptCase::differences_in_running(const Outcome& actual) const {
  std::string report = difference("output", expected_output(), actual.output);
  const std::vector<std::string> errors = read_directives(text_, "error");
  if (!matches_first_error(errors, actual.errors)) {
    report += difference("errors", as_lines(errors), as_lines(actual.errors));
  }
  return report + difference("leaks", "", as_lines(actual.leaks));
}

std::string ScriptCase::differences(const Outcome& actual) const {
  std::string report = differences_in_running(actual);
  if (std::vector<std::string> warnings = read_directives(text_, "warning"); !warnings.empty()) {
    std::erase(warnings, "none");
    report += difference("warnings", as_lines(warnings), as_lines(actual.warnings));
  }
  if (const std::vector<std::string> live = read_directives(text_, "live"); !live.empty()) {
    const std::string count = actual.live_objects ? std::to_string(*actual.live_objects) : "?";
    report += difference("live objects", as_lines(live), count + '\n');
  }
  return report;
}

bool ScriptCase::refresh(const Outcome& actual) const {
  std::string text = replace_directives(text_, "error", actual.errors);
  if (!read_directives(text, "warning").empty()) {
    const std::vector<std::string> none = {"none"};
    text = replace_directives(text, "warning", actual.warnings.empty() ? none : actual.warnings);
  }
  if (!read_directives(text, "live").empty() && actual.live_objects) {
    text = replace_directives(text, "live", {std::to_string(*actual.live_objects)});
  }
  const bool output_changed = actual.output != expected_output();
  if (!exists(output_path())) {
    text = replace_directives(text, "expect", split(actual.output, '\n'));
  } else if (output_changed) {
    write_text(output_path(), actual.output);
  }
  if (text != text_) write_text(path_, text);
  return output_changed || text != text_;
}

}  // namespace ccs::test
