#include "ags/project/checks/game_code.h"

#include <algorithm>

#include "ags/project/source_tokens.h"
#include "ags/version.h"
#include "ccscript/opcodes.h"
#include "support/ascii.h"
#include "support/symbol_name.h"
#include "support/utf8.h"

namespace ccs::project {
namespace {

std::string file_key(std::string_view file) {
  if (is_global_script(file)) return {};
  std::string key = ascii::lower(file);
  std::ranges::replace(key, '/', '\\');
  return key;
}

void read_functions(Module& module) {
  const Script& script = *module.script;
  const auto size = static_cast<std::uint32_t>(script.code.size());
  for (std::size_t i = 0; i < script.exports.size(); ++i) {
    const std::uint32_t address = script.export_addr[i];
    if (export_kind(address) != ExportKind::Function || export_offset(address) >= size) continue;
    const SymbolName name(script.exports[i]);
    module.functions.push_back(
        {&module, name.bare, name.arity().value_or(Arity{}).parameters, export_offset(address)});
  }
  std::ranges::sort(module.functions, {}, &Function::begin);
  for (std::size_t i = 0; i < module.functions.size(); ++i) {
    Function& function = module.functions[i];
    function.end = i + 1 < module.functions.size() ? module.functions[i + 1].begin : size;
    if (function.begin + 1 < size && Opcode{script.code[function.begin]} == Opcode::LineNum) {
      function.line = static_cast<std::uint32_t>(script.code[function.begin + 1]);
    }
    module.by_name.emplace(function.name, &function);
  }
  module.fixups.resize(size);
  for (std::size_t i = 0; i < script.fixups.size(); ++i) {
    const std::uint32_t at = script.fixups[i];
    const FixupType type = script.fixuptypes[i];
    if (at >= size || type == FixupType::DataData) continue;
    if (type == FixupType::Import &&
        static_cast<std::size_t>(script.code[at]) >= script.imports.size()) {
      continue;
    }
    module.fixups[at] = type;
  }
}

std::vector<std::string_view> lines_in(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

// Where the word is, if the line has it just once.
std::optional<std::size_t> find_only(std::string_view line, std::string_view word) {
  std::optional<std::size_t> found;
  for (std::size_t at = 0; (at = line.find(word, at)) < line.size(); ++at) {
    const std::size_t end = at + word.size();
    if (at > 0 && ascii::is_word(line[at - 1])) continue;
    if (end < line.size() && ascii::is_word(line[end])) continue;
    if (found) return std::nullopt;
    found = at;
  }
  return found;
}

}  // namespace

const Function* Module::find(std::string_view name) const {
  const auto found = by_name.find(name);
  return found != by_name.end() ? found->second : nullptr;
}

const Function* Module::function_at(std::uint32_t position) const {
  const auto next = std::ranges::upper_bound(functions, position, {}, &Function::begin);
  return next != functions.begin() ? &next[-1] : nullptr;
}

GameCode::GameCode(const Game& game, const BuildPlan& plan,
                   std::span<const std::optional<Script>> scripts)
    : game_(game), plan_(plan) {
  const std::optional<AgsRelease> release = release_of_api_header(plan.headers.front().file.text);
  const int newest = game.options.dialect == Dialect::Ags3 ? 363 : 400;
  ags_version_ = release ? *ascii::parse_number(release->api_level.substr(1, 3)) : newest;

  modules_.reserve(scripts.size());  // They point to each other.
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    Module& module =
        modules_.emplace_back(Module{&plan.units[i], scripts[i] ? &*scripts[i] : nullptr});
    if (module.script != nullptr) read_functions(module);
    is_whole_ = is_whole_ && (module.is_whole() ||
                              (module.is(UnitKind::Room) && module.unit->script.is_missing));
    if (module.is(UnitKind::GlobalScript)) by_file_.emplace("", &module);
    if (module.is(UnitKind::Module)) by_file_.emplace(file_key(module.source().name), &module);
  }
  for (const Input& header : plan.headers) headers_.emplace(header.file.name, &header.file);
  read_blocking_styles(plan.headers.front().file.text);
  link();
}

void GameCode::read_blocking_styles(std::string_view header) {
  for (std::string_view before, token; !(token = take_token(header)).empty(); before = token) {
    if (before == "enum" && token == "BlockingStyle") break;
  }
  std::int32_t value = 1;
  for (std::string_view sign = take_token(header); sign == "{" || sign == ","; ++value) {
    const std::string_view name = take_token(header);
    sign = take_token(header);
    if (sign == "=") {
      const auto number = ascii::parse_number(take_token(header));
      if (!number || *number > INT16_MAX) return;
      value = static_cast<std::int32_t>(*number);
      sign = take_token(header);
    }
    if (name == "eBlock") block_ = value;
    if (name == "eNoBlock") no_block_ = value;
  }
}

const Module* GameCode::exporter_of(std::string_view name) const {
  const auto found = exported_.find(name);
  return found != exported_.end() ? found->second.module : nullptr;
}

// Of several scripts that export a name, the first counts. What a room exports, nothing sees.
void GameCode::link() {
  for (const Module& module : modules_) {
    if (module.script == nullptr || module.is(UnitKind::Room)) continue;
    for (const std::string& name : module.script->exports) {
      const std::string_view bare = SymbolName(name).bare;
      exported_.try_emplace(bare, Module::Definition{&module, module.find(bare)});
    }
  }
  for (Module& module : modules_) {
    if (module.script == nullptr) continue;
    for (const std::string& import : module.script->imports) {
      const SymbolName name(import);
      imported_.insert(name.bare);
      const auto found = exported_.find(name.bare);
      const Function* function = found != exported_.end() ? found->second.function : nullptr;
      const bool fits =
          found != exported_.end() && (function == nullptr || !name.arity() ||
                                       name.arity()->parameters == function->parameters);
      if (!fits && function != nullptr) unmatched_.insert(name.bare);
      module.definitions.push_back(fits ? found->second : Module::Definition{});
    }
    note_uses(module, modules_);
  }
}

void GameCode::note_uses(Module& module, std::vector<Module>& modules) {
  const auto add_caller = [&](const Function* callee, const Function& caller) {
    if (callee == nullptr || callee == &caller) return;
    std::vector<Function>& functions =
        modules[static_cast<std::size_t>(callee->module - modules.data())].functions;
    functions[static_cast<std::size_t>(callee - functions.data())].callers.push_back(&caller);
  };
  for (Function& function : module.functions) {
    for (std::uint32_t at = function.begin; at < function.end; ++at) {
      const FixupType fixup = module.fixups[at];
      if (fixup != FixupType::Function && fixup != FixupType::Import) continue;
      const auto word = static_cast<std::uint32_t>(module.script->code[at]);
      if (fixup == FixupType::Function) {
        add_caller(module.function_at(word), function);
      } else if (module.definitions[word].module != nullptr) {
        add_caller(module.definitions[word].function, function);
      } else {
        function.imports.push_back(word);
      }
    }
  }
}

const Module* GameCode::script_called(std::string_view file) const {
  const auto found = by_file_.find(file_key(file));
  return found != by_file_.end() ? found->second : nullptr;
}

Place GameCode::place_in(const SourceFile& file, std::uint32_t line, std::string_view name) const {
  constexpr std::size_t kLongestQuotedLine = 1000;
  Place place{file.path, line};
  const auto [entry, is_new] = lines_.try_emplace(&file);
  if (is_new) entry->second = lines_in(file.text);
  if (line == 0 || line > entry->second.size()) return place;
  const std::string_view text = entry->second[line - 1];
  if (text.size() > kLongestQuotedLine) return place;

  place.source_line = text;
  const std::string spelling = spelling_of(name);
  const std::string word = spelling.substr(spelling.find('.') + 1);
  const std::optional<std::size_t> only = find_only(text, word);
  const std::string_view trimmed = ascii::trim(text);
  place.column = 1 + utf8::count_characters(text.substr(0, only.value_or(text.find(trimmed))));
  place.length = utf8::count_characters(only ? word : trimmed);
  return place;
}

Place GameCode::place_in(const Module& module, std::uint32_t position, std::uint32_t line,
                         std::string_view name) const {
  const std::vector<Section>& sections = module.script->sections;
  const auto next = std::ranges::upper_bound(sections, position, {}, &Section::offset);
  if (next == sections.begin() || next[-1].name == module.source().name) {
    return place_in(module.source(), line, name);
  }
  const auto header = headers_.find(next[-1].name);
  // Otherwise it is a dialog, whose lines the report quotes.
  return header != headers_.end() ? place_in(*header->second, line, name)
                                  : Place{next[-1].name, line};
}

Place GameCode::place_of(const Function& function) const {
  return place_in(*function.module, function.begin, function.line, function.name);
}

bool is_global_script(std::string_view file) {
  return file.empty() || ascii::lower(file) == "globalscript.asc";
}

std::string spelling_of(std::string_view name) {
  const std::size_t colons = name.find("::");
  if (colons == std::string_view::npos) return std::string(name);
  std::string_view member = name.substr(colons + 2);
  for (const std::string_view accessor : {"get_", "set_", "geti_", "seti_"}) {
    if (member.starts_with(accessor)) member.remove_prefix(accessor.size());
  }
  return std::string(name.substr(0, colons)).append(".").append(member);
}

}  // namespace ccs::project
