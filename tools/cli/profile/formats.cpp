#include "tools/cli/profile/formats.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/os/paths.h"
#include "tools/cli/plain_text.h"

namespace ccs::tools {
namespace {

constexpr std::size_t kRowsShown = 20;

// The rows with the greatest weights, and a last one that counts the others.
template <typename Row, typename Weight, typename Format>
std::string top_rows(std::vector<Row> rows, Weight weight, Format format) {
  std::ranges::stable_sort(rows, std::greater(), weight);
  std::string text;
  for (std::size_t i = 0; i < std::min(rows.size(), kRowsShown); ++i) {
    text += plain_line(format(rows[i])) + '\n';
  }
  if (rows.size() > kRowsShown) text += fmt::format("  and {} more\n", rows.size() - kRowsShown);
  return text;
}

bool is_shown(const Profile::Site& site, const Profile& profile) {
  return profile.is_exact ? !site.code.function.empty() : site.own + site.total != Profile::Time();
}

// A column that only an exact profile has.
template <typename Value>
std::string if_exact(const Profile& profile, const Value& value) {
  return profile.is_exact ? fmt::format(" {:>10}", value) : "";
}

std::string function_table(const Profile& profile) {
  std::vector<Profile::Site> functions;
  std::ranges::copy_if(
      profile.sites, std::back_inserter(functions),
      [&](const Profile::Site& site) { return !site.is_line && is_shown(site, profile); });
  const auto format = [&](const Profile::Site& site) {
    const CodeSite& code = site.code;
    return fmt::format("{:>10} {:>5.1f}% {:>10}{}  {}{}", milliseconds(site.own),
                       percentage(site.own, profile), milliseconds(site.total),
                       if_exact(profile, site.count), code.function,
                       code.module ? fmt::format(" ({}:{})", code.file, code.line) : "");
  };
  return "    own ms      %   total ms" + if_exact(profile, "calls") + "  function\n" +
         top_rows(std::move(functions), &Profile::Site::own, format);
}

std::string line_table(const Profile& profile) {
  std::map<std::pair<std::string, std::uint32_t>, Profile::Site> by_place;
  for (const Profile::Site& site : profile.sites) {
    if (!site.is_line || !is_shown(site, profile)) continue;
    Profile::Site& line = by_place[{site.code.file, site.code.line}];
    line.code = site.code;
    line.own += site.own;
    line.count = std::max(line.count, site.count);
  }
  std::vector<Profile::Site> lines;
  lines.reserve(by_place.size());
  for (auto& [place, line] : by_place) lines.push_back(std::move(line));
  const auto format = [&](const Profile::Site& line) {
    return fmt::format("{:>10} {:>5.1f}%{}  {}:{} ({})", milliseconds(line.own),
                       percentage(line.own, profile), if_exact(profile, line.count), line.code.file,
                       line.code.line, line.code.function);
  };
  return "    own ms      %" + if_exact(profile, "runs") + "  line\n" +
         top_rows(std::move(lines), &Profile::Site::own, format);
}

std::string allocation_table(const Profile& profile) {
  if (profile.allocations.empty()) return "  none\n";
  using Row = std::pair<std::string, Profile::Allocations>;
  const auto format = [](const Row& row) {
    return fmt::format("{:>10} {:>12}  {}", row.second.objects, row.second.bytes, row.first);
  };
  return "   objects        bytes  type\n" +
         top_rows(
             std::vector<Row>(profile.allocations.begin(), profile.allocations.end()),
             [](const Row& row) { return row.second.bytes; }, format);
}

}  // namespace

std::string profile_tables(const Profile& profile) {
  if (!profile.is_exact) {
    if (profile.total == Profile::Time())
      return "The scripts ran too briefly for a sample; try --profile-exact\n";
    return fmt::format("Time by function, {} ms in all\n{}\nHottest lines\n{}",
                       milliseconds(profile.total), function_table(profile), line_table(profile));
  }
  return fmt::format(
      "Time and calls by function, {} ms in all\n{}\nHottest lines\n{}\n"
      "Allocations by type\n{}",
      milliseconds(profile.total), function_table(profile), line_table(profile),
      allocation_table(profile));
}

std::optional<std::string> folded_stacks(const Profile& profile) {
  std::vector<std::string> labels = function_labels(profile);
  for (std::string& label : labels) std::ranges::replace(label, ';', ',');
  // Each chain repeats its caller's, which lies earlier in the text.
  struct Stack {
    std::size_t begin = 0;
    std::size_t size = 0;
  };
  std::vector<Stack> stacks(profile.chains.size());
  std::string text;
  for (std::size_t i = 1; i < stacks.size(); ++i) {
    if (text.size() > kLongestFoldedStacks) return std::nullopt;
    const Profile::Chain& chain = profile.chains[i];
    const std::size_t begin = text.size();
    text.append(text, stacks[chain.caller].begin, stacks[chain.caller].size);
    (text += chain.caller != 0 ? ";" : "") += labels[chain.function];
    stacks[i] = {begin, text.size() - begin};
    text += fmt::format(" {}\n", chain.own.count());
  }
  return text;
}

std::vector<std::string> function_labels(const Profile& profile) {
  std::map<std::string_view, int> namesakes;
  for (const Profile::Site& site : profile.sites)
    namesakes[site.code.function] += site.is_line ? 0 : 1;
  std::vector<std::string> labels;
  labels.reserve(profile.sites.size());
  for (const Profile::Site& site : profile.sites) {
    const CodeSite& code = site.code;
    const bool needs_file = code.module && namesakes[code.function] > 1;
    labels.push_back(plain_line(
        needs_file ? fmt::format("{} ({})", code.function, file_name(code.file)) : code.function));
  }
  return labels;
}

std::string milliseconds(Profile::Time time) {
  return fmt::format("{:.3f}", std::chrono::duration<double, std::milli>(time).count());
}

double percentage(Profile::Time part, const Profile& profile) {
  return 100.0 * static_cast<double>(part.count()) /
         static_cast<double>(std::max(profile.total, Profile::Time{1}).count());
}

}  // namespace ccs::tools
