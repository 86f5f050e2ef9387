// Each chain of calls is a box, as wide as its share of the time, on top of its caller's. Callees
// stand in the order of their names, so that two pictures of one program can be compared.
#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "support/utf8.h"
#include "tools/cli/profile/formats.h"
#include "tools/cli/xml_text.h"

namespace ccs::tools {
namespace {

// In pixels.
constexpr double kPictureWidth = 1200;
constexpr double kMargin = 10;
constexpr double kHeadingHeight = 56;
constexpr double kRowHeight = 20;
constexpr double kCharacterWidth = 7.3;
constexpr double kTextInset = 4;
constexpr double kNarrowestBox = 0.25;

struct Box {
  std::uint32_t chain;
  double x;
  double width;
  std::size_t row;
};

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add_element(pugi::xml_node parent, const char* name, Attributes attributes,
                           const std::string& text = {}) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
  if (!text.empty()) element.text() = text.c_str();
  return element;
}

std::string pixels(double value) { return fmt::format("{:.2f}", value); }

// As much of the label as the box has room for.
std::string fit(const std::string& label, double width) {
  constexpr std::size_t kShortest = 3;
  const auto room =
      static_cast<std::size_t>(std::max(width - 2 * kTextInset, 0.0) / kCharacterWidth);
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < label.size(); ++i) {
    if (utf8::starts_character(label[i])) starts.push_back(i);
  }
  if (starts.size() <= room) return label;
  return room < kShortest ? "" : label.substr(0, starts[room - 1]) + "\xE2\x80\xA6";
}

// Warm for script and cool for the library. A function has one colour wherever it stands.
std::string colour_of(const CodeSite& function) {
  std::uint32_t hash = 0;
  for (const char c : function.function) hash = hash * 31 + static_cast<unsigned char>(c);
  const std::uint32_t shade = hash % 70;
  return function.module ? fmt::format("rgb(250,{},{})", 145 + shade, 90 + hash / 70 % 30)
                         : fmt::format("rgb({},{},240)", 130 + shade / 2, 175 + shade / 2);
}

class FlameGraph {
 public:
  explicit FlameGraph(const Profile& profile)
      : profile_(profile),
        labels_(function_labels(profile)),
        totals_(profile.chains.size()),
        callees_(profile.chains.size()) {
    for (auto i = static_cast<std::uint32_t>(profile.chains.size()); i-- > 1;) {
      const Profile::Chain& chain = profile.chains[i];
      totals_[i] += chain.own;
      totals_[chain.caller] += totals_[i];
      callees_[chain.caller].push_back(i);
    }
    place_callees(0, kMargin, 0);
  }

  std::string svg() const {
    const double height = kHeadingHeight + static_cast<double>(rows_) * kRowHeight + kMargin;
    pugi::xml_document document;
    const pugi::xml_node svg =
        add_element(document, "svg",
                    {{"xmlns", "http://www.w3.org/2000/svg"},
                     {"width", pixels(kPictureWidth)},
                     {"height", pixels(height)},
                     {"viewBox", fmt::format("0 0 {} {}", kPictureWidth, height)},
                     {"font-family", "monospace"},
                     {"font-size", "12"}});
    add_element(svg, "style", {}, "g:hover rect { stroke: #222 }");
    add_element(svg, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "#fdfcf8"}});
    add_element(svg, "text", {{"x", pixels(kMargin)}, {"y", "24"}, {"font-size", "16"}},
                fmt::format("Flame graph of {} ms", milliseconds(profile_.total)));
    add_element(svg, "text", {{"x", pixels(kMargin)}, {"y", "42"}, {"fill", "#555"}},
                "A box is as wide as its time, and stands on its caller. Script is orange, and "
                "the library blue. Point at a box for its figures.");
    for (const Box& box : boxes_) {
      draw(svg, box, height - kMargin - static_cast<double>(box.row + 1) * kRowHeight);
    }
    return xml_text(document);
  }

 private:
  const std::string& label_of(std::uint32_t chain) const {
    return labels_[profile_.chains[chain].function];
  }

  // The profiler bounds the depth of this recursion.
  void place_callees(std::uint32_t caller, double x, std::size_t row) {
    std::ranges::sort(callees_[caller],
                      [&](std::uint32_t a, std::uint32_t b) { return label_of(a) < label_of(b); });
    for (const std::uint32_t chain : callees_[caller]) {
      const double width =
          percentage(totals_[chain], profile_) / 100 * (kPictureWidth - 2 * kMargin);
      if (width >= kNarrowestBox) {
        boxes_.push_back({chain, x, width, row});
        rows_ = std::max(rows_, row + 1);
        place_callees(chain, x, row + 1);
      }
      x += width;
    }
  }

  void draw(pugi::xml_node svg, const Box& box, double y) const {
    const Profile::Chain& chain = profile_.chains[box.chain];
    const pugi::xml_node group = add_element(svg, "g", {});
    add_element(group, "title", {},
                fmt::format("{}: {} ms ({:.1f}%), of which {} ms its own", label_of(box.chain),
                            milliseconds(totals_[box.chain]),
                            percentage(totals_[box.chain], profile_), milliseconds(chain.own)));
    add_element(group, "rect",
                {{"x", pixels(box.x)},
                 {"y", pixels(y)},
                 {"width", pixels(std::max(box.width - 1, box.width / 2))},
                 {"height", pixels(kRowHeight - 1)},
                 {"rx", "2"},
                 {"fill", colour_of(profile_.sites[chain.function].code)}});
    if (const std::string label = fit(label_of(box.chain), box.width); !label.empty()) {
      add_element(group, "text", {{"x", pixels(box.x + kTextInset)}, {"y", pixels(y + 14)}}, label);
    }
  }

  const Profile& profile_;
  std::vector<std::string> labels_;
  std::vector<Profile::Time> totals_;  // By chain, as the callees are.
  std::vector<std::vector<std::uint32_t>> callees_;
  std::vector<Box> boxes_;
  std::size_t rows_ = 0;
};

}  // namespace

std::string flame_graph(const Profile& profile) { return FlameGraph(profile).svg(); }

}  // namespace ccs::tools
