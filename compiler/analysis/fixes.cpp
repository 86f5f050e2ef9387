#include "compiler/analysis/fixes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/analysis/modern_text.h"
#include "compiler/analysis/outline.h"
#include "compiler/analysis/references.h"
#include "compiler/syntax/grammar.h"
#include "support/os/paths.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

bool touches(Range a, Range b) { return a.begin <= b.end && b.begin <= a.end; }

std::string line_end_of(const CheckedFile& file) {
  return file.text().find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
}

QuickFix fix_from_compiler(const CheckedFile& file, const NameIndex::Fix& fix) {
  const std::string_view old_text = file.text(fix.range);
  std::string title = fmt::format("Change to '{:.60}'", ascii::trim(fix.text));
  if (old_text.empty()) {
    title = fmt::format("Insert '{}'", fix.text);
  } else if (fix.text.empty()) {
    title = old_text == "'" ? "Remove the separator" : fmt::format("Remove '{:.60}'", old_text);
  } else if (ascii::trim(fix.text).empty() || ascii::trim(fix.text) == old_text) {
    title = "Put a plain space here";
  }
  return {title, fix.id, {{file.span_of(fix.range), fix.text}}};
}

// The tokens of a declaration, without what only a definition can have.
std::string import_text(const CheckedFile& file, const Occurrence& name) {
  const bool is_function = name.symbol->kind == SymbolKind::Function;
  if (!is_function) return fmt::format("import {};", declaration_of(name));
  std::string text = "import";
  std::uint32_t end = 0;
  for (std::size_t at = file.tokens_before(extent_of(file, name).begin);
       file.token_kind(at) != '{' && file.token_kind(at) != TOKEN_END; ++at) {
    const Range range = file.token_range(at);
    if (file.token_kind(at) == TOKEN_NOLOOPCHECK || range.end == end) continue;
    (text += range.begin == end && end > 0 ? "" : " ") += file.text(range);
    end = range.end;
  }
  return text + ';';
}

Edit export_edit(const CheckedFile& file, const Occurrence& variable) {
  std::size_t at = file.tokens_before(variable.range.begin);
  while (file.token_kind(at) != ';' && file.token_kind(at + 1) != TOKEN_END) ++at;
  std::uint32_t end = file.token_range(at).end;
  // A comment stays on the line that it is about.
  const std::string_view rest =
      file.text().substr(end, file.text().find_first_of("\r\n", end) - end);
  if (ascii::trim(rest).starts_with("//")) end += to_u32(rest.size());
  return {file.span_of({end, end}), fmt::format("{}export {};", line_end_of(file), variable.name)};
}

bool is_exported(const CheckedFile& file, const Occurrence& variable) {
  return std::ranges::any_of(file.unit().exports,
                             [&](const Symbol* symbol) { return symbol->name == variable.name; });
}

// The header of the script's module, if `user` sees it.
const CheckedFile* header_of(Files files, const std::string& script, const CheckedFile& user) {
  const std::string wanted = ascii::lower(with_extension(script, ".ash"));
  for (const Unit* unit = user.unit().previous; unit != nullptr; unit = unit->previous) {
    if (ascii::lower(unit->source.path()) != wanted) continue;
    const auto header =
        std::ranges::find_if(files, [&](const CheckedFile* file) { return &file->unit() == unit; });
    return header != files.end() ? *header : nullptr;
  }
  return nullptr;
}

Edit appended_line(const CheckedFile& file, const std::string& line, const std::string& line_end) {
  const std::uint32_t end = to_u32(file.text().size());
  const bool is_at_start = end == 0 || file.text().ends_with('\n');
  return {file.span_of({end, end}), (is_at_start ? "" : line_end) + line + line_end};
}

bool is_wanted_definition(const Occurrence& name, std::string_view wanted, const Type* owner) {
  if (name.name != wanted || name.role != Occurrence::Role::Definition || name.symbol == nullptr ||
      name.is_parameter()) {
    return false;
  }
  const auto* function = name.symbol->as<Function>();
  if (function == nullptr) return owner == nullptr && name.symbol->kind == SymbolKind::Global;
  if (!function->is_extender) return owner == nullptr && function->owner == nullptr;
  while (owner != nullptr && owner->name != function->owner->name) owner = owner->parent;
  return owner != nullptr;
}

