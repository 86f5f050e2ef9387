// Parses ccs.ini. Values are taken literally, as they are often Windows paths.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "ccscript/project_settings.h"
#include "ccscript/source_text.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/nearest_name.h"
#include "support/os/paths.h"
#include "support/unicode_text.h"

namespace ccs {
namespace {

constexpr std::size_t kLargestSettings = 1 << 20;
constexpr std::size_t kMostErrors = 20;

enum class ValueIs { Text, Path, Level, Indent, Braces, Program, Rename, Drop };

struct SettingKey {
  std::string_view name;
  ValueIs kind;
  std::string ProjectSettings::*one = nullptr;
  std::vector<std::string> ProjectSettings::*many = nullptr;
};

constexpr std::string_view kWarnings = "warnings";
constexpr auto kSettingKeys = std::to_array<SettingKey>({
    {"api-header", ValueIs::Path, &ProjectSettings::api_header},
    {"plugin-header", ValueIs::Path, nullptr, &ProjectSettings::plugin_headers},
    {"api-level", ValueIs::Level, &ProjectSettings::api_level},
    {"compat-level", ValueIs::Level, &ProjectSettings::compat_level},
    {"override-version", ValueIs::Text, &ProjectSettings::version},
    {"encoding", ValueIs::Text, &ProjectSettings::encoding},
    {"indent", ValueIs::Indent, &ProjectSettings::indent},
    {"braces", ValueIs::Braces, &ProjectSettings::braces},
    {"packed-game", ValueIs::Path, &ProjectSettings::packed_game},
    {"engine", ValueIs::Program, &ProjectSettings::ags_engine},
    {"engine-argument", ValueIs::Text, nullptr, &ProjectSettings::ags_engine_arguments},
    {"rename", ValueIs::Rename},
    {"drop", ValueIs::Drop},
});

// A comment starts a line, or stands apart. So "C#" and "a;b" can be parts of a path.
std::string_view without_comment(std::string_view line) {
  bool is_quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    is_quoted = is_quoted != (line[at] == '"');
    const bool stands_apart = at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t';
    if (!is_quoted && stands_apart && (line[at] == '#' || line[at] == ';'))
      return line.substr(0, at);
  }
  return line;
}

// Windows' "Copy as path" adds these.
std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

class SettingsParser {
 public:
  explicit SettingsParser(const std::string& path) : settings_{path} {
    for (const ProblemKind kind : {ProblemKind::CompilerWarning, ProblemKind::OptionalWarning,
                                   ProblemKind::ProjectWarning, ProblemKind::Retired}) {
      for (const std::string_view id : ids_of(kind)) warning_ids_.push_back(id);
    }
  }

  Result<ProjectSettings> parse(std::string_view text) && {
    while (!text.empty() && errors_.size() < kMostErrors) {
      line_ = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(line_.size());
      text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
      ++line_number_;
      parse_line(ascii::trim(without_comment(line_)));
    }
    if (!errors_.empty()) return errors_;
    return std::move(settings_);
  }

 private:
  void refuse(std::string message) {
    if (errors_.size() >= kMostErrors) return;
    errors_.push_back(diagnose(
        Problem::BadSettings, std::move(message),
        {.file = settings_.path, .line = line_number_, .source_line = std::string(line_)}));
  }

  template <typename Names, typename NameOf = std::identity>
  void refuse_name(std::string_view what, std::string_view name, const Names& known,
                   NameOf name_of = {}) {
    NearestName nearest(name);
    for (const auto& other : known) nearest.consider(std::invoke(name_of, other));
    if (what == "setting") nearest.consider(kWarnings);
    refuse(fmt::format("there is no {} '{}'{}", what, name, nearest.as_question()));
  }

