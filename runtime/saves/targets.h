// Decides what the saved objects of a type become, and whether a handle may then lead to them.
//
// A struct keeps its type, by name. An array follows the handle that first leads to it, so that
// `short scores[]` can become `int scores[]`.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "runtime/saves/conversion.h"
#include "runtime/saves/matching.h"

namespace ccs::saves {

struct Target {
  const ObjectType* saved;
  std::uint32_t index = 0;  // Among the targets.
  // These are only for a struct or an array.
  LayoutId layout{};  // Of the struct or of an element.
  TypeId type{};
  const Plan* plan = nullptr;
  bool is_unchanged = true;  // But for the numbers of its enums.
  bool can_copy = true;
  bool has_handles = false;
};

class Targets {
 public:
  Targets(const Snapshot& snapshot, Catalog& catalog, const Matching& matching,
          Converter& converter, Losses& losses);

  // Null if the holder cannot have such an object, which is then reported.
  [[gnu::always_inline]] const Target* find(std::uint32_t type, const Holder& holder) {
    Recent& recent = recent_[type];
    if (recent.target == nullptr || recent.from != holder.from || recent.to != holder.to) {
      recent = {holder.from, holder.to, look_up(type, holder)};
    }
    return recent.target;
  }
  // For an object that has been made already. Also reports.
  bool check(const Target& target, const Holder& holder);

  const Target& operator[](std::uint32_t index) const { return targets_[index]; }

 private:
  struct Recent {
    LayoutId from{};
    LayoutId to{};
    const Target* target = nullptr;
  };

  const Target* look_up(std::uint32_t type, const Holder& holder);
  std::optional<LayoutId> layout_for(const ObjectType& type, const Holder& holder);
  std::optional<LayoutId> element_for(LayoutId saved, const Holder& holder);
  const Target& make(std::uint32_t type, LayoutId layout, const Holder& holder);
  TypeId heap_type(const Target& target);
  bool may_have_changed(const ObjectType& type);
  bool accepts(const Target& target, const Holder& holder);
  bool is_assignable(LayoutId element, LayoutId wanted);

  const Snapshot& snapshot_;
  Catalog& catalog_;
  Layouts& layouts_;
  const Matching& matching_;
  Converter& converter_;
  Losses& losses_;
  std::deque<Target> targets_;
  std::map<std::pair<std::uint32_t, LayoutId>, const Target*> by_layout_;
  std::map<std::tuple<std::uint32_t, LayoutId, LayoutId>, const Target*> by_holder_;
  std::vector<Recent> recent_;  // By saved type.
};

}  // namespace ccs::saves