void add_imports(const CheckedFile& user, const NameIndex::MissingName& missing, Files files,
                 std::vector<QuickFix>& fixes) {
  for (const CheckedFile* file : files) {
    if (file == &user || file->kind() != CheckedFile::Kind::Script) continue;
    for (const Occurrence& name : file->index().occurrences) {
      if (!is_wanted_definition(name, user.text(missing.range), missing.owner)) continue;
      const CheckedFile* header = header_of(files, file->span_of(name.range).path, user);
      if (header == nullptr) continue;
      const std::string line = import_text(*file, name);
      QuickFix fix{fmt::format("Add '{}' to {}", line, file_name(header->unit().source.path())),
                   {},
                   {appended_line(*header, line, line_end_of(*file))}};
      if (name.symbol->kind == SymbolKind::Global && !is_exported(*file, name)) {
        fix.title += ", and export it";
        fix.edits.push_back(export_edit(*file, name));
      }
      fixes.push_back(std::move(fix));
    }
  }
}

// Whether it is a variable that a header or this script imports.
bool is_shared_variable(const Occurrence& name) {
  return name.symbol != nullptr && name.symbol->kind == SymbolKind::Global &&
         !origin_of(name).is_api() && !origin_of(name).is_foreign() &&
         (name.symbol->has(kAnyImport) || origin_of(name).source != location_of(name).source);
}

void add_exports(std::set<std::string_view> imports, Files files, std::vector<QuickFix>& fixes) {
  std::vector<Mention> unexported;
  for (const CheckedFile* file : files) {
    if (file->kind() != CheckedFile::Kind::Script || imports.empty()) continue;
    for (const Symbol* symbol : file->unit().exports) imports.erase(symbol->name);
    for (const Occurrence& name : file->index().occurrences) {
      if (!is_wanted_definition(name, name.name, nullptr) || !imports.contains(name.name)) continue;
      if (name.symbol->kind != SymbolKind::Global) imports.erase(name.name);
      unexported.push_back({file, &name});
    }
  }
  for (const auto& [file, name] : unexported) {
    if (!imports.contains(name->name)) continue;
    const Edit edit = export_edit(*file, *name);
    fixes.push_back(
        {fmt::format("Add 'export {};' to {}", name->name, file_name(edit.span.path)), {}, {edit}});
  }
}

void add_replacement(const CheckedFile& file, Range name, const Type* owner,
                     std::vector<QuickFix>& fixes) {
  if (const std::optional<NameIndex::Fix> fix = modern_text(file, name, owner)) {
    fixes.push_back(fix_from_compiler(file, *fix));
  }
}

}  // namespace

bool needs_game(const CheckedFile& file, Range range) {
  const NameIndex& index = file.index();
  return std::ranges::any_of(index.missing_names,
                             [&](const auto& missing) { return touches(missing.range, range); }) ||
         std::ranges::any_of(index.occurrences, [&](const Occurrence& name) {
           return touches(name.range, range) && is_shared_variable(name);
         });
}

std::vector<QuickFix> quick_fixes(const CheckedFile& file, Range range, Files files) {
  std::vector<QuickFix> fixes;
  for (const NameIndex::MissingName& missing : file.index().missing_names) {
    if (!touches(missing.range, range)) continue;
    add_imports(file, missing, files, fixes);
    add_replacement(file, missing.range, missing.owner, fixes);
  }
  for (const NameIndex::Fix& fix : file.index().fixes) {
    if (touches(fix.range, range)) fixes.push_back(fix_from_compiler(file, fix));
  }
  std::set<std::string_view> variables;
  for (const Occurrence& name : file.index().occurrences) {
    if (!touches(name.range, range) || !file.is_written(name)) continue;
    if (is_shared_variable(name)) {
      variables.insert(name.name);
    } else if (!name.declares() && !deprecation_of(file, name).empty()) {
      add_replacement(file, name.range, name.symbol->owner, fixes);
    }
  }
  add_exports(std::move(variables), files, fixes);
  return fixes;
}

QuickFix ignore_warning(const CheckedFile& file, std::uint32_t offset, const std::string& id) {
  const Range line = file.unit().source.line_at(offset).range;
  const std::string_view text = file.text(line);
  return {fmt::format("Turn '{}' off for this line", id),
          id,
          {{file.span_of({line.begin, line.begin}),
            fmt::format("{}// ccs-ignore: {}{}", text.substr(0, text.find_first_not_of(" \t")), id,
                        line_end_of(file))}}};
}

}  // namespace ccs::analysis
