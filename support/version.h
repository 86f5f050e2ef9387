// Versions such as "1.2.0" and "2.0-beta", and conditions on them such as ">=1.2".
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ccs {

// Parts that are left out are 0. A version with a "-label" comes before the one without, and a
// "+build" does not count.
class VersionNumber {
 public:
  static std::optional<VersionNumber> parse(std::string_view text);

  std::strong_ordering operator<=>(const VersionNumber& other) const;
  bool operator==(const VersionNumber&) const = default;

 private:
  std::vector<std::uint32_t> parts_;  // Without zeros at the end.
  std::string label_;
};

// Nothing, which any version meets, or one of >= > = == <= < and a version.
class VersionCondition {
 public:
  enum class Verdict { Met, TooOld, TooNew };

  static std::optional<VersionCondition> parse(std::string_view text);

  Verdict judge(const VersionNumber& version) const;

 private:
  VersionNumber bound_;
  bool allows_older_ = true;
  bool allows_same_ = true;
  bool allows_newer_ = true;
};

}  // namespace ccs
