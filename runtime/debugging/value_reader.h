// Reads typed values out of the arena, with the layouts that saves use too. Neither the memory nor
// a module's description of it is trusted: at worst, a value makes no sense.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "ccscript/debugging.h"
#include "runtime/saves/catalog.h"

namespace ccs {

class ValueReader {
 public:
  explicit ValueReader(saves::Catalog& catalog)
      : catalog_(catalog), layouts_(catalog.layouts()), env_(catalog.engine_state().env) {}

  // The value that lies at the address.
  DebugValue read(std::string name, saves::LayoutId layout, Address address);
  // The object or, for an old string, the text that the word leads to.
  DebugValue follow(std::string name, saves::LayoutId layout, Address target);

  DebugValue member(const DebugValue& value, std::size_t index);
  std::optional<std::string> whole_text(const DebugValue& value) const;

 private:
  // A value, after any handle to it has been followed.
  struct Body {
    saves::LayoutId layout;
    Address address;
  };
  struct Member {
    std::string name;
    saves::LayoutId layout;
    Address address;
  };

  Body body_at(saves::LayoutId layout, Address address);
  saves::LayoutId actual_struct(saves::LayoutId pointer, Address object);
  bool holds_arrays(Address array) const;
  bool is_text(Body body) const;
  std::size_t count_members(Body body) const;
  Member member_of(Body body, std::size_t index) const;
  DebugValue describe(std::string name, saves::LayoutId declared, Body body);
  std::string summarise(Body body, int levels);
  std::string summarise_members(Body body, int levels);

  saves::Catalog& catalog_;
  saves::Layouts& layouts_;
  Environment& env_;
};

}  // namespace ccs
