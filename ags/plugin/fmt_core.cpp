// Debian has fmt only as a shared library, which players lack. This makes the few functions that
// <fmt/core.h> leaves to that library part of the plugin.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace ccs::plugin {

[[gnu::used]] extern const auto kFormatFunction =
    static_cast<std::string (*)(fmt::string_view, fmt::format_args)>(fmt::vformat);

}  // namespace ccs::plugin
