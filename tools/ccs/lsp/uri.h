// Between the URIs of editors and our paths.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/os/paths.h"

namespace ccs::lsp {

// With slashes, and a drive's letter in upper case. Nothing unless it is an absolute `file:` URI.
std::optional<std::string> path_of_uri(std::string_view uri, bool is_windows = kIsWindows);
std::string uri_of_path(std::string_view path);

}  // namespace ccs::lsp
