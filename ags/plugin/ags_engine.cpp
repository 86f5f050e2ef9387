#include "ags/plugin/ags_engine.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace ccs::plugin {
namespace {

using OpenStream =
    std::unique_ptr<AgsStream, decltype([](AgsStream* stream) { stream->dispose(); })>;

}  // namespace

std::string AgsStream::read_up_to(std::uint64_t most) {
  const auto left = static_cast<std::uint64_t>(std::max<std::int64_t>(length() - position(), 0));
  std::string bytes(static_cast<std::size_t>(std::min(left, most)), '\0');
  bytes.resize(read(bytes.data(), bytes.size()));
  return bytes;
}

void AgsEngine::abort(const std::string& reason) const {
  call<void>(0, 0, reason.c_str());
  std::abort();
}

// A variadic function has the plain calling convention on every system.
void AgsEngine::log(AgsLog level, std::string_view text) const {
  if (text.ends_with('\n')) text.remove_suffix(1);
  using Function = void (*)(void*, AgsLog, const char*, ...);
  reinterpret_cast<Function>(function_at(94, 100))(object_, level, "%s", std::string(text).c_str());
}

AgsStream* AgsEngine::open(const std::string& path) const {
  constexpr int kExisting = 1;
  constexpr int kForReading = 1;
  return call<AgsStream*>(92, 98, path.c_str(), kExisting, kForReading);
}

std::optional<std::string> AgsEngine::read_file(const std::string& path, std::uint64_t most) const {
  const OpenStream stream(open(path));
  return stream ? std::optional(stream->read_up_to(most)) : std::nullopt;
}

std::optional<std::uint64_t> AgsEngine::size_of_file(const std::string& path) const {
  const OpenStream stream(open(path));
  return stream ? std::optional(static_cast<std::uint64_t>(stream->length())) : std::nullopt;
}

}  // namespace ccs::plugin
