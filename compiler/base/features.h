// Questions about the dialect are all asked of the table in features.def.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ccscript/compiler.h"

namespace ccs::compiler {

enum class Feature : std::uint8_t {
#define CCS_FEATURE(name, dialect, description) name,
#include "compiler/base/features.def"
#undef CCS_FEATURE
};

struct FeatureInfo {
  Dialect dialect;
  std::string_view description;
};

inline constexpr std::array kFeatures = {
#define CCS_FEATURE(name, dialect, description) FeatureInfo{Dialect::dialect, description},
#include "compiler/base/features.def"
#undef CCS_FEATURE
};

constexpr const FeatureInfo& info(Feature feature) {
  return kFeatures[static_cast<std::size_t>(feature)];
}
constexpr bool has(Dialect dialect, Feature feature) { return info(feature).dialect == dialect; }

}  // namespace ccs::compiler
