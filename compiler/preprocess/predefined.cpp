#include "compiler/preprocess/predefined.h"

#include <algorithm>
#include <array>

#include "compiler/base/portability.h"
#include "support/ascii.h"

namespace ccs {
namespace {

constexpr auto kApiLevels = std::to_array<std::string_view>(
    {"v321",    "v330",    "v334",    "v335",    "v340",    "v341",   "v350", "v3507",
     "v351",    "v360",    "v36026",  "v361",    "v362",    "v363",   "v399", "v400",
     "v400_07", "v400_14", "v400_16", "v400_18", "v400_24", "v400_33"});
constexpr auto kAgs3LevelCount =
    static_cast<std::size_t>(std::ranges::find(kApiLevels, "v399") - kApiLevels.begin());

constexpr auto kAgs4Extensions =
    std::to_array<std::string_view>({"SCRIPT_EXT_AGS4", "SCRIPT_EXT_NESTEDPOINTERS",
                                     "SCRIPT_EXT_FORMATCHECK", "SCRIPT_EXT_MANAGEDBASE"});

constexpr compiler::Version kAgs3Version = {3, 6, 3, 13};
constexpr compiler::Version kAgs4Version = {4, 0, 0, 33};

}  // namespace

std::span<const std::string_view> api_levels(Dialect dialect) {
  return std::span(kApiLevels)
      .first(dialect == Dialect::Ags3 ? kAgs3LevelCount : kApiLevels.size());
}

namespace compiler {
namespace {

std::size_t level_index(const std::string& level, Reporter& reporter) {
  const std::span<const std::string_view> levels = api_levels(reporter.options().dialect);
  const auto found = std::ranges::find(levels, level);
  if (found != levels.end()) return static_cast<std::size_t>(found - levels.begin());
  if (!level.empty()) {
    reporter.report(Problem::InvalidOption, Location{},
                    "'{}' is not an API level of this dialect; those run from {} to {}", level,
                    levels.front(), levels.back());
  }
  return levels.size() - 1;
}

}  // namespace

void predefine_macros(Names& names, Arena& arena, Reporter& reporter) {
  const CompileOptions& options = reporter.options();
  const auto define = [&](std::string_view name, std::string_view text = "1") {
    names.intern(name).macro = arena.make(MacroDefinition{arena.copy(text), {}});
  };

  const bool ags4 = options.dialect == Dialect::Ags4;
  const std::initializer_list<std::pair<std::string_view, bool>> settings = {
      {"AGS_NEW_STRINGS", true},
      {"AGS_SUPPORTS_IFVER", true},
      {"SCRIPT_EXT_DYNARRAY_LENGTH", true},
      {kOwnMacro, true},
      {"UNICODE", !options.encode_text},
      {"LRPRECEDENCE", !ags4 && options.left_to_right},
      {"STRICT_STRINGS", ags4 || !options.old_strings},
      {"STRICT", ags4},
      {"STRICT_AUDIO", ags4},
      {"NEW_DIALOGOPTS_API", ags4}};
  for (const auto& [name, is_set] : settings)
    if (is_set) define(name);
  for (const std::string_view name : kAgs4Extensions)
    if (ags4) define(name);

  const std::span<const std::string_view> levels = api_levels(options.dialect);
  const std::size_t api = level_index(options.api_level, reporter);
  // A newer one would hide both the old and the new form of a function.
  const std::size_t compat = std::min(level_index(options.compat_level, reporter), api);
  for (const std::string_view level : levels.first(api + 1)) {
    define(std::string(kApiMacroPrefix) += level);
  }
  for (const std::string_view level : levels.subspan(compat)) {
    define(std::string(kCompatMacroPrefix) += level);
  }

  for (const auto& [name, text] : options.macros) {
    if (name.empty() || ascii::is_digit(name.front()) || leading_word(name) != name) {
      reporter.report(Problem::InvalidOption, Location{}, "'{}' cannot be the name of a macro",
                      name);
    } else if (text.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
      reporter.report(Problem::InvalidOption, Location{}, "the macro '{}' must be one line", name);
    } else {
      define(name, text);
    }
  }
}

bool is_macro_of_ags4(std::string_view name) {
  if (!name.starts_with(kApiMacroPrefix)) return std::ranges::count(kAgs4Extensions, name) > 0;
  return std::find(kApiLevels.begin() + kAgs3LevelCount, kApiLevels.end(),
                   name.substr(kApiMacroPrefix.size())) != kApiLevels.end();
}

Version tool_version(Reporter& reporter) {
  const CompileOptions& options = reporter.options();
  if (const std::optional<Version> version = parse_version(options.version)) return *version;
  if (!options.version.empty()) {
    reporter.report(Problem::InvalidOption, Location{}, "'{}' is not a version, such as 3.6.1",
                    options.version);
  }
  return options.dialect == Dialect::Ags3 ? kAgs3Version : kAgs4Version;
}

}  // namespace compiler
}  // namespace ccs
