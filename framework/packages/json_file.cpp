#include "framework/packages/json_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "support/nearest_name.h"

namespace ccs::packages {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Json::value_t;

// Far beyond any manifest. The library takes quadratic time over fields, and recurses to copy.
constexpr int kDeepestNesting = 8;
constexpr std::size_t kMostFields = 64;

Json parse(std::string_view text) {
  std::vector<std::set<std::string>> keys;  // Of each object that is open.
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kDeepestNesting) throw BadJson("it is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event != Json::parse_event_t::key) {
      return event == Json::parse_event_t::object_start ||
             event == Json::parse_event_t::array_start;
    }
    const auto key = value.get<std::string>();
    if (!keys.back().insert(key).second) throw BadJson(fmt::format("'{}' is given twice", key));
    if (keys.back().size() > kMostFields) throw BadJson("it has too many fields");
    return true;
  };
  // The library would stop there, and ignore the rest.
  if (text.find('\0') != std::string_view::npos) throw BadJson("it is not UTF-8 text");
  try {
    // With a callback, each object costs a pass over the list that holds it. So that keeps nothing.
    std::ignore = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();  // It starts with a number in brackets.
    throw BadJson(fmt::format("it is not JSON: {}", reason.substr(reason.find("] ") + 2)));
  }
}

const Json& field(const Json& object, const char* key, Kind kind, std::string_view expected) {
  const auto found = object.find(key);
  if (found == object.end()) throw BadJson(fmt::format("it has no field '{}'", key));
  if (found->type() != kind) throw BadJson(fmt::format("'{}' must be {}", key, expected));
  return *found;
}

const Json& list(const Json& object, const char* key, Kind kind, std::string_view expected) {
  const Json& items = field(object, key, Kind::array, expected);
  for (const Json& item : items) {
    if (item.type() != kind) throw BadJson(fmt::format("'{}' must be {}", key, expected));
  }
  return items;
}

}  // namespace

JsonReader::JsonReader(std::string_view text) : JsonReader(std::make_shared<Json>(parse(text))) {
  if (!object_->is_object()) throw BadJson("it is not a JSON object");
}

JsonReader::JsonReader(std::shared_ptr<const Json> object) : object_(std::move(object)) {}

void JsonReader::allow_only(std::initializer_list<std::string_view> keys) const {
  for (auto entry = object_->begin(); entry != object_->end(); ++entry) {
    if (std::ranges::count(keys, entry.key()) != 0) continue;
    NearestName nearest(entry.key());
    for (const std::string_view key : keys) nearest.consider(key);
    throw BadJson(fmt::format("there is no field '{}'{}", entry.key(), nearest.as_question()));
  }
}

bool JsonReader::has(const char* key) const { return object_->contains(key); }

bool JsonReader::flag(const char* key) const {
  return field(*object_, key, Kind::boolean, "true or false").get<bool>();
}

std::uint32_t JsonReader::number(const char* key) const {
  const auto value =
      field(*object_, key, Kind::number_unsigned, "a whole number").get<std::uint64_t>();
  if (value > UINT32_MAX) throw BadJson(fmt::format("'{}' is too large", key));
  return static_cast<std::uint32_t>(value);
}

std::string JsonReader::text(const char* key) const {
  return field(*object_, key, Kind::string, "a text").get<std::string>();
}

std::vector<std::string> JsonReader::texts(const char* key) const {
  return list(*object_, key, Kind::string, "a list of texts").get<std::vector<std::string>>();
}

JsonReader JsonReader::object(const char* key) const {
  return JsonReader(
      std::shared_ptr<const Json>(object_, &field(*object_, key, Kind::object, "an object")));
}

std::vector<JsonReader> JsonReader::objects(const char* key) const {
  std::vector<JsonReader> readers;
  for (const Json& item : list(*object_, key, Kind::object, "a list of objects")) {
    readers.push_back(JsonReader(std::shared_ptr<const Json>(object_, &item)));
  }
  return readers;
}

JsonWriter::JsonWriter() : object_(std::make_shared<Json>(Json::object())) {}

JsonWriter& JsonWriter::add(const char* key, bool flag) {
  (*object_)[key] = flag;
  return *this;
}

JsonWriter& JsonWriter::add(const char* key, std::uint32_t number) {
  (*object_)[key] = number;
  return *this;
}

JsonWriter& JsonWriter::add(const char* key, const std::string& text) {
  (*object_)[key] = text;
  return *this;
}

JsonWriter& JsonWriter::add(const char* key, const std::vector<std::string>& texts) {
  (*object_)[key] = texts;
  return *this;
}

JsonWriter& JsonWriter::add(const char* key, const JsonWriter& object) {
  (*object_)[key] = *object.object_;
  return *this;
}

JsonWriter& JsonWriter::add(const char* key, const std::vector<JsonWriter>& objects) {
  Json& items = (*object_)[key] = Json::array();
  for (const JsonWriter& object : objects) items.push_back(*object.object_);
  return *this;
}

std::string JsonWriter::text() const {
  return object_->dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ccs::packages
