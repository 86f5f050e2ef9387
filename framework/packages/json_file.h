// The little JSON that manifests need. Only json.cpp includes the library, which is slow to build.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ccs::packages {

// Says what is wrong with a file, without naming it.
struct BadJson : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One object. Each member throws BadJson for a field that is missing or of another type.
class JsonReader {
 public:
  explicit JsonReader(std::string_view text);

  // Names a field that is none of these, with the one that may have been meant.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  bool has(const char* key) const;
  bool flag(const char* key) const;
  std::uint32_t number(const char* key) const;
  std::string text(const char* key) const;
  std::vector<std::string> texts(const char* key) const;
  JsonReader object(const char* key) const;
  std::vector<JsonReader> objects(const char* key) const;

 private:
  explicit JsonReader(std::shared_ptr<const nlohmann::ordered_json> object);

  std::shared_ptr<const nlohmann::ordered_json> object_;
};

// One object, whose fields stay in the order in which they are added.
class JsonWriter {
 public:
  JsonWriter();

  JsonWriter& add(const char* key, bool flag);
  JsonWriter& add(const char* key, std::uint32_t number);
  JsonWriter& add(const char* key, const std::string& text);
  JsonWriter& add(const char* key, const std::vector<std::string>& texts);
  JsonWriter& add(const char* key, const JsonWriter& object);
  JsonWriter& add(const char* key, const std::vector<JsonWriter>& objects);

  std::string text() const;

 private:
  std::shared_ptr<nlohmann::ordered_json> object_;
};

}  // namespace ccs::packages
