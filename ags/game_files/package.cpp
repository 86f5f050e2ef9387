// A package is a signature, a version, an index and the assets' bytes. One that is split has the
// index in its first part only. Several versions scramble the names, or the whole index.
#include "ags/game_files/package.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ags/game_files/field_reader.h"
#include "support/os/files.h"

namespace ccs::game_files {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kPackageMarkSize = 5;
constexpr std::string_view kAppendedMark = "CLIB\1\2\3\4SIGE";

// Nothing says how long an index is, so more is read until it is whole.
constexpr std::uint64_t kFirstIndexSize = 64 << 10;
constexpr std::uint64_t kLargestIndexSize = 32 << 20;
constexpr std::uint32_t kMostParts = 256;  // An asset has one byte for its part.

enum class PackageVersion : std::uint8_t {
  OneFile = 6,
  Split = 10,
  ScrambledNames = 11,
  ScrambledNames2 = 15,
  LongNames = 20,
  ScrambledIndex = 21,
  LongOffsets = 30,
};

// The name ends at the first NUL that is left once the key has been taken off its bytes.
std::string unscrambled_name(std::string_view bytes) {
  constexpr std::string_view kKey = "My\x01\xDE\x04Jibzle";
  std::string name(bytes);
  for (std::size_t i = 0; i < name.size(); ++i) {
    name[i] = static_cast<char>(name[i] - kKey[i % kKey.size()]);
  }
  return name.substr(0, name.find('\0'));
}

// Each byte has a number of the random generator of Microsoft's C library added to it.
std::string unscrambled_index(std::string_view bytes, std::uint32_t seed) {
  std::uint32_t state = seed + 9'338'638;
  std::string plain(bytes);
  for (char& byte : plain) {
    state = state * 214'013 + 2'531'011;
    byte = static_cast<char>(static_cast<std::uint8_t>(byte) - (state >> 16));
  }
  return plain;
}

class IndexReader {
 public:
  IndexReader(std::string_view bytes, const Subject& subject)
      : subject_(subject), in_(bytes, subject, "index"), size_(bytes.size()) {}

  CompiledGame read() && {
    in_.take(kPackageMarkSize);
    version_ = in_.value<PackageVersion>();
    game_.package_version = static_cast<std::uint8_t>(version_);
    switch (version_) {
      case PackageVersion::OneFile: read_one_file(); break;
      case PackageVersion::Split:
      case PackageVersion::ScrambledNames:
      case PackageVersion::ScrambledNames2:
      case PackageVersion::LongNames:
      case PackageVersion::ScrambledIndex:
      case PackageVersion::LongOffsets: read_split(); break;
      default: in_.refuse(fmt::format("no package has the version {}", game_.package_version));
    }
    return std::move(game_);
  }

 private:
  // The assets follow the index, with nothing between them.
  void read_one_file() {
    constexpr std::size_t kNameSize = 13;
    const auto shift = in_.value<char>();
    in_.take(1);
    const std::uint32_t count = in_.value<std::uint16_t>();
    in_.take(kNameSize);  // A password.
    for (std::uint32_t i = 0; i < count; ++i) {
      std::string name(in_.fixed_text(kNameSize));
      for (char& c : name) c = static_cast<char>(c - shift);
      game_.assets.push_back({std::move(name)});
    }
    for (Asset& asset : game_.assets) asset.size = in_.word();
    in_.take(2 * std::uint64_t{count});  // Flags.
    std::uint64_t offset = size_ - in_.rest().size();
    for (Asset& asset : game_.assets) asset.offset = std::exchange(offset, offset + asset.size);
  }

  void read_split() {
    if (const auto part = in_.value<std::uint8_t>(); part != 0) {
      throw_error(Problem::NotACompiledGame,
                  fmt::format("this is part {} of a split package, and only the game's main file "
                              "says what it holds",
                              part),
                  subject_.path);
    }
    if (version_ == PackageVersion::LongOffsets) in_.word();  // Unused flags.
    if (version_ == PackageVersion::ScrambledIndex) {
      const std::uint32_t seed = in_.word();
      plain_ = unscrambled_index(in_.rest(), seed);
      in_ = FieldReader(plain_, subject_, "index");
    }
    read_parts();
    for (std::uint32_t left = read_asset_count(); left > 0; --left) {
      Asset& asset = game_.assets.emplace_back(Asset{in_.name(read_name())});
      if (version_ != PackageVersion::LongOffsets) continue;
      asset.file = in_.value<std::uint8_t>();
      asset.offset = in_.value<std::uint64_t>();
      asset.size = in_.value<std::uint64_t>();
    }
    if (version_ == PackageVersion::LongOffsets) return;
    for (Asset& asset : game_.assets) asset.offset = in_.word();
    for (Asset& asset : game_.assets) asset.size = in_.word();
    for (Asset& asset : game_.assets) asset.file = in_.value<std::uint8_t>();
  }

