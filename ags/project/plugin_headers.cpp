#include "ags/project/plugin_headers.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ags/project/engine_names.h"
#include "ags/project/file_finder.h"
#include "support/diagnostics.h"
#include "support/os/file_names.h"
#include "support/os/paths.h"

namespace ccs::project {
namespace {

std::string stem_of(std::string_view path) { return with_extension(file_name(path), ""); }

// "box" for "AGS_Box.dll" and for "box.ash".
std::string short_name_of(std::string_view path) {
  std::string name = folded(stem_of(path));
  for (const std::string_view prefix : {"__plugin_", "ags", "_", "-"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return name;
}

Diagnostic unmatched(const Game& game, const SourceFile& header) {
  std::string names;
  for (const std::string& plugin : game.plugins) {
    names += fmt::format("{}{}.ash", names.empty() ? "" : " or ", stem_of(plugin));
  }
  Diagnostic warning = diagnose(Problem::MissingPluginHeader,
                                "it is not clear which of the game's plugins this header is for, "
                                "so casts to its structs will fail in AGS's engine",
                                {header.path});
  warning.notes.push_back({fmt::format("name the file after its plugin: {}", names)});
  return warning;
}

}  // namespace

std::vector<const std::string*> match_plugins(const std::vector<std::string>& plugins,
                                              std::span<const SourceFile> headers) {
  std::vector<const std::string*> matches;
  std::set<const std::string*> left;
  for (const std::string& plugin : plugins) left.insert(&plugin);
  for (const SourceFile& header : headers) {
    const auto whole_name_of = [](std::string_view path) { return folded(stem_of(path)); };
    auto found = std::ranges::find(plugins, whole_name_of(header.path), whole_name_of);
    if (found == plugins.end()) {
      found = std::ranges::find(plugins, short_name_of(header.path), short_name_of);
    }
    matches.push_back(found != plugins.end() ? &*found : nullptr);
    left.erase(matches.back());
  }
  if (plugins.size() == 1) {
    std::ranges::fill(matches, &plugins.front());
  } else if (left.size() == 1 && std::ranges::count(matches, nullptr) == 1) {
    *std::ranges::find(matches, nullptr) = *left.begin();
  }
  return matches;
}

std::vector<Input> plugin_headers(const Game& game, std::span<const SourceFile> headers,
                                  const CompileOptions& options) {
  const std::vector<const std::string*> plugins = match_plugins(game.plugins, headers);
  std::vector<Input> inputs;
  for (std::size_t i = 0; i < headers.size(); ++i) {
    SourceFile& file = inputs.emplace_back(Input{headers[i]}).file;
    if (options.dialect == Dialect::Ags3 || game.plugins.empty()) continue;
    if (options.for_plugin) {
      file.text += "\n#module ags\n";  // Our VM knows the types of all hosts by this one.
    } else if (plugins[i] != nullptr) {
      file.name = fmt::format("__Plugin_{}.ash", stem_of(*plugins[i]));
      // Only the first counts, so a header's own #module wins.
      file.text += fmt::format("\n#module {}\n", stem_of(*plugins[i]));
    } else if (declares_structs_without_module(file.text)) {
      inputs.back().problems.push_back(unmatched(game, file));
    }
  }
  return inputs;
}

}  // namespace ccs::project