  void parse_line(std::string_view line) {
    if (line.empty()) return;
    if (find_invalid_utf8(line) != std::string_view::npos ||
        line.find('\0') != std::string_view::npos) {
      return refuse("this line is not UTF-8 text; save the file as UTF-8");
    }
    if (line.starts_with('[') && line.ends_with(']')) {
      section_ = file_name(ascii::trim(line.substr(1, line.size() - 2)));
      if (section_.empty()) refuse("a section needs the name of a script, as in [Tween]");
      return;
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return refuse("expected NAME = VALUE, or [SCRIPT]");
    const std::string name = ascii::lower(ascii::trim(line.substr(0, equals)));
    const std::string_view value = unquoted(ascii::trim(line.substr(equals + 1)));
    const auto* key = std::ranges::find(kSettingKeys, name, &SettingKey::name);
    if (name != kWarnings && key == kSettingKeys.end()) {
      return refuse_name("setting", name, kSettingKeys, &SettingKey::name);
    }
    if (value.empty()) return refuse(fmt::format("'{}' has no value", name));
    if (name == kWarnings) return add_warnings(value);
    if (!section_.empty()) {
      return refuse(
          fmt::format("'{}' is for the whole game, so it must come before [{}]", name, section_));
    }
    if (key->one == nullptr && key->many == nullptr) return add_rename(key->kind, value);
    if (key->many != nullptr) return (settings_.*key->many).push_back(value_of(*key, value));
    if (!(settings_.*key->one).empty()) return refuse(fmt::format("'{}' is set twice", name));
    settings_.*key->one = value_of(*key, value);
  }

  std::string value_of(const SettingKey& key, std::string_view value) {
    if (key.kind == ValueIs::Level && value != "Highest" &&
        std::ranges::count(api_levels(Dialect::Ags4), value) == 0) {
      refuse_name("API level", value, api_levels(Dialect::Ags4));
    }
    if (key.kind == ValueIs::Indent && value != "tab") {
      const std::int32_t width = ascii::parse_number(value).value_or(0);
      if (width < 1 || width > 16) refuse("'indent' takes a number from 1 to 16, or 'tab'");
    }
    if (key.kind == ValueIs::Braces && value != "next-line" && value != "same-line" &&
        value != "keep") {
      refuse("'braces' takes 'next-line', 'same-line' or 'keep'");
    }
    const bool is_path =
        key.kind == ValueIs::Path || (key.kind == ValueIs::Program && file_name(value) != value);
    if (!is_path) return std::string(value);
    const std::string path = join_paths(folder_of(settings_.path), value);
    return file_name(path) == path ? "./" + path : path;
  }

  void add_rename(ValueIs kind, std::string_view value) {
    constexpr std::string_view kArrow = "->";
    const std::size_t arrow = value.find(kArrow);
    if (kind == ValueIs::Drop && arrow != std::string_view::npos)
      return refuse("expected drop = NAME");
    const std::string_view old_name = ascii::trim(value.substr(0, arrow));
    const std::string_view name =
        arrow != std::string_view::npos ? ascii::trim(value.substr(arrow + kArrow.size())) : "";
    if (kind == ValueIs::Rename && (old_name.empty() || name.empty()))
      return refuse("expected rename = OLD -> NEW");
    if (!settings_.renames.emplace(old_name, name).second)
      refuse(fmt::format("'{}' is renamed or dropped twice", old_name));
  }

  void add_warnings(std::string_view list) {
    constexpr std::string_view kSeparators = ", \t";
    for (std::size_t at = 0;
         (at = list.find_first_not_of(kSeparators, at)) != std::string_view::npos;) {
      const std::string_view word = list.substr(at, list.find_first_of(kSeparators, at) - at);
      at += word.size();
      // As on the command line, too.
      add_warning(ascii::lower(word.substr(word.starts_with("-W") ? 2 : 0)));
    }
  }

  void add_warning(std::string_view word) {
    constexpr std::string_view kNo = "no-";
    const bool is_on = !word.starts_with(kNo) || std::ranges::count(warning_ids_, word) != 0;
    const std::string_view id = is_on ? word : word.substr(kNo.size());
    if (word == "none") {
      if (section_.empty())
        return refuse("'none' belongs under the name of a script, as in [Tween]");
      return settings_.disabled_in_files.push_back({section_, ""});
    }
    if (id != "error" && std::ranges::count(warning_ids_, id) == 0) {
      if (errors_.size() < kMostErrors) refuse_name("warning", id, warning_ids_);
      return;
    }
    if (section_.empty()) {
      settings_.warnings.emplace_back(word);
    } else if (is_on || id == "error") {
      refuse("for one script, warnings can only be turned off, with 'no-ID' or 'none'");
    } else {
      settings_.disabled_in_files.push_back({section_, std::string(id)});
    }
  }

  ProjectSettings settings_;
  std::vector<std::string_view> warning_ids_;
  std::string section_;
  std::string_view line_;
  std::uint32_t line_number_ = 0;
  Diagnostics errors_;
};

}  // namespace

Result<ProjectSettings> parse_project_settings(const std::string& path, std::string_view bytes) {
  if (bytes.size() > kLargestSettings) {
    return diagnose(Problem::BadSettings, "the settings take more than 1 MiB", {path});
  }
  const Result<SourceFile> source = decode_source(path, bytes);
  if (!source) return source.diagnostics();
  return SettingsParser(path).parse(source->text);
}

}  // namespace ccs
