// The types of managed objects, joined from the rtti of all modules. The VM needs two things of a
// type: where its objects hold handles, and what they can be cast to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ccscript/reflection.h"
#include "linker/instruction.h"
#include "support/ids.h"

namespace ccs {

// Every table starts with these.
enum class TypeId : std::uint32_t { UntypedObject, PlainArray, HandleArray, String, Delegate };

// Handles that lie side by side.
struct HandleRun {
  std::uint32_t offset;
  std::uint32_t count;

  std::uint64_t end() const { return offset + std::uint64_t{count} * kWordSize; }
  bool operator==(const HandleRun&) const = default;
};

struct ManagedType {
  std::string name;
  std::optional<TypeId> parent{};
  std::optional<TypeId> element{};   // Of an array whose element type is known.
  std::uint32_t stride = 0;          // In an array, `handles` repeats at this distance.
  std::vector<HandleRun> handles{};  // In order, and without overlap.

  bool operator==(const ManagedType&) const = default;
};

class TypeTable {
 public:
  TypeTable();

  const ManagedType& operator[](TypeId id) const { return types_[id]; }
  bool contains(TypeId id) const { return types_.contains(id); }

  // A type whose objects the host makes. Scripts know it from a header with `#module ags`.
  TypeId host_type(std::string_view name, std::optional<TypeId> parent = std::nullopt);
  void remove_parent(std::string_view host_name) { types_[host_type(host_name)].parent.reset(); }

  // A type can outlive the module that described it, and a save then has only these two. The
  // lineage is "location::name" for the type and for each of its ancestors.
  std::vector<std::string> lineage_of(TypeId type) const;
  TypeId find_or_add(const std::vector<std::string>& lineage, std::uint32_t stride,
                     std::vector<HandleRun> handles);

  // Whether `type` is `target` or derives from it. Arrays follow their elements.
  bool is_a(TypeId type, TypeId target) const;

 private:
  friend class ModuleTypes;

  // An array of `origin`, or another layout of it.
  TypeId find_or_add_variant(TypeId origin, const ManagedType& variant);

  IdVector<TypeId, ManagedType> types_;
  std::unordered_multimap<TypeId, TypeId> variants_;
  std::unordered_map<std::string, TypeId> by_name_;  // "location::name"
};

// For where the rtti contradicts itself. It throws the Error "invalid-rtti".
[[noreturn]] void refuse_rtti(const std::string& reason);

// Joins the types of one module into the table, as its code asks for them by their local ids.
class ModuleTypes {
 public:
  ModuleTypes(TypeTable& table, const Rtti& rtti);

  TypeId cast_target(std::uint32_t id);
  TypeId object_of(std::uint32_t id);
  TypeId array_of(std::uint32_t element_id);

 private:
  struct Local {
    const Rtti::Type* type;
    std::optional<TypeId> joined{};
    std::optional<TypeId> object{};
    std::optional<TypeId> array{};
    std::optional<std::vector<HandleRun>> handles{};
  };

  Local& find(std::uint32_t id, int nesting);
  TypeId join(std::uint32_t id, int nesting);
  const std::vector<HandleRun>& handles_of(std::uint32_t id, int nesting);
  void add_field(std::vector<HandleRun>& runs, const Rtti::Field& field, std::uint32_t size,
                 int nesting);
  void add_run(std::vector<HandleRun>& runs, HandleRun run);
  void spend(std::size_t work);

  TypeTable& table_;
  const Rtti& rtti_;
  std::unordered_map<std::uint32_t, Local> locals_;
  std::size_t work_ = 0;
};

}  // namespace ccs
