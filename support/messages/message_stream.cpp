#include "support/messages/message_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "support/ascii.h"
#include "support/os/process.h"
#include "support/unicode_text.h"

namespace ccs {
namespace {

constexpr std::string_view kLengthField = "content-length:";

// Copying and printing JSON recurse, so the depth is measured before anything is built.
bool is_nested_too_deeply(std::string_view json) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < json.size() && depth <= MessageReader::kDeepestMessage; ++i) {
    const char c = json[i];
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return depth > MessageReader::kDeepestMessage;
}

// Editors send what their buffers hold, even half a surrogate pair or a byte that is not UTF-8.
// Each becomes U+FFFD, as to lose the message would put all later edits in the wrong places.
std::string with_valid_text(std::string_view json) {
  const auto is_surrogate = [&](std::size_t at, std::string_view second_digits) {
    return at + 6 <= json.size() && json[at] == '\\' && json[at + 1] == 'u' &&
           (json[at + 2] == 'd' || json[at + 2] == 'D') &&
           second_digits.find(json[at + 3]) != std::string_view::npos;
  };
  std::string valid;
  std::size_t invalid = find_invalid_utf8(json);
  for (std::size_t at = 0, size = 0; at < json.size(); at += size) {
    const bool is_pair = is_surrogate(at, "89abAB") && is_surrogate(at + 6, "cdefCDEF");
    const bool is_half = !is_pair && is_surrogate(at, "89abcdefABCDEF");
    size = json[at] == '\\' ? 2 : 1;
    if (is_pair || is_half) size = is_pair ? 12 : 6;
    valid += is_half || at == invalid ? "\xEF\xBF\xBD" : json.substr(at, size);
    if (at == invalid) invalid = find_invalid_utf8(json, at + 1);
  }
  return valid;
}

MessageReader::Message unreadable_message(std::string problem) {
  return {nullptr, std::move(problem)};
}

}  // namespace

MessageReader MessageReader::of_standard_input() {
  prepare_standard_streams();
  return MessageReader(
      [](char* buffer, std::size_t size) { return std::fread(buffer, 1, size, stdin); });
}

std::optional<MessageReader::Message> MessageReader::next() {
  std::optional<std::string> length;
  while (const std::optional<std::string> line = read_line()) {
    if (const std::size_t field = ascii::lower(*line).rfind(kLengthField);
        field != std::string::npos) {
      length = ascii::trim(std::string_view(*line).substr(field + kLengthField.size()));
    } else if (length && ascii::trim(*line).empty()) {
      const std::optional<std::size_t> size = ascii::parse_number<std::size_t>(*length);
      return size ? read_body(*size) : unreadable_message("the Content-Length is not a number");
    }
  }
  return std::nullopt;
}

// Of a long line only the end is kept, which is where a header follows a body that was skipped.
std::optional<std::string> MessageReader::read_line() {
  constexpr std::size_t kKept = 256;
  std::string line;
  for (char c = 0; read_(&c, 1) == 1;) {
    if (c == '\n') return line;
    if (line.size() == 2 * kKept) line.erase(0, kKept);
    line += c;
  }
  return std::nullopt;
}

// The memory grows with what arrives, and not with what the header promises.
std::optional<MessageReader::Message> MessageReader::read_body(std::size_t length) {
  constexpr std::size_t kChunk = 1 << 16;
  if (length > kLongestMessage) {
    return unreadable_message(
        fmt::format("a message has {} bytes, and the limit is {}", length, kLongestMessage));
  }
  std::string body;
  while (body.size() < length) {
    const std::size_t had = body.size();
    body.resize(had + std::min(kChunk, length - had));
    body.resize(had + read_(&body[had], body.size() - had));
    if (body.size() == had) return std::nullopt;
  }
  if (is_nested_too_deeply(body)) {
    return unreadable_message(
        fmt::format("a message is nested more than {} deep", kDeepestMessage));
  }
  Json json = Json::parse(body, nullptr, false);
  if (json.is_discarded()) json = Json::parse(with_valid_text(body), nullptr, false);
  if (!json.is_object()) return unreadable_message("a message is not a JSON object");
  return Message{std::move(json), {}};
}

std::string frame_message(const Json& message) {
  const std::string body = json_text(message);
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

}  // namespace ccs
