// A thing is an object of AGS's engine as the stand-in has it: a character, a button, an overlay.
// It has no fixed members, only values by name, so it serves for any type of any header. The static
// members of a struct, and the fields of a variable such as `game`, are a thing too.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ccscript/object.h"

namespace ccs::stand_in {

class Thing;
using ThingPtr = std::shared_ptr<Thing>;

struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
};

// What a script passes or gets. It starts as null, and is converted to whatever type is wanted.
class Value {
 public:
  Value() = default;
  template <std::integral Number>
  Value(Number number) : data_(static_cast<int>(number)) {}
  Value(float number) : data_(number) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(Thing* thing);
  Value(Point point) : data_(point) {}
  Value(Object object) : data_(std::move(object)) {}

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&data_);
  }
  bool is_null() const { return data_.index() == 0; }
  int number() const;
  float real() const;
  std::string text() const;
  Thing* thing() const;
  // As a script would write it.
  std::string spelling() const;

 private:
  std::variant<std::monostate, int, float, std::string, ThingPtr, Point, Object> data_;
};

// Every frame looks up thousands of names. Few of them have the same length and the same start, so
// this order seldom has to compare their text.
struct ShorterFirst {
  using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name.

  bool operator()(std::string_view a, std::string_view b) const {
    if (a.size() != b.size()) return a.size() < b.size();
    return !a.empty() && a[0] != b[0] ? a[0] < b[0] : a < b;
  }
};

template <typename T>
using ByName = std::map<std::string, T, ShorterFirst>;

// The key of an element, as in "Items[3]".
std::string indexed(std::string_view name, int index);

// How a thing starts. All games that are started from one project share it.
struct Part {
  std::string type{};
  int id = 0;
  std::string name{};
  ByName<Value> values{};
  ByName<std::string> handlers{};  // The function for each event.
  std::string script{};            // That has the handlers, if it is a module.
  std::vector<Part> parts{};       // A GUI's controls, a view's loops and so on.

  int number(std::string_view key) const;
};

class Thing : public std::enable_shared_from_this<Thing> {
 public:
  Thing(std::string its_type, int its_id, const Part& its_part)
      : type(std::move(its_type)), id(its_id), part(&its_part) {}

  // Null if it neither started with a value nor has been given one.
  const Value* find(std::string_view key) const;
  Value get(std::string_view key) const;
  int number(std::string_view key) const;
  bool is(std::string_view key) const { return number(key) != 0; }
  std::string text(std::string_view key) const { return get(key).text(); }
  Thing* thing(std::string_view key) const { return get(key).thing(); }
  void set(std::string_view key, Value value);

  // Its script name, or else an expression such as "hotspot[3]".
  std::string spelling() const;

  std::string type;
  int id;
  const Part* part;
  ByName<Value> values;      // Those that have been set.
  std::vector<Value> items;  // Of a character or a list box.
  std::vector<Thing*> children;
  Thing* parent = nullptr;
  bool exists = true;  // `object[5]` does not, in a room with fewer objects.
  bool is_lasting = false;
  raw::Word handle = 0;  // 0 while no script object stands for it.
};

// The type and its ancestors.
std::vector<std::string> lineage_of(const std::string& type);

// The name of the array that scripts have of this type, or empty.
std::string_view array_of(std::string_view type);
// The reverse.
std::string_view type_in_array(std::string_view array);

}  // namespace ccs::stand_in
