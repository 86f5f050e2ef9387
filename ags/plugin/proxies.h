// The script objects that stand for objects of AGS's engine.
//
// A proxy of a lasting type holds one of AGS's references for as long as it lives. Any other holds
// one for exactly as long as a variable points to it: the compiler leaves those stores to assign().
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ags/plugin/ags_engine.h"
#include "ccscript/engine.h"
#include "support/archive.h"

namespace ccs::plugin {

using raw::Word;

struct ProxyType {
  std::vector<std::string> lineage;
  const ProxyType* base = nullptr;
  bool is_lasting = false;
  // Each has a function that gives an object back if it is of that type, or else null.
  std::vector<std::pair<void*, const ProxyType*>> subtypes{};

  bool is_a(const ProxyType& other) const {
    return this == &other || (base != nullptr && base->is_a(other));
  }
};

class Proxies final : raw::EntityManager {
 public:
  using Addresses = std::map<std::int32_t, void*>;  // By AGS's handle.

  // The engine need not exist yet, and must end first.
  Proxies(AgsEngine ags, Engine& engine) : ags_(ags), engine_(engine) {}
  Proxies(const Proxies&) = delete;
  Proxies& operator=(const Proxies&) = delete;
  ~Proxies() = default;

  const ProxyType& type_of(std::span<const std::string> lineage);

  // Null stays null. Nothing holds the result yet.
  Word wrap(void* object, const ProxyType& type, bool is_guess = false);
  // The same for an object that is likely to be wanted again.
  Word wrap_and_keep(void* object, const ProxyType& type);
  bool is_proxy(Word handle) const { return by_handle_.contains(handle); }
  // Throws an Error unless it is null, or a proxy whose object exists.
  void* object_of(Word handle) const;

  // What the compiler's calls do. hold() counts a pointer on the stack, and unhold() takes that
  // back without freeing anything.
  void hold(Word handle);
  void unhold(Word handle) { engine_.context().release(handle); }
  void assign(Word place, Word handle, bool is_array_of_proxies);

  // For when no script runs. AGS's engine is about to free the objects that have no reference.
  void claim_survivors();

  // AGS's engine saves its counts, so a restore must learn of every reference that they include.
  // `others` have one without a proxy.
  void list_references(ArchiveWriter& out, std::span<void* const> others) const;
  // For when AGS's engine has thrown away all its objects.
  void forget_objects();
  // Comes before a restore. In a trial, AGS's engine does not have the objects.
  void expect_references(ArchiveReader& in, bool is_trial);
  // Gives up those for which the restore has made no proxy.
  void release_unrestored();

  // The objects that have proxies, and that a restore of AGS's engine leaves where they are.
  Addresses parts_of_game() const;
  // Unless this is null, a restore is of a save from this run, and gives only those objects.
  void restore_only(const Addresses* parts) { only_restored_ = parts; }

 private:
  struct Proxy {
    void* object;  // Null once it is gone.
    const ProxyType* type;
    Word handle = 0;
    bool has_reference = false;
    bool is_kept = false;
    bool is_guess = false;  // Its type is only what a handler declares.
  };

  const ProxyType& actual_type(void* object, const ProxyType& type, bool is_guess);
  Proxy& find_or_make(void* object, const ProxyType& type, bool is_guess);
  Proxy& make(void* object, const ProxyType& type);
  Proxy* find(Word handle) const;
  void claim(Proxy* proxy);
  void give_up(Proxy& proxy);
  Object restore(std::string_view bytes, const ProxyType& type);

  void dispose_entity(void* entity) override;
  std::string serialise_entity(const void* entity) const override;

  AgsEngine ags_;
  Engine& engine_;
  std::map<std::string, ProxyType> types_;
  std::unordered_map<void*, Proxy*> by_object_;
  std::unordered_map<Word, Proxy*> by_handle_;
  std::vector<Word> unclaimed_;  // Some may be gone.
  Addresses unrestored_;
  const Addresses* only_restored_ = nullptr;
};

}  // namespace ccs::plugin
