// Reads a manifest. Its members throw Error for text that is not JSON, and for a field that is
// missing or of another type.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics.h"
#include "support/json.h"

namespace ccs::packages {

struct JsonFile {
  [[noreturn]] void refuse(const std::string& reason) const {
    throw_error(problem, preface + reason, path);
  }

  // It must be one object.
  Json parse(std::string_view bytes) const;
  // Names a field that is none of these, with the one that may have been meant.
  void allow_only(const Json& object, std::initializer_list<std::string_view> keys) const;

  bool flag(const Json& object, const char* key) const;
  std::uint32_t number(const Json& object, const char* key) const;
  std::string text(const Json& object, const char* key) const;
  std::vector<std::string> texts(const Json& object, const char* key) const;
  const Json& object(const Json& outer, const char* key) const;
  const Json& objects(const Json& outer, const char* key) const;

  Problem problem;
  std::string path;
  std::string preface{};  // Of each message.
};

}  // namespace ccs::packages
