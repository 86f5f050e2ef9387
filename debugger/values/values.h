// Makes, converts and stores the values of expressions. Each failure is a Refusal.
#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "runtime/debugging/frame_reader.h"

namespace ccs::debugger {

using saves::Layout;
using saves::LayoutId;

// What a value or a type is, as far as operators and parameters care.
enum class Sort { Void, Integer, Float, Text, Pointer, Aggregate };

class Values {
 public:
  explicit Values(FrameReader& frames);

  TypedValue nothing() const { return {void_}; }
  static TypedValue null() { return {}; }
  TypedValue integer(Word word) const { return {int_, word}; }
  TypedValue truth(bool is_true) const { return {bool_, to_word(is_true)}; }
  TypedValue real(Word bits) const { return {float_, bits}; }
  TypedValue text(std::string_view bytes);
  // A handle whose type only its object tells.
  TypedValue object(Address handle);

  const Layout& layout_of(const TypedValue& value) const { return layouts_[value.type]; }
  Sort sort_of(const TypedValue& value) const;
  bool is_true(const TypedValue& value);
  // The names of the value's struct and of its ancestors. Empty if it has none.
  std::vector<std::string> lineage_of(const TypedValue& value);

  // The word that stands for the value in a variable or a parameter of the type.
  Word convert(const TypedValue& value, LayoutId type);
  // The same where only the sort is known.
  Word convert(const TypedValue& value, Sort sort);
  // Gives the target with its new value.
  TypedValue store(const TypedValue& target, const TypedValue& value);

  // Keeps the value's object alive, if it has one, until let_go().
  TypedValue keep(const TypedValue& value);
  void let_go() { kept_.clear(); }

  ValueReader& reader;

 private:
  bool fits_pointer(const TypedValue& value, LayoutId type);
  LayoutId array_of(LayoutId element);
  LayoutId element_of(Address array);

  saves::Layouts& layouts_;
  Environment& env_;
  LayoutId void_, int_, short_, char_, bool_, float_;
  std::map<LayoutId, LayoutId> arrays_;
  std::deque<Retained> kept_;
};

}  // namespace ccs::debugger
