#include "tools/ccs/lsp/uri.h"

#include <fmt/core.h>

#include <charconv>

#include "support/ascii.h"

namespace ccs::lsp {
namespace {

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    const char* const end = digits.data() + digits.size();
    unsigned code = 0;
    const bool is_escape = text[at] == '%' && digits.size() == 2 &&
                           std::from_chars(digits.data(), end, code, 16).ptr == end;
    plain += is_escape ? static_cast<char>(code) : text[at];
    if (is_escape) at += 2;
  }
  return plain;
}

}  // namespace

std::optional<std::string> path_of_uri(std::string_view uri, bool is_windows) {
  constexpr std::string_view kScheme = "file:";
  if (ascii::lower(uri.substr(0, kScheme.size())) != kScheme) return std::nullopt;
  std::string path = without_escapes(uri.substr(kScheme.size()));
  if (path.starts_with("//localhost/")) path.erase(0, std::string_view("//localhost").size());
  if (path.starts_with("///")) path.erase(0, 2);
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
  if (path.starts_with("//") && !is_windows) return std::nullopt;
  if (is_windows && path.find(':') == 2) path = ascii::upper(path.substr(1, 1)) + path.substr(2);
  return path;
}

std::string uri_of_path(std::string_view path) {
  std::string uri = path.starts_with("//") ? "file:" : "file://";
  if (!path.starts_with('/')) uri += '/';
  for (std::size_t at = 0; at < path.size(); ++at) {
    const char c = path[at];
    const bool is_plain = ascii::is_word(c) || (c == ':' && at == 1) ||
                          std::string_view("/.-~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace ccs::lsp
