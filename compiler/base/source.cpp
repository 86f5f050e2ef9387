#include "compiler/base/source.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/base/limits.h"
#include "support/os/paths.h"
#include "support/utf8.h"

namespace ccs::compiler {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr char kControlZ = '\x1A';
constexpr std::string_view kPadding{" \t\r\n\x1A\0", 6};

// Messages neither quote a longer line nor count its characters, as one line can be the whole file.
constexpr std::uint32_t kLongestQuotedLine = 8192;

}  // namespace

Source::Source(SourceFile file) : file_(std::move(file)) {
  // "Tween" for "modules/Tween.asc", as AGS's stand-alone compiler has it.
  if (file_.name.empty()) file_.name = with_extension(file_name(file_.path), "");

  std::string& text = file_.text;
  const std::size_t nul = std::min(text.find('\0'), text.size());
  is_cut_short_ = text.find_first_not_of(kPadding, nul) != std::string::npos;
  text.resize(nul);
  // DOS ended a file with Ctrl-Z. One that code follows is left for the scanner to refuse.
  text.resize(std::min(text.find(kControlZ, text.find_last_not_of(kPadding) + 1), text.size()));
  ends_in_control_z_ = text.size() < nul;
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  too_large_ = text.size() > kMaxFileSize;
  if (too_large_) text.clear();

  line_starts_.push_back(0);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
      line_starts_.push_back(to_u32(i + 1));
    }
  }
  add_marked_origins();
  std::ranges::stable_sort(file_.origins, {}, &LineOrigin::first_line);
}

void Source::add_marked_origins() {
  if (text().find(kSectionMarker) == std::string_view::npos) return;
  for (std::size_t line = 1; line < line_starts_.size(); ++line) {
    std::string_view rest = text({line_starts_[line - 1], line_starts_[line]});
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    if (!rest.starts_with(kSectionMarker)) continue;
    rest.remove_prefix(kSectionMarker.size());
    // Each message about the lines that follow has a copy of the name.
    const std::size_t length = std::min(rest.find_first_of("\";\r\n"), kMaxNameLength);
    file_.origins.push_back({to_u32(line + 1), std::string(rest.substr(0, length)), 1});
  }
}

Line Source::line_at(std::uint32_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  Line line{.range = {next[-1], next != line_starts_.end() ? *next : to_u32(text().size())},
            .number = static_cast<std::uint32_t>(next - line_starts_.begin())};

  const auto later =
      std::ranges::upper_bound(file_.origins, line.number, {}, &LineOrigin::first_line);
  if (later != file_.origins.begin()) {
    line.origin = &later[-1];
    line.number += line.origin->line - line.origin->first_line;
  }
  return line;
}

std::optional<Range> Source::find_line(std::string_view wanted, std::uint32_t number) const {
  const std::vector<LineOrigin>& origins = file_.origins;
  const LineOrigin own{1, path(), 1};
  const auto start_of = [&](std::size_t line) {
    return line <= line_starts_.size() ? line_starts_[line - 1] : to_u32(text().size());
  };
  std::optional<Range> after_last;  // The empty line that ends an included file is not spliced in.
  for (std::size_t next = 0; next <= origins.size(); ++next) {
    const LineOrigin& run = next > 0 ? origins[next - 1] : own;
    if (run.path != wanted || number < run.line) continue;
    const std::size_t line = std::size_t{run.first_line} + (number - run.line);
    const std::size_t end =
        next < origins.size() ? origins[next].first_line : line_starts_.size() + 1;
    if (line < end) return Range{start_of(line), start_of(line + 1)};
    if (line == end) after_last = Range{start_of(line), start_of(line)};
  }
  return after_last;
}

Source Source::take_text() {
  Source whole = std::exchange(*this, Source({.path = path(), .text = {}, .name = name()}));
  is_api_ = whole.is_api_;
  file_.is_foreign = whole.is_foreign();
  return whole;
}

std::uint32_t Source::append(const Source& file, Range lines) {
  if (line_starts_.back() != text().size()) {
    file_.text += '\n';
    line_starts_.push_back(to_u32(text().size()));
  }
  const auto first = std::ranges::lower_bound(file.line_starts_, lines.begin);
  const auto end = std::ranges::upper_bound(file.line_starts_, lines.end);
  const auto first_number = static_cast<std::uint32_t>(first - file.line_starts_.begin()) + 1;
  const auto last_number = static_cast<std::uint32_t>(end - file.line_starts_.begin());
  const std::uint32_t new_number = to_u32(line_starts_.size());

  // Only a file that is whole and alone needs no origin.
  const Line line = file.line_at(lines.begin);
  if (line.origin != nullptr || !text().empty() || lines.end != file.text().size()) {
    file_.origins.push_back(
        {new_number, line.origin ? line.origin->path : file.path(), line.number});
  }
  const std::vector<LineOrigin>& origins = file.file_.origins;
  for (auto later = std::ranges::upper_bound(origins, first_number, {}, &LineOrigin::first_line);
       later != origins.end() && later->first_line <= last_number; ++later) {
    file_.origins.push_back(
        {later->first_line - first_number + new_number, later->path, later->line});
  }

  const std::uint32_t start = to_u32(text().size());
  std::transform(first + 1, end, std::back_inserter(line_starts_),
                 [&](std::uint32_t offset) { return offset - lines.begin + start; });
  file_.text += file.text(lines);
  return start;
}

void Source::set_home(const std::string& included_path, std::string home) {
  homes_[included_path] = std::move(home);
}

const std::string* Source::home_at(std::uint32_t offset) const {
  const LineOrigin* origin = homes_.empty() ? nullptr : line_at(offset).origin;
  const auto found = origin != nullptr ? homes_.find(origin->path) : homes_.end();
  return found != homes_.end() ? &found->second : nullptr;
}

Place Source::place(Range range) const {
  const Line line = line_at(range.begin);
  Place place{.file = path_of(line), .line = line.number};
  if (line.range.end - line.range.begin > kLongestQuotedLine) {
    place.column = range.begin - line.range.begin + 1;
    return place;
  }
  std::string_view whole = text(line.range);
  whole = whole.substr(0, whole.find_first_of("\r\n"));
  const std::string_view before = whole.substr(0, range.begin - line.range.begin);
  place.column = utf8::count_characters(before) + 1;
  place.length = utf8::count_characters(whole.substr(before.size(), range.end - range.begin));
  place.source_line = whole;
  return place;
}

}  // namespace ccs::compiler
