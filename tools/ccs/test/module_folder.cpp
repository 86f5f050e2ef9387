#include "tools/ccs/test/module_folder.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "ccscript/source_text.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/symbol_name.h"
#include "tools/ccs/test/assertions.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

constexpr std::string_view kGlobalScript = "globalscript";

// `stem` is in lower case.
bool is_module_name(std::string_view stem) {
  constexpr std::string_view kRoom = "room";
  const bool is_room = stem.starts_with(kRoom) && ascii::parse_number(stem.substr(kRoom.size()));
  return !is_room && !stem.starts_with('.') && !stem.ends_with("_test");
}

bool is_program(const Script& script) {
  return std::ranges::any_of(
      script.exports, [](const std::string& name) { return SymbolName(name).bare == "main"; });
}

// Those that a test runs in every module.
bool is_entry_point(std::string_view function) {
  return function == "game_start" || function.ends_with("repeatedly_execute_always");
}

// Outside the comments that end with their line, where headers explain themselves.
std::set<std::string_view> words_of(std::string_view text) {
  std::set<std::string_view> words;
  while (!text.empty()) {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(text, ascii::is_word) - text.begin());
    if (length != 0) words.insert(text.substr(0, length));
    const std::size_t skipped =
        text.starts_with("//") ? text.find_first_of("\r\n") : std::max<std::size_t>(length, 1);
    text.remove_prefix(std::min(skipped, text.size()));
  }
  return words;
}

}  // namespace

ModuleFolder::ModuleFolder(const std::string& folder, const Setting& setting)
    : setting_(setting), compiler_(setting.compiler) {
  std::vector<Module> waiting = add_headers(read_modules(folder));
  add_assertions(compiler_, setting.game != nullptr);
  if (setting.game != nullptr) {
    with_fewer_names_ = compiler_;
    add_names_for_playing(compiler_, *setting.game);
  }
  for (Module& module : modules_) compile(module);
  hide_private_namesakes();
  for (Module& module : waiting) {
    module.is_broken = true;
    modules_.push_back(std::move(module));
  }
  for (Module& module : modules_) {
    if (const Diagnostic* error = find_error(module.diagnostics)) module.first_error = *error;
  }
}

Result<SourceFile> ModuleFolder::read(const std::string& path) {
  files_read_.push_back(path);
  const Result<std::string> bytes = read_file(path);
  if (!bytes) return bytes.diagnostics();
  return decode_source(path, *bytes, setting_.encoding);
}

// In the order of their names, but the global script last, as in a game.
std::vector<ModuleFolder::Module> ModuleFolder::read_modules(const std::string& folder) {
  std::vector<std::string> names = list_folder(folder.empty() ? "." : folder);
  std::ranges::sort(names);
  std::map<std::pair<bool, std::string>, Module> by_stem;
  for (const std::string& name : names) {
    const std::string extension = extension_of(name);
    const std::string stem = ascii::lower(with_extension(name, ""));
    const std::string path = folder + name;
    if ((extension != ".asc" && extension != ".ash" && extension != ".scm") ||
        !is_module_name(stem) || !is_regular_file(path) ||
        setting_.named_files.contains(canonical_path(path))) {
      continue;
    }
    Module& module = by_stem[{stem == kGlobalScript, stem}];
    read_part(path, module);
  }
  std::vector<Module> modules;
  modules.reserve(by_stem.size());
  for (auto& [stem, module] : by_stem) modules.push_back(std::move(module));
  return modules;
}

void ModuleFolder::read_part(const std::string& path, Module& module) {
  const auto succeeds = [&](const auto& result) {
    if (!result) append(module.diagnostics, result.diagnostics());
    module.is_broken |= !result;
    return static_cast<bool>(result);
  };
  if (extension_of(path) != ".scm") {
    Result<SourceFile> part = read(path);
    if (!succeeds(part)) return;
    (extension_of(path) == ".ash" ? module.header : module.source) = *std::move(part);
  } else if (!module.header && !module.source) {  // Else it was only exported from those.
    files_read_.push_back(path);
    const Result<std::string> bytes = read_file(path);
    if (!succeeds(bytes)) return;
    Result<ScriptModule> both = read_script_module(path, *bytes, setting_.encoding);
    if (!succeeds(both)) return;
    module.header = std::move(both->header);
    module.source = std::move(both->script);
  }
}

