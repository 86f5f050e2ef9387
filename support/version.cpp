#include "support/version.h"

#include <algorithm>
#include <array>

#include "support/ascii.h"

namespace ccs {

std::optional<VersionNumber> VersionNumber::parse(std::string_view text) {
  VersionNumber version;
  text = text.substr(0, text.find('+'));
  if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
    version.label_ = text.substr(dash + 1);
    if (version.label_.empty()) return std::nullopt;
    text = text.substr(0, dash);
  }
  for (std::size_t at = 0; at <= text.size();) {
    const std::size_t end = std::min(text.find('.', at), text.size());
    const auto part = ascii::parse_number<std::uint32_t>(text.substr(at, end - at));
    if (!part) return std::nullopt;
    version.parts_.push_back(*part);
    at = end + 1;
  }
  while (!version.parts_.empty() && version.parts_.back() == 0) version.parts_.pop_back();
  return version;
}

std::strong_ordering VersionNumber::operator<=>(const VersionNumber& other) const {
  if (parts_ != other.parts_) return parts_ <=> other.parts_;
  if (label_.empty() || other.label_.empty()) return label_.empty() <=> other.label_.empty();
  return label_ <=> other.label_;
}

std::optional<VersionCondition> VersionCondition::parse(std::string_view text) {
  constexpr std::array<std::string_view, 6> kRelations = {">=", ">", "=", "==", "<=", "<"};
  VersionCondition condition;
  if (text.empty()) return condition;

  const std::string_view relation = text.substr(0, text.find_first_not_of("<=>"));
  const auto bound = VersionNumber::parse(ascii::trim(text.substr(relation.size())));
  if (!bound || std::ranges::count(kRelations, relation) == 0) return std::nullopt;
  condition.bound_ = *bound;
  condition.allows_older_ = relation.starts_with('<');
  condition.allows_same_ = relation.ends_with('=');
  condition.allows_newer_ = relation.starts_with('>');
  return condition;
}

VersionCondition::Verdict VersionCondition::judge(const VersionNumber& version) const {
  if (version < bound_) return allows_older_ ? Verdict::Met : Verdict::TooOld;
  if (version > bound_) return allows_newer_ ? Verdict::Met : Verdict::TooNew;
  if (allows_same_) return Verdict::Met;
  return allows_newer_ ? Verdict::TooOld : Verdict::TooNew;
}

}  // namespace ccs
