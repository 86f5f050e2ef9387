// One file, checked. A unit sees all the units before it and changes none of them, so a header's is
// made once and then shared by every script, on any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/base/layered_map.h"
#include "compiler/base/names.h"
#include "compiler/check/checked_tree.h"
#include "compiler/preprocess/preprocessor.h"

namespace ccs::compiler {

// Members live apart from their struct, since any later file can add an extender to it.
struct MemberEntry {
  struct Key {
    TypeId owner;
    const char* name;  // Interned.

    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& member) const {
      constexpr auto kMixer = static_cast<std::size_t>(0x9E3779B97F4A7C15);
      return (std::hash<const char*>()(member.name) + std::hash<TypeId>()(member.owner) * kMixer) *
             kMixer;
    }
  };

  Key key;
  const Symbol* symbol;
};

// The library functions behind delegates. Only a script that uses one imports it.
struct DelegateFunctions {
  const Function* make;
  const Function* call;
  const Function* call_for_object;
  const Function* equal;
};

// What each unit takes over from the one before, and adds to.
struct Totals {
  std::uint32_t type_count = 0;
  std::uint32_t symbol_count = 0;
  std::uint32_t globals_size = 0;
  const Type* string_struct = nullptr;  // The one marked `internalstring`.
  const Type* managed_base = nullptr;
  const Type* first_managed = nullptr;  // The first managed struct with a body.
  const Attribute* array_length = nullptr;
  DelegateFunctions delegates{};
  bool has_text_for_ags = false;  // Some text was skipped because this compiler is ccscript.
};

// Bytes of the globals that do not start as zeros.
struct InitialBytes {
  std::uint32_t offset;
  std::string bytes;
};

// A use of what has been declared, and must be defined by the end of the script.
template <typename T>
struct Promise {
  const T* what;
  Location used_at;
};

struct Unit;

// The last input at a console to define a type, a symbol, or any global symbol of some name.
struct Definer {
  struct Key {
    enum class Kind : std::uint8_t { Type, Symbol, Name };

    static Key of(TypeId type) { return {Kind::Type, static_cast<std::uint32_t>(type)}; }
    static Key of(SymbolId symbol) { return {Kind::Symbol, static_cast<std::uint32_t>(symbol)}; }
    static Key of_name(const Symbol& symbol) {
      return {Kind::Name, static_cast<std::uint32_t>(symbol.kind), symbol.name};
    }
    bool operator==(const Key&) const = default;

    Kind kind;
    std::uint32_t number;
    std::string_view name{};
  };
  struct Hash {
    std::size_t operator()(const Key& defined) const {
      constexpr auto kMixer = static_cast<std::size_t>(0x9E3779B97F4A7C15);
      return (std::hash<std::string_view>()(defined.name) + defined.number) * kMixer;
    }
  };

  Key key;
  const Unit* unit = nullptr;
  const Type* type = nullptr;  // Its definition, for a type.
};

// What is special about a unit that was typed at a console. Unlike a header, each earlier input is
// a module of its own.
struct ConsoleInput {
  std::uint32_t serial;  // Ends the link names of what it defines, as names can be declared again.
  const Unit* last_header;
  bool declares = false;
  bool replaces = false;
};

struct Unit {
  // The first unit has no `before`.
  Unit(SourceFile file, const Unit* before)
      : previous(before),
        source(std::move(file)),
        names(arena, before != nullptr ? &before->names : nullptr),
        members(arena, before != nullptr ? &before->members : nullptr),
        definers(arena, before != nullptr ? &before->definers : nullptr),
        totals(before != nullptr ? before->totals : Totals()) {}

  const Unit* previous;
  Source source;
  Arena arena;
  Names names;
  LayeredMap<MemberEntry, MemberEntry::Hash> members;
  LayeredMap<Definer, Definer::Hash> definers;
  Totals totals;

  // The rest is only what this file adds, in source order.
  std::optional<ConsoleInput> console;
  bool changes_macros = false;
  std::string module;
  std::vector<SkippedText> skipped;
  std::vector<const Type*> types;  // Those with a name.
  std::vector<const Global*> globals;
  std::vector<InitialBytes> initial_bytes;
  std::vector<checked::FunctionBody> functions;
  std::vector<const Symbol*> exports;
  std::vector<Promise<Function>> promised_functions;
  std::vector<Promise<Type>> promised_structs;
  // See enum_uses.h.
  std::set<TypeId> enums_used_as_numbers;
  std::map<TypeId, const Constant*> enum_sizes;
  // Pairs, the lesser first, of which one defines a value as a value of the other.
  std::set<std::pair<TypeId, TypeId>> related_enums;
};

}  // namespace ccs::compiler