  void read_parts() {
    constexpr std::size_t kShortNameSize = 20;
    const std::uint32_t count = in_.word();
    if (count > kMostParts) in_.refuse(fmt::format("it would have {} parts", count));
    for (std::uint32_t i = 0; i < count; ++i) {
      const bool is_short = version_ < PackageVersion::LongNames;
      game_.files.push_back(in_.name(is_short ? in_.fixed_text(kShortNameSize) : in_.c_text()));
    }
  }

  // Checked against the bytes that are left, so that a false count allocates little.
  std::uint32_t read_asset_count() {
    constexpr std::uint64_t kLeastSize = 10;
    const std::uint32_t count = in_.word();
    FieldReader(in_).take(count * kLeastSize);
    return count;
  }

  std::string read_name() {
    constexpr std::size_t kShortNameSize = 25;
    constexpr std::uint32_t kLengthFactor = 5;
    if (version_ == PackageVersion::Split) return std::string(in_.fixed_text(kShortNameSize));
    if (version_ < PackageVersion::LongNames) return unscrambled_name(in_.take(kShortNameSize));
    if (version_ > PackageVersion::LongNames) return std::string(in_.c_text());
    return unscrambled_name(in_.take(in_.value<std::uint16_t>() / kLengthFactor));
  }

  const Subject& subject_;
  FieldReader in_;
  std::size_t size_;
  PackageVersion version_{};
  std::string plain_;
  CompiledGame game_;
};

CompiledGame read_index(const Subject& subject, std::uint64_t start) {
  for (std::uint64_t size = kFirstIndexSize;; size *= 8) {
    const std::string bytes = *read_part_of_file(subject.path, start, size);
    Result<CompiledGame> game = as_result([&] { return IndexReader(bytes, subject).read(); });
    const bool may_go_on = !game && is(game.diagnostics().front(), Problem::DamagedGame) &&
                           bytes.size() == size && size < kLargestIndexSize;
    if (!may_go_on) return *std::move(game);
  }
}

}  // namespace

bool is_package(std::string_view start) {
  return start.starts_with("CLIB\x1A") || start.starts_with("CLIB\0"sv);
}

Diagnostic ends_before(const Asset& asset, const std::string& path) {
  return diagnose(
      Problem::DamagedGame,
      fmt::format("the package is cut short or damaged: the file ends before {} does", asset.name),
      {path});
}

std::optional<std::uint64_t> find_package(const std::string& path) {
  const auto starts_at = [&](std::uint64_t offset) {
    return is_package(*read_part_of_file(path, offset, kPackageMarkSize));
  };
  if (starts_at(0)) return 0;

  constexpr std::uint64_t kEndSize = sizeof(std::uint64_t) + kAppendedMark.size();
  const std::uint64_t size = *size_of_file(path);
  const std::string end = *read_part_of_file(path, size - std::min(size, kEndSize), kEndSize);
  if (end.size() < kEndSize || !end.ends_with(kAppendedMark)) return std::nullopt;

  // The offset before the mark has 64 bits or, before version 30, 32.
  const Subject subject{path, "the package"};
  const auto offset = FieldReader(end, subject, "end").value<std::uint64_t>();
  if (starts_at(offset)) return offset;
  if (starts_at(offset >> 32)) return offset >> 32;
  subject.refuse("it does not start where the end of the file says");
}

CompiledGame read_package(const std::string& path, std::uint64_t start) {
  const Subject subject{path, "the package"};
  CompiledGame game = read_index(subject, start);
  // The main file may have been renamed.
  if (game.files.empty()) game.files.emplace_back();
  game.files.front() = path;

  const std::uint64_t size = *size_of_file(path) - start;
  for (Asset& asset : game.assets) {
    if (asset.file >= game.files.size()) {
      subject.refuse(fmt::format("it has no part {}, where {} would be", asset.file, asset.name));
    }
    if (asset.file != 0) continue;
    if (asset.offset > size || asset.size > size - asset.offset) {
      throw Error({ends_before(asset, path)});
    }
    asset.offset += start;
  }
  return game;
}

}  // namespace ccs::game_files
