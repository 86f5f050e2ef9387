#include "tools/cli/profile/coverage.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/os/paths.h"
#include "tools/cli/plain_text.h"

namespace ccs::tools {
namespace {

std::size_t count_lines_run(const std::map<std::uint32_t, std::uint64_t>& lines) {
  return static_cast<std::size_t>(
      std::ranges::count_if(lines, [](const auto& line) { return line.second != 0; }));
}

std::string summary_row(std::size_t run, std::size_t all, const std::string& name) {
  // Rounded down, so that 100% means every line.
  const std::size_t tenths = all != 0 ? run * 1000 / all : 0;
  return fmt::format("{:>5}.{}% {:>6} of {:<6} {}\n", tenths / 10, tenths % 10, run, all,
                     plain_line(name));
}

}  // namespace

void Coverage::add_script(const Script& script, const std::string& folder) {
  const Result<std::vector<CodeSite>> lines = list_lines(script);
  if (!lines) return;  // Linking reports that.
  for (const CodeSite& site : *lines) {
    const std::string& path = paths_[site.file] =
        folder +
        (site.file == script.name ? script.name : join_paths(folder_of(script.name), site.file));
    File& file = files_[path];
    file.lines.try_emplace(site.line, 0);
    file.functions.try_emplace(site.function, Function{site.line});
  }
}

void Coverage::place_in(const std::string& file, const std::string& path,
                        std::vector<std::uint32_t> lines) {
  const auto found = files_.find(file);
  if (found == files_.end()) return;
  found->second.outer_path = path;
  found->second.outer_lines = std::move(lines);
}

void Coverage::add_run(const std::vector<RunCount>& counts) {
  // A line with several sites has run as often as the busiest.
  std::map<std::uint64_t*, std::uint64_t> most_runs;
  for (const auto& [site, is_line, runs] : counts) {
    const auto path = paths_.find(site.file);
    if (runs == 0 || path == paths_.end()) continue;
    File& file = files_.at(path->second);
    if (is_line) {
      std::uint64_t& most = most_runs[&file.lines[site.line]];
      most = std::max(most, runs);
    } else {
      file.functions.try_emplace(site.function, Function{site.line}).first->second.calls += runs;
    }
  }
  for (const auto& [total, runs] : most_runs) *total += runs;
}

std::string Coverage::lcov() const {
  std::string text;
  for (const auto& [path, file] : files_) {
    text +=
        fmt::format("TN:\nSF:{}\n", plain_line(file.outer_path.empty() ? path : file.outer_path));
    std::size_t called = 0;
    for (const auto& [name, function] : file.functions) {
      text += fmt::format("FN:{},{}\n", file.outer_line(function.line), plain_line(name));
    }
    for (const auto& [name, function] : file.functions) {
      text += fmt::format("FNDA:{},{}\n", function.calls, plain_line(name));
      called += function.calls != 0 ? 1 : 0;
    }
    text += fmt::format("FNF:{}\nFNH:{}\n", file.functions.size(), called);
    for (const auto& [line, runs] : file.lines)
      text += fmt::format("DA:{},{}\n", file.outer_line(line), runs);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(),
                        count_lines_run(file.lines));
  }
  return text;
}

std::string Coverage::summary() const {
  if (files_.empty() && left_out_.empty())
    return "Line coverage: there is no module beside the tests\n";
  std::string text = "Line coverage\n";
  std::size_t run = 0;
  std::size_t all = 0;
  for (const auto& [path, file] : files_) {
    text += summary_row(count_lines_run(file.lines), file.lines.size(), path);
    run += count_lines_run(file.lines);
    all += file.lines.size();
  }
  if (files_.size() > 1) text += summary_row(run, all, "in all");
  for (const std::string& path : left_out_) {
    text += fmt::format("  {} does not compile, and is not counted\n", plain_line(path));
  }
  return text;
}

}  // namespace ccs::tools
