#include "ags/saved_game/saved_game.h"

#include <zlib.h>

#include <cstdint>

#include "support/ascii.h"
#include "support/bytes.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

constexpr std::string_view kSaveSignature = "Adventure Game Studio saved game v2";
// The plugins' part is the last.
constexpr std::string_view kOpeningTag = "<Plugin Data>";
constexpr std::string_view kClosingTags = "</Plugin Data></Components>";

[[noreturn]] void refuse_saved_game() {
  throw_error(Problem::DamagedSave, "the saved game is damaged");
}

struct RefuseSavedGame {
  [[noreturn]] void operator()(std::uint64_t, std::size_t, std::string_view) const {
    refuse_saved_game();
  }
};
using SavedGameReader = ByteReader<std::string_view, RefuseSavedGame>;

// The format of AGS 3.6.3 came to AGS 4 with 4.0.0.18.
bool may_be_compressed(std::uint32_t version) {
  return (version >= 3'060'300 && version < 3'999'999) || version >= 4'000'018;
}

std::string inflated(std::string_view bytes, std::uint32_t size) {
  constexpr std::uint64_t kGreatestRatio = 1032;  // Of the method.
  if (size > bytes.size() * kGreatestRatio) refuse_saved_game();
  std::string whole(size, '\0');
  uLongf length = size;
  if (uncompress(reinterpret_cast<Bytef*>(whole.data()), &length,
                 reinterpret_cast<const Bytef*>(bytes.data()),
                 static_cast<uLong>(bytes.size())) != Z_OK ||
      length != size) {
    refuse_saved_game();
  }
  return whole;
}

// `rest` follows an opening tag. Nothing if that was only part of some other data.
std::optional<std::string> read_last_part(std::string_view rest, std::uint32_t version) {
  const bool is_new = may_be_compressed(version);
  const std::size_t header_size = (is_new ? 6 : 3) * sizeof(std::uint32_t);
  if (rest.size() < header_size) return std::nullopt;
  SavedGameReader in(rest);
  if (is_new) in.word();  // The size of the header.
  const bool is_compressed = is_new && (in.word() & 1U) != 0;
  const bool has_names = in.word() != 0;  // By the part's version: since AGS 3.6.1.
  const std::uint32_t size = in.word();
  const std::uint32_t whole_size = in.word();
  rest.remove_prefix(header_size);
  if (size != rest.size()) return std::nullopt;
  if (!has_names) return std::string(sizeof(std::uint32_t), '\0');  // As if no plugin had data.
  return is_compressed ? inflated(rest, whole_size) : std::string(rest);
}

}  // namespace

bool is_save_of_game(std::string_view bytes, std::string_view guid) {
  constexpr std::size_t kLongestHeader = 1024;  // Up to the GUID.
  return bytes.starts_with(kSaveSignature) &&
         bytes.substr(0, kLongestHeader).find(guid) != std::string_view::npos;
}

std::optional<std::string> find_plugin_data(std::string_view bytes, std::string_view plugin) {
  if (!bytes.starts_with(kSaveSignature) || !bytes.ends_with(kClosingTags)) {
    // A game can choose to save without its plugins.
    if (bytes.ends_with("</Components>")) return std::nullopt;
    refuse_saved_game();
  }
  const std::uint32_t version = SavedGameReader(bytes.substr(kSaveSignature.size())).word();
  bytes.remove_suffix(kClosingTags.size());
  std::optional<std::string> part;
  for (std::size_t at = 0; !part; at += kOpeningTag.size()) {
    at = bytes.find(kOpeningTag, at);
    if (at == std::string_view::npos) refuse_saved_game();
    part = read_last_part(bytes.substr(at + kOpeningTag.size()), version);
  }
  SavedGameReader in(*part);
  for (std::uint32_t left = in.word(); left > 0; --left) {
    const std::string_view name = in.text_after_length();
    const std::string_view data = in.text_after_length();
    if (ascii::lower(name) == plugin) return std::string(data);
  }
  return std::nullopt;
}

}  // namespace ccs
