#include "runtime/saves/module_matching.h"

#include <fmt/core.h>

#include <map>
#include <string_view>

#include "runtime/saves/catalog.h"

namespace ccs::saves {
namespace {

struct Group {
  std::vector<std::uint32_t> saved;
  std::vector<std::uint32_t> linked;

  bool is_a_pair() const { return saved.size() == 1 && linked.size() == 1; }

  void pair_in_order(ModulePlaces& places) const {
    for (std::size_t i = 0; i < saved.size(); ++i) places[saved[i]] = linked[i];
  }
};

// Pairs the modules whose code is unchanged, and gives the others.
Group match_by_code(const Group& namesakes, std::span<const SavedModule> saved,
                    std::span<const Module* const> linked, ModulePlaces& places) {
  std::map<std::uint64_t, Group> by_code;
  for (const std::uint32_t i : namesakes.saved) by_code[saved[i].fingerprint].saved.push_back(i);
  for (const std::uint32_t i : namesakes.linked) {
    const std::uint64_t own = fingerprint_of(*linked[i]);
    by_code[by_code.contains(own) ? own : counted_fingerprint_of(*linked[i])].linked.push_back(i);
  }
  Group rest;
  for (const auto& [fingerprint, same] : by_code) {
    if (same.saved.size() == same.linked.size()) {
      same.pair_in_order(places);
    } else {
      rest.saved.insert(rest.saved.end(), same.saved.begin(), same.saved.end());
      rest.linked.insert(rest.linked.end(), same.linked.begin(), same.linked.end());
    }
  }
  return rest;
}

}  // namespace

ModulePlaces match_modules(std::span<const SavedModule> saved, std::span<const std::string> names,
                           std::span<const Module* const> linked) {
  std::map<std::string_view, Group> by_name;
  for (std::uint32_t i = 0; i < saved.size(); ++i) by_name[names[i]].saved.push_back(i);
  for (std::uint32_t i = 0; i < linked.size(); ++i)
    by_name[linked[i]->script.name].linked.push_back(i);

  ModulePlaces places(saved.size());
  for (const auto& [name, group] : by_name) {
    const Group rest = group.is_a_pair() ? group : match_by_code(group, saved, linked, places);
    if (rest.is_a_pair()) {
      rest.pair_in_order(places);
    } else if (!rest.saved.empty() && !rest.linked.empty()) {
      throw_error(
          Problem::AmbiguousModule,
          fmt::format(
              "modules share this name, {0} in the save and {1} linked, and there is no telling "
              "whose "
              "state is whose: give each its own name, and rename '{2}#1', '{2}#2' and so on",
              group.saved.size(), group.linked.size(), name),
          std::string(name));
    }
  }
  return places;
}

}  // namespace ccs::saves
