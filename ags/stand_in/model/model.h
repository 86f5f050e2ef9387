// What the API's functions do. An attribute that is not listed just remembers its value, and any
// other function does nothing.
#pragma once

#include <initializer_list>
#include <span>
#include <type_traits>

#include "ags/stand_in/model/world.h"

namespace ccs::stand_in {

struct Call;
using Behaviour = Value (*)(Call&);

// A function, or one accessor of an attribute or a field.
struct Member {
  enum class Kind { Function, Getter, Setter };

  std::string name;   // As it is imported: "Wait", "Character::Say" or "GUI::get_X".
  std::string owner;  // The struct, or empty.
  std::string key;    // "Wait", "Say" or "X".
  Kind kind = Kind::Function;
  Behaviour behaviour = nullptr;

  // As in "Character.Say".
  std::string spelling() const { return owner.empty() ? key : owner + '.' + key; }
};

class Model {
 public:
  // `names` has spaces between its parts, and each of those is like "Wait,WaitKey" or
  // "GUI,Overlay::get_X,get_Y". The lambda takes a Call&, and may return a value.
  template <typename Lambda>
  void add(std::string_view names, Lambda /*lambda*/) {
    add_behaviour(names, [](Call& call) -> Value {
      if constexpr (std::is_void_v<std::invoke_result_t<Lambda, Call&>>) {
        Lambda()(call);
        return {};
      } else {
        return Lambda()(call);
      }
    });
  }
  void add_behaviour(std::string_view names, Behaviour behaviour);

  Member find(std::string_view name) const;

 private:
  ByName<Behaviour> behaviours_;
};

struct Call {
  World& world;
  const Member& member;
  Thing& self;  // For what is static, the struct's own thing.
  std::span<const Value> arguments;
  bool is_guess = false;  // AGS's engine may well give something else.

  // Older headers have fewer parameters.
  Value value(std::size_t index) const;
  int number(std::size_t index, int if_absent = 0) const;
  Point point(std::size_t index) const { return {number(index), number(index + 1)}; }
  // These two throw the script error for null.
  std::string text(std::size_t index) const;
  Thing& thing(std::size_t index) const;

  // The key among the thing's values that an accessor is about.
  std::string key() const;
  // Sets these to the arguments, from the first on.
  void assign(std::initializer_list<std::string_view> keys, std::size_t first = 0) const;
  Value guess(Value result);

  Value run();
  // Has another function do the work.
  Value forward(std::string_view name, Thing& object, const std::vector<Value>& values);
};

// For use outside any call.
Value invoke(World& world, std::string_view name, Thing& self, const std::vector<Value>& values);

// All that the stand-in knows of AGS's API.
Model model_of_engine();

}  // namespace ccs::stand_in
