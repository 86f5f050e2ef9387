#include "support/warning_filter.h"

#include <algorithm>

#include "support/ascii.h"

namespace ccs {

bool is_enabled(const CompileOptions& options, std::string_view id, ProblemKind kind) {
  return std::ranges::count(options.disabled_warnings, id) == 0 &&
         (kind != ProblemKind::OptionalWarning ||
          std::ranges::count(options.enabled_warnings, id) != 0);
}

bool section_covers(std::string_view section, std::string_view path) {
  const std::string name = ascii::lower(path.substr(path.find_last_of("/\\") + 1));
  const std::string file = ascii::lower(section);
  return name == file || name == file + ".asc" || name == file + ".ash";
}

bool is_disabled_in(const CompileOptions& options, std::string_view id, std::string_view path) {
  return std::ranges::any_of(options.disabled_in_files, [&](const FileWarning& off) {
    return (off.id.empty() || off.id == id) && section_covers(off.file, path);
  });
}

IgnoreComments::IgnoreComments(std::string_view text) {
  constexpr std::string_view kMark = "ccs-ignore";
  constexpr std::string_view kForFile = "-file";
  const auto end_of_line = [&](std::size_t from) {
    return std::min(text.find_first_of("\r\n", from), text.size());
  };
  for (std::size_t at = text.find(kMark); at != std::string_view::npos;
       at = text.find(kMark, end_of_line(at))) {
    const std::size_t begin = text.find_last_of("\r\n", at) + 1;
    const std::string_view before = ascii::trim(text.substr(begin, at - begin));
    std::size_t end = end_of_line(at);
    std::string_view list = text.substr(at + kMark.size(), end - at - kMark.size());
    const bool is_for_file = list.starts_with(kForFile);
    if (is_for_file) list.remove_prefix(kForFile.size());
    if (!before.ends_with("//") || !list.starts_with(':')) continue;
    if (before == "//") end = end_of_line(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));

    // A reason may follow the last id.
    do {
      list = ascii::trim(list.substr(1));
      const std::string_view id = list.substr(0, list.find_first_of(", \t"));
      Uses& uses = uses_[std::string(id)];
      if (is_for_file) {
        uses.for_file.push_back(at);
      } else {
        uses.lines.emplace(end, begin);
      }
      list = ascii::trim(list.substr(id.size()));
    } while (list.starts_with(','));
  }
}

bool IgnoreComments::cover_line(std::string_view id, std::size_t offset) const {
  const auto uses = uses_.find(id);
  if (uses == uses_.end()) return false;
  const auto next = uses->second.lines.lower_bound(offset);
  return next != uses->second.lines.end() && next->second <= offset;
}

const std::vector<std::size_t>& IgnoreComments::for_file(std::string_view id) const {
  static const std::vector<std::size_t> kNone;
  const auto uses = uses_.find(id);
  return uses != uses_.end() ? uses->second.for_file : kNone;
}

}  // namespace ccs
