#include "tools/cli/compiling/compiler_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "ags/version.h"
#include "ccscript/source_text.h"
#include "support/ascii.h"
#include "support/nearest_name.h"
#include "support/os/files.h"

namespace ccs::tools {
namespace {

constexpr const char* kHeading = "Compiling";

Macro parse_macro(const std::string& definition) {
  const std::size_t equals = definition.find('=');
  Macro macro{definition.substr(0, equals)};
  if (equals != std::string::npos) macro.text = definition.substr(equals + 1);

  if (!ascii::is_identifier(macro.name)) {
    throw bad_call(fmt::format("-D takes NAME or NAME=TEXT, and '{}' is not a name", macro.name));
  }
  return macro;
}

// "Highest" is what AGS calls the newest level.
std::string parse_level(const std::string& level, Dialect dialect) {
  const std::span<const std::string_view> levels = api_levels(dialect);
  if (level == "Highest") return std::string(levels.back());
  if (std::ranges::find(levels, level) != levels.end()) return level;
  throw bad_call(fmt::format("AGS {} has no API level '{}'; its levels are {}",
                             static_cast<int>(dialect), level, list_api_levels(dialect)));
}

// Whoever compiles it reports what is wrong with the file. A pipe is left to that one too.
std::string text_of_header(const std::string& path) {
  if (!is_regular_file(path)) return {};
  const Result<std::string> bytes = read_file(path);
  const Result<SourceFile> header = bytes ? decode_source(path, *bytes) : bytes.diagnostics();
  return header ? header->text : "";
}

constexpr std::string_view kWarningOff = "no-";

// False if the setting names none of `ids`.
bool apply_warning(const std::string& setting, const std::vector<std::string_view>& ids,
                   CompileOptions& options) {
  const bool is_off = setting.starts_with(kWarningOff) && std::ranges::count(ids, setting) == 0;
  const std::string id = setting.substr(is_off ? kWarningOff.size() : 0);
  if (id == "error") {
    options.warnings_are_errors = !is_off;
    return true;
  }
  if (std::ranges::count(ids, id) == 0) return false;
  std::erase(options.disabled_warnings, id);
  std::erase(options.enabled_warnings, id);
  (is_off ? options.disabled_warnings : options.enabled_warnings).push_back(id);
  return true;
}

Failure unknown_warning(std::string_view id, const std::vector<std::string_view>& ids) {
  if (id.starts_with(kWarningOff)) id.remove_prefix(kWarningOff.size());
  NearestName nearest(id);
  for (const std::string_view known : ids) nearest.consider(known);
  return bad_call(fmt::format("the compiler has no warning '{}'{}", id, nearest.as_question()));
}

}  // namespace

std::string list_api_levels(Dialect dialect) {
  std::string list;
  for (const std::string_view level : api_levels(dialect)) list += fmt::format("{}, ", level);
  return list + "Highest";
}

void CompilerFlags::declare(CLI::App& app) {
  declare_for_project(app);
  app.add_flag("--right-to-left", right_to_left, "AGS 3: group equal operators from the right")
      ->group(kHeading);
  app.add_flag("--old-strings", old_strings, "Allow variables of the old type 'string'")
      ->group(kHeading);
}

void CompilerFlags::declare_for_project(CLI::App& app) {
  add_choice(app, "--ags", {"3", "4"}, dialect, "The language and objects of AGS 3.6 or 4.0")
      ->group(kHeading);
  app.add_option("-D", macros, "Define a macro, as 1 if there is no text")
      ->type_name("NAME[=TEXT]")
      ->group(kHeading);
  app.add_option("--api-header", api_header, "AGS's API header, such as agsdefns.sh")
      ->type_name("FILE")
      ->group(kHeading);
  app.add_option("--api-level", api_level, "Hide API newer than this, such as v350")
      ->type_name("LEVEL")
      ->group(kHeading);
  app.add_option("--compat-level", compat_level, "Keep old API back to this level")
      ->type_name("LEVEL")
      ->group(kHeading);
  app.add_option("--encoding", encoding, kEncodingHelp)->type_name("NAME")->group(kHeading);
  app.add_option("-W", warnings, "'error' makes warnings errors; 'ID' turns one on, 'no-ID' off")
      ->type_name("WARNING")
      ->group(kHeading);
  app.add_flag("--no-settings", ignores_settings, "Ignore ccs.ini and agsdefns.sh beside Game.agf")
      ->group(kHeading);
  app.add_flag("--strip", strip, "Leave type and debug data out of objects")->group(kHeading);
}

std::optional<Dialect> CompilerFlags::dialect_of_api_header() const {
  const std::optional<int> ags = ags_of_api_header(text_of_header(api_header));
  return ags ? std::optional(static_cast<Dialect>(*ags)) : std::nullopt;
}

void CompilerFlags::add_settings(const std::string& project) {
  if (ignores_settings) return;
  Result<ProjectSettings> found = read_project_settings(project);
  require_success(found);
  settings = *std::move(found);
  if (api_header.empty()) api_header = settings.api_header;
  if (api_level.empty()) api_level = settings.api_level;
  if (compat_level.empty()) compat_level = settings.compat_level;
  if (encoding.empty()) encoding = settings.encoding;
}

void CompilerFlags::add_settings_near(const std::vector<std::string>& paths) {
  if (ignores_settings) return;
  const std::optional<std::string> project = find_project(paths.empty() ? "." : paths.front());
  if (!project) return;
  CompilerFlags with = *this;
  with.add_settings(*project);
  // Who asks for the other dialect cannot mean the game's header.
  const std::optional<Dialect> its =
      api_header.empty() ? with.dialect_of_api_header() : std::nullopt;
  if (dialect.empty() || !its || dialect == std::to_string(static_cast<int>(*its)))
    *this = std::move(with);
}

CompileOptions CompilerFlags::applied_to(CompileOptions base) const {
  const std::string header = text_of_header(api_header);
  if (const std::optional<int> ags = ags_of_api_header(header))
    base.dialect = static_cast<Dialect>(*ags);
  CompileOptions options = apply(std::move(base), {});
  fit_to_api_header(options, header);
  return options;
}

CompileOptions CompilerFlags::applied_to_project(CompileOptions base) const {
  static const std::vector<std::string_view> kIds = ids_of(ProblemKind::ProjectWarning);
  return apply(std::move(base), kIds);
}

CompileOptions CompilerFlags::apply(CompileOptions base,
                                    std::span<const std::string_view> more_warnings) const {
  if (base.version.empty()) base.version = settings.version;
  base.disabled_in_files = settings.disabled_in_files;
  if (!dialect.empty()) base.dialect = dialect == "3" ? Dialect::Ags3 : Dialect::Ags4;
  for (const std::string& definition : macros) base.macros.push_back(parse_macro(definition));
  if (!api_header.empty()) base.standard_headers = false;
  if (!api_level.empty()) base.api_level = parse_level(api_level, base.dialect);
  if (!compat_level.empty()) base.compat_level = parse_level(compat_level, base.dialect);
  std::vector<std::string_view> ids(warning_ids().begin(), warning_ids().end());
  ids.insert(ids.end(), more_warnings.begin(), more_warnings.end());
  // The settings may name warnings that only other commands give.
  for (const std::string& setting : settings.warnings) apply_warning(setting, ids, base);
  for (const std::string& setting : warnings) {
    if (!apply_warning(setting, ids, base)) throw unknown_warning(setting, ids);
  }
  if (!base.version.empty()) {
    // The compiler would report a wrong one with every script.
    const Result<Script> probe =
        Compiler({.version = base.version, .standard_headers = false}).compile({});
    if (!probe) throw bad_call(probe.diagnostics().front().message);
  }
  if (strip) base.strip = true;
  if (old_strings) base.old_strings = true;
  if (right_to_left) {
    if (base.dialect != Dialect::Ags3) throw bad_call("--right-to-left needs --ags 3");
    base.left_to_right = false;
  }
  return base;
}

}  // namespace ccs::tools
