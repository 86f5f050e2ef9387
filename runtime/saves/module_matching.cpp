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

  void pair_in_order(ModulePlaces& places) const {
    for (std::size_t i = 0; i < saved.size(); ++i) places[saved[i]] = linked[i];
  }
};

}  // namespace

ModulePlaces match_modules(std::span<const SavedModule> saved, std::span<const std::string> names,
                           std::span<const Module* const> linked) {
  std::map<std::string_view, Group> by_name;
  for (std::uint32_t i = 0; i < saved.size(); ++i) by_name[names[i]].saved.push_back(i);
  for (std::uint32_t i = 0; i < linked.size(); ++i)
    by_name[linked[i]->script.name].linked.push_back(i);

  ModulePlaces places(saved.size());
  for (const auto& [name, group] : by_name) {
    if (group.saved.empty() || group.linked.empty()) continue;
    if (group.saved.size() == 1 && group.linked.size() == 1) {
      group.pair_in_order(places);
      continue;
    }
    std::map<std::uint64_t, Group> by_code;
    for (const std::uint32_t i : group.saved) by_code[saved[i].fingerprint].saved.push_back(i);
    for (const std::uint32_t i : group.linked)
      by_code[fingerprint_of(*linked[i])].linked.push_back(i);
    Group rest;
    for (const auto& [fingerprint, same] : by_code) {
      if (same.saved.size() == same.linked.size()) {
        same.pair_in_order(places);
      } else {
        rest.saved.insert(rest.saved.end(), same.saved.begin(), same.saved.end());
        rest.linked.insert(rest.linked.end(), same.linked.begin(), same.linked.end());
      }
    }
    if (rest.saved.size() == 1 && rest.linked.size() == 1) {
      rest.pair_in_order(places);
    } else if (!rest.saved.empty() && !rest.linked.empty()) {
      fail(Problem::AmbiguousModule,
           fmt::format(
               "the save has {} of this name and {} linked, and there is no telling whose "
               "state is whose: give each its own name, and rename '{}#1', '{}#2' and so on",
               group.saved.size() == 1 ? "1 module" : fmt::format("{} modules", group.saved.size()),
               group.linked.size() == 1 ? "1 is" : fmt::format("{} are", group.linked.size()), name,
               name),
           std::string(name));
    }
  }
  return places;
}

}  // namespace ccs::saves