// A header that has failed is tried again once another brings a word that it has and that is new,
// and at the latest when nothing else is left.
std::vector<ModuleFolder::Module> ModuleFolder::add_headers(std::vector<Module> modules) {
  std::set<std::size_t> left;
  std::vector<std::vector<std::string>> words(modules.size());
  std::unordered_map<std::string_view, std::vector<std::size_t>> with_new_word;
  for (std::size_t i = 0; i < modules.size(); ++i) {
    left.insert(i);
    if (!modules[i].header) continue;
    const std::set<std::string_view> own = words_of(modules[i].header->text);
    words[i].assign(own.begin(), own.end());
    for (const std::string& word : words[i]) with_new_word[word].push_back(i);
  }
  for (std::size_t before = 0; std::exchange(before, left.size()) != left.size();) {
    for (std::set<std::size_t> to_try = left; !to_try.empty();) {
      const std::size_t i = to_try.extract(to_try.begin()).value();
      if (!left.contains(i) || !add_header(modules[i])) continue;
      left.erase(i);
      modules_.push_back(std::move(modules[i]));
      for (const std::string& word : words[i]) {
        const std::vector<std::size_t> others = std::exchange(with_new_word[word], {});
        to_try.insert(others.begin(), others.end());
      }
    }
  }
  std::vector<Module> failed;
  failed.reserve(left.size());
  for (const std::size_t i : left) failed.push_back(std::move(modules[i]));
  return failed;
}

bool ModuleFolder::add_header(Module& module) {
  if (module.is_broken) return false;
  Compiler extended = compiler_;
  if (module.header) module.diagnostics = extended.add_header(*module.header);
  if (has_errors(module.diagnostics)) return false;
  module.up_to_own_header = compiler_ = std::move(extended);
  return true;
}

// A later header may take a name that the script uses for something else.
void ModuleFolder::compile(Module& module) const {
  if (!module.source || !module.up_to_own_header) return;
  Result<Script> script = compiler_.compile(*module.source);
  if (!script) {
    if (Result<Script> retried = module.up_to_own_header->compile(*module.source)) {
      script = std::move(retried);
    }
  }
  append(module.diagnostics, script.diagnostics());
  module.is_broken = !script;
  if (script) module.script = *std::move(script);
}

