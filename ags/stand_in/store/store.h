// Owns the things of one game, and converts between their values and a script's words. A thing gets
// a script object when a script first sees it.
#pragma once

#include <set>
#include <span>
#include <unordered_map>

#include "ags/bundle/external.h"
#include "ags/stand_in/store/thing.h"
#include "ccscript/engine.h"

namespace ccs::stand_in {

using bundle::ForeignType;

// It must outlive the engine.
class Store final : private raw::EntityManager {
 public:
  // `defaults` has what the things of each type start with, and must outlive this.
  Store(Engine& engine, const ByName<Part>& defaults, bool has_typed_objects)
      : engine_(engine), defaults_(defaults), has_typed_objects_(has_typed_objects) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  const Part& defaults_of(std::string_view type) const;
  // A thing that lasts as long as the game.
  Thing& add(const std::string& type, int id, const Part& part);
  // One that goes once nothing refers to it.
  ThingPtr make(const std::string& type) const;
  // The static members of a struct, or the fields of a variable.
  Thing& statics(std::string_view name);

  // Makes a type and its ancestors known to the engine, for casts.
  raw::TypeKey declare(std::span<const std::string> lineage);
  Thing* find(raw::Word handle) const;
  // The thing that a script's pointer leads to. A struct that the script has made becomes one.
  Thing* thing_at(raw::Word handle, const std::string& type);
  raw::Word handle_of(Thing& thing);

  Value from_word(raw::Word word, const ForeignType& type);
  raw::Word to_word(const Value& value, const ForeignType& type);
  // What an unmodelled function returns: 0, empty text, or something new.
  Value harmless(const ForeignType& type);

 private:
  void dispose_entity(void* entity) override;
  std::string serialise_entity(const void* /*entity*/) const override { return {}; }
  raw::Word copy_of(Point point, const ForeignType& type);

  Engine& engine_;
  const ByName<Part>& defaults_;
  bool has_typed_objects_;
  std::vector<ThingPtr> lasting_;
  ByName<Thing*> statics_;
  std::unordered_map<raw::Word, ThingPtr> by_handle_;
  std::set<std::string> types_;  // Their addresses are their keys.
};

}  // namespace ccs::stand_in
