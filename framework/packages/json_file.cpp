#include "framework/packages/json_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "support/nearest_name.h"

namespace ccs::packages {
namespace {

using Kind = Json::value_t;

// Far beyond any manifest. The JSON parser takes quadratic time over fields, and recurses to copy.
constexpr int kDeepestNesting = 8;
constexpr std::size_t kMostFields = 64;

Json parse_within_limits(const JsonFile& file, std::string_view text) {
  std::vector<std::set<std::string>> keys;  // Of each object that is open.
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kDeepestNesting) file.refuse("it is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event != Json::parse_event_t::key) {
      return event == Json::parse_event_t::object_start ||
             event == Json::parse_event_t::array_start;
    }
    const auto key = value.get<std::string>();
    if (!keys.back().insert(key).second) file.refuse(fmt::format("'{}' is given twice", key));
    if (keys.back().size() > kMostFields) file.refuse("it has too many fields");
    return true;
  };
  // The JSON parser would stop there, and ignore the rest.
  if (text.find('\0') != std::string_view::npos) file.refuse("it is not UTF-8 text");
  try {
    // With a callback, each object costs a pass over the list that holds it. So that keeps nothing.
    std::ignore = Json::parse(text, check);
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();  // It starts with a number in brackets.
    file.refuse(fmt::format("it is not JSON: {}", reason.substr(reason.find("] ") + 2)));
  }
}

const Json& field(const JsonFile& file, const Json& object, const char* key, Kind kind,
                  std::string_view expected) {
  const auto found = object.find(key);
  if (found == object.end()) file.refuse(fmt::format("it has no field '{}'", key));
  if (found->type() != kind) file.refuse(fmt::format("'{}' must be {}", key, expected));
  return *found;
}

const Json& list(const JsonFile& file, const Json& object, const char* key, Kind kind,
                 std::string_view expected) {
  const Json& items = field(file, object, key, Kind::array, expected);
  for (const Json& item : items) {
    if (item.type() != kind) file.refuse(fmt::format("'{}' must be {}", key, expected));
  }
  return items;
}

}  // namespace

Json JsonFile::parse(std::string_view bytes) const {
  Json json = parse_within_limits(*this, bytes);
  if (!json.is_object()) refuse("it is not a JSON object");
  return json;
}

void JsonFile::allow_only(const Json& object, std::initializer_list<std::string_view> keys) const {
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (std::ranges::count(keys, entry.key()) != 0) continue;
    NearestName nearest(entry.key());
    for (const std::string_view key : keys) nearest.consider(key);
    refuse(fmt::format("there is no field '{}'{}", entry.key(), nearest.as_question()));
  }
}

bool JsonFile::flag(const Json& object, const char* key) const {
  return field(*this, object, key, Kind::boolean, "true or false");
}

std::uint32_t JsonFile::number(const Json& object, const char* key) const {
  const std::uint64_t value = field(*this, object, key, Kind::number_unsigned, "a whole number");
  if (value > UINT32_MAX) refuse(fmt::format("'{}' is too large", key));
  return static_cast<std::uint32_t>(value);
}

std::string JsonFile::text(const Json& object, const char* key) const {
  return field(*this, object, key, Kind::string, "a text");
}

std::vector<std::string> JsonFile::texts(const Json& object, const char* key) const {
  return list(*this, object, key, Kind::string, "a list of texts");
}

const Json& JsonFile::object(const Json& outer, const char* key) const {
  return field(*this, outer, key, Kind::object, "an object");
}

const Json& JsonFile::objects(const Json& outer, const char* key) const {
  return list(*this, outer, key, Kind::object, "a list of objects");
}

}  // namespace ccs::packages
