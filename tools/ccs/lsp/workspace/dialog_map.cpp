#include "tools/ccs/lsp/workspace/dialog_map.h"

#include <algorithm>
#include <utility>

#include "support/utf8.h"

namespace ccs::lsp {
namespace {

// Walks the raw text of an element in step with what the XML parser has made of it.
class ElementWalker {
 public:
  ElementWalker(std::string_view raw, std::size_t start) : raw_(raw), at_(start) {}

  // Empty if the two disagree.
  std::vector<std::uint32_t> walk(std::string_view script) && {
    std::vector<std::uint32_t> offsets;
    while (offsets.size() < script.size()) {
      skip_markup();
      const std::size_t start = at_;
      const std::size_t size = read_character(script.substr(offsets.size()));
      if (size == 0) return {};
      offsets.insert(offsets.end(), size, static_cast<std::uint32_t>(start));
    }
    if (script.empty()) skip_markup();
    offsets.push_back(static_cast<std::uint32_t>(at_));
    return offsets;
  }

 private:
  bool take(std::string_view text) {
    const bool is_next = raw_.substr(at_).starts_with(text);
    if (is_next) at_ += text.size();
    return is_next;
  }

  void skip_markup() {
    for (std::size_t before = 0; std::exchange(before, at_) != at_;) {
      if (is_cdata_) {
        is_cdata_ = !take("]]>");
        continue;
      }
      // The parser drops a piece of text that is all white space.
      const std::size_t next = raw_.find_first_not_of(" \t\r\n", at_);
      if (raw_[at_ - 1] == '>' && next < raw_.size() && raw_[next] == '<') at_ = next;
      is_cdata_ = take("<![CDATA[");
      if (!is_cdata_ && take("<!--")) at_ = std::min(raw_.find("-->", at_), raw_.size() - 3) + 3;
    }
  }

  bool take_return() { return take("\r") || (!is_cdata_ && (take("&#xD;") || take("&#13;"))); }
  bool take_feed() { return take("\n") || (!is_cdata_ && (take("&#xA;") || take("&#10;"))); }

  // Gives how many bytes of `wanted` the next character is, or 0.
  std::size_t read_character(std::string_view wanted) {
    if (wanted[0] == '\n') {
      const bool has_return = take_return();
      return take_feed() || has_return ? 1 : 0;
    }
    const std::size_t end = is_cdata_ ? std::string_view::npos : raw_.substr(at_, 12).find(';');
    if (end == std::string_view::npos || raw_[at_] != '&') return take(wanted.substr(0, 1)) ? 1 : 0;
    at_ += end + 1;
    std::size_t size = 1;
    while (size < wanted.size() && !utf8::starts_character(wanted[size])) ++size;
    return size;
  }

  std::string_view raw_;
  std::size_t at_;
  bool is_cdata_ = false;
};

}  // namespace

// A file may be all on one line, so the line only tells where the search ends.
DialogMap::DialogMap(const project::Dialog& dialog, const Text& file, std::size_t from)
    : script_(dialog.script) {
  constexpr std::string_view kTag = "<Script>";
  if (dialog.line_starts.empty()) return;
  const std::string_view raw = file.whole();
  const std::uint32_t line = dialog.line_starts.front().line - 1;
  const std::size_t start = file.offset_of({line, 0});
  const std::size_t end = file.offset_of({line, UINT32_MAX});
  std::size_t tag = from >= start && from <= end ? raw.find(kTag, from) : raw.rfind(kTag, start);
  if (tag == std::string_view::npos) tag = raw.find(kTag, start);
  for (; tag < end; tag = raw.find(kTag, tag + 1)) {
    std::vector<std::uint32_t> offsets = ElementWalker(raw, tag + kTag.size()).walk(dialog.script);
    if (offsets.empty() || offsets.front() < start) continue;
    offsets_ = std::move(offsets);
    return;
  }
}

std::optional<std::size_t> DialogMap::offset_in_file(Position position) const {
  if (offsets_.empty()) return std::nullopt;
  return offsets_[script_.offset_of(position)];
}

std::optional<Position> DialogMap::position_in_script(std::size_t offset) const {
  if (offsets_.empty() || offset < offsets_.front() || offset > offsets_.back())
    return std::nullopt;
  return script_.position_of(
      static_cast<std::size_t>(std::ranges::lower_bound(offsets_, offset) - offsets_.begin()));
}

}  // namespace ccs::lsp