// A script exports all its functions. One that its header declares must not lose to a helper of the
// same name in a module that happens to come first.
void ModuleFolder::hide_private_namesakes() {
  std::unordered_map<std::string, const Module*> owners;
  for (const Module& module : modules_) {
    if (!module.script || !module.header) continue;
    const std::set<std::string_view> words = words_of(module.header->text);
    for (const std::string& name : module.script->exports) {
      const std::string_view bare = SymbolName(name).bare;
      const std::string_view last_part = bare.substr(bare.find_last_of(':') + 1);
      if (words.contains(last_part) && !is_entry_point(bare)) owners.emplace(bare, &module);
    }
  }
  for (Module& module : modules_) {
    if (!module.script) continue;
    Script& script = *module.script;
    for (std::size_t i = script.exports.size(); i-- > 0;) {
      const auto owner = owners.find(std::string(SymbolName(script.exports[i]).bare));
      if (owner == owners.end() || owner->second == &module) continue;
      script.exports.erase(script.exports.begin() + static_cast<std::ptrdiff_t>(i));
      script.export_addr.erase(script.export_addr.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

std::vector<bool> ModuleFolder::find_needed(const Script& test) const {
  constexpr std::size_t kLinkedAnyway = SIZE_MAX;
  std::unordered_map<std::string_view, std::size_t> suppliers;
  const auto offer = [&](const Script& script, std::size_t index) {
    for (const std::string& name : script.exports) suppliers.emplace(SymbolName(name).bare, index);
  };
  std::vector<const Script*> unsearched = {&test};
  for (const Script& script : setting_.named_modules) unsearched.push_back(&script);
  for (const Script* script : unsearched) offer(*script, kLinkedAnyway);
  std::vector<bool> is_needed(modules_.size());
  for (std::size_t i = 0; i < modules_.size(); ++i) {
    const std::optional<Script>& script = modules_[i].script;
    if (!script) continue;
    offer(*script, i);
    is_needed[i] = !modules_[i].header && !is_program(*script);
    if (is_needed[i]) unsearched.push_back(&*script);
  }

  while (!unsearched.empty()) {
    const Script& importer = *unsearched.back();
    unsearched.pop_back();
    for (const std::string& name : importer.imports) {
      const auto supplier = suppliers.find(SymbolName(name).bare);
      if (supplier == suppliers.end() || supplier->second == kLinkedAnyway) continue;
      if (is_needed[supplier->second]) continue;
      is_needed[supplier->second] = true;
      unsearched.push_back(&modules_[supplier->second].script.value());
    }
  }
  return is_needed;
}

Result<Script> ModuleFolder::compile_test(Compiler compiler, const std::string& test_path) {
  Diagnostics diagnostics;
  if (const std::string path = with_extension(test_path, ".ash"); is_regular_file(path)) {
    Result<SourceFile> header = read(path);
    if (!header) return header.diagnostics();
    diagnostics = compiler.add_header(*std::move(header));
  }
  Result<SourceFile> source = read(test_path);
  if (!source) return source.diagnostics();
  Result<Script> test = compiler.compile(*std::move(source));
  append(diagnostics, test.diagnostics());
  if (!test) return diagnostics;
  return {*std::move(test), std::move(diagnostics)};
}

Result<std::vector<Script>> ModuleFolder::program_for(const std::string& test_path) {
  Result<Script> test = compile_test(compiler_, test_path);
  if (with_fewer_names_ && has(test.diagnostics(), Problem::Redefinition)) {
    if (Result<Script> retried = compile_test(*with_fewer_names_, test_path)) test = retried;
  }
  Diagnostics diagnostics = test.diagnostics();
  if (!test) return diagnostics;

  std::vector<Script> program = setting_.named_modules;
  const std::vector<bool> is_needed = find_needed(*test);
  for (std::size_t i = 0; i < modules_.size(); ++i) {
    if (!is_needed[i]) continue;
    program.push_back(modules_[i].script.value());
    append(diagnostics, std::exchange(modules_[i].diagnostics, {}));
  }
  program.push_back(*std::move(test));
  return {std::move(program), std::move(diagnostics)};
}

std::vector<const Script*> ModuleFolder::scripts() const {
  std::vector<const Script*> all;
  for (const Module& module : modules_)
    if (module.script) all.push_back(&*module.script);
  return all;
}

std::vector<std::string> ModuleFolder::broken_scripts() const {
  std::vector<std::string> paths;
  for (const Module& module : modules_) {
    if (module.is_broken && module.source) paths.push_back(module.source->path);
  }
  return paths;
}

std::vector<Diagnostics> ModuleFolder::take_syntax_errors() {
  std::vector<Diagnostics> errors;
  for (Module& module : modules_) {
    const Diagnostic* first = find_error(module.diagnostics);
    if (first != nullptr &&
        (is(*first, Problem::SyntaxError) || is(*first, Problem::WrongEncoding))) {
      errors.push_back(std::exchange(module.diagnostics, {}));
    }
  }
  return errors;
}

Diagnostics ModuleFolder::take_errors() {
  Diagnostics errors;
  for (Module& module : modules_) {
    if (module.is_broken) append(errors, std::exchange(module.diagnostics, {}));
  }
  return errors;
}

std::optional<Diagnostic> ModuleFolder::cause_of(const Diagnostic& error) const {
  // The import's name is the last that the message quotes.
  const std::string_view message = error.message;
  const std::string_view before = message.substr(0, message.rfind('\''));
  const std::string_view name = before.substr(before.find_last_of("':") + 1);
  for (const Module& module : modules_) {
    const std::optional<SourceFile>& text = module.header ? module.header : module.source;
    if (module.first_error && text && words_of(text->text).contains(name))
      return module.first_error;
  }
  return std::nullopt;
}

std::optional<Diagnostic> ModuleFolder::take_warning() {
  Diagnostic warning =
      diagnose(Problem::ModuleSkipped, "the tests run without these modules, which do not compile");
  for (Module& module : modules_) {
    const Diagnostic* first = find_error(module.diagnostics);
    if (first == nullptr) continue;
    warning.notes.push_back(
        {first->message, {first->place.file, first->place.line, first->place.column}});
    module.diagnostics.clear();
  }
  if (warning.notes.empty()) return std::nullopt;
  return warning;
}

}  // namespace ccs::tools
