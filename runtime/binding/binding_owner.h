// Bindings that can be taken away again. Whatever is bound during a Recording belongs to its owner,
// whoever makes the call, and may only add: it cannot take a name, or a type, of another's.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/raw.h"
#include "linker/symbol_table.h"

namespace ccs {

class BindingContext;

class BindingOwner {
 public:
  class Recording {
   public:
    // Null is the host itself.
    Recording(raw::Context& context, BindingOwner* owner);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

   private:
    BindingContext& context_;
    BindingOwner* previous_;
  };

  // Of what is bound now. Null is the host.
  static BindingOwner* current(raw::Context& context);
  // Nothing if no type has that name.
  static std::optional<const BindingOwner*> of_type(raw::Context& context, std::string_view name);

  // The context must be an Engine's.
  explicit BindingOwner(raw::Context& context);
  BindingOwner(const BindingOwner&) = delete;
  BindingOwner& operator=(const BindingOwner&) = delete;
  // Unbinds all. Unless the engine is ending, it must have no users and no entities.
  ~BindingOwner();

  // `data` is what a function needs to stay alive.
  void add_symbol(std::string name, const Symbol& symbol, std::shared_ptr<void> data = {});
  // Another key for a bound type. Each shared library has keys of its own. Throws
  // std::invalid_argument.
  void add_alias(raw::TypeKey key, std::string_view type);

  // Declares only these bindings. Throws std::invalid_argument if they use an unknown class.
  std::string script_header() const;
  // The modules that import from it and the types that extend its own, a line each.
  std::vector<std::string> list_users() const;
  bool is_imported() const;
  std::vector<std::shared_ptr<raw::ControlBlock>> find_entities() const;
  // Destroys the entities of its types unless it has users, and says whether it can then be ended.
  bool vacate() const;

 private:
  struct OwnSymbol {
    std::string name;
    Symbol symbol;
    std::shared_ptr<void> data;

    bool is(const Symbol& other) const {
      return other.kind == symbol.kind && other.value == symbol.value;
    }
  };

  bool owns(const Symbol& symbol) const;
  void remove_symbol(const OwnSymbol& own);
  void remove_declarations();

  BindingContext& context_;
  std::vector<OwnSymbol> symbols_;
  std::vector<raw::TypeKey> aliases_;
};

}  // namespace ccs
