// Converts values between our VM and AGS's engine. Text, arrays and plain structs are copied.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ags/bundle/external.h"
#include "ags/plugin/proxies.h"

namespace ccs::plugin {

struct BoundType : bundle::ForeignType {
  const ProxyType* proxy = nullptr;  // For Object and Embedded.
  bool is_guess = false;  // AGS's engine may pass a handler another type than it declares.

  // All that the VM needs to know of it.
  raw::ScriptType script_type() const;
};

class Values {
 public:
  Values(AgsEngine ags, Engine& engine, Proxies& proxies, bool has_typed_objects)
      : ags_(ags), engine_(engine), proxies_(proxies), has_typed_objects_(has_typed_objects) {}

  BoundType bind(bundle::ForeignType type);

  // A new String, array or struct of AGS's is freed once it is copied. Nothing holds the result
  // yet.
  Word from_ags(std::intptr_t value, const BoundType& type);

  // Holds the copies that the arguments of one call need.
  class Arguments {
   public:
    explicit Arguments(Values& values) : values_(values) {}

    // `makes_strings` is for a function that may keep a String.
    std::intptr_t to_ags(Word value, const BoundType& type, bool makes_strings);
    // Gives an array that has only these bytes of a script's. The function must not keep it.
    std::intptr_t bytes_to_ags(Word first, std::size_t count);
    // After the call, which may have changed the arrays.
    void finish() {
      if (!lent_.empty()) values_.take_back(*this);
    }

   private:
    friend class Values;
    struct Lent {
      void* copy;
      Word array = 0;  // The script's own, if it holds numbers.
      std::size_t size = 0;
    };

    Values& values_;
    std::vector<Lent> lent_;
  };

  // AGS's engine keeps some arrays, and fills them after the script has ended.
  void take_back_late_arrays() {
    if (!late_.empty()) check_late_arrays();
  }
  void forget_late_arrays();
  // Each has a reference of ours.
  std::vector<void*> late_arrays() const;

  // An old-style string with the text of a field, which gets any change at give_buffer_back(). The
  // last one lent is given back first.
  Word lend_buffer(char* field);
  void give_buffer_back();

 private:
  using Lent = Arguments::Lent;
  struct Buffer {
    char* field;
    std::string text;
    Word copy;
  };

  void* copy_to_ags(Word value, const BoundType& type, std::uint32_t dimensions);
  raw::Rooted copy_from_ags(void* object, const BoundType& type, std::uint32_t dimensions);
  void take_back(Arguments& arguments);
  void copy_back(const Lent& lent);
  void check_late_arrays();

  AgsEngine ags_;
  Engine& engine_;
  Proxies& proxies_;
  bool has_typed_objects_;
  std::vector<Lent> late_;
  std::vector<Buffer> buffers_;
};

}  // namespace ccs::plugin
