#include "framework/packages/sha256.h"

#include <fmt/format.h>
#include <mbedtls/md.h>

#include <array>
#include <stdexcept>

namespace ccs {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, 32> digest{};
  if (mbedtls_md(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256),
                 reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                 digest.data()) != 0) {
    throw std::runtime_error("this build of Mbed TLS has no SHA-256");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace ccs
