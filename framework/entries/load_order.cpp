#include "framework/entries/load_order.h"

#include <map>
#include <unordered_map>
#include <utility>

#include "support/version.h"

namespace ccs::framework {
namespace {

DependencyStatus judge(const Manifest::Dependency& dependency, const Manifest& target) {
  const auto condition = VersionCondition::parse(dependency.versions);
  const auto version = VersionNumber::parse(target.version);
  // The entry whose text is at fault fails for that.
  if (!condition || !version) return DependencyStatus::Ok;
  switch (condition->judge(*version)) {
    case VersionCondition::Verdict::TooOld: return DependencyStatus::TooOld;
    case VersionCondition::Verdict::TooNew: return DependencyStatus::TooNew;
    case VersionCondition::Verdict::Met: break;
  }
  return DependencyStatus::Ok;
}

class Sorter {
 public:
  explicit Sorter(std::span<const Manifest* const> manifests) : manifests_(manifests) {}

  LoadOrder run() && {
    find_edges();
    if (!sort()) {
      // An optional edge gives way, so only a circle of required ones blocks its entries.
      cut_circles(true);
      cut_circles(false);
      sort();
    }
    return std::move(result_);
  }

 private:
  void find_edges() {
    std::unordered_map<std::string_view, std::size_t> places;
    for (const Manifest* manifest : manifests_) places.emplace(manifest->id, places.size());
    for (const Manifest* manifest : manifests_) {
      std::vector<LoadOrder::Edge>& edges = result_.edges.emplace_back();
      for (const Manifest::Dependency& dependency : manifest->dependencies) {
        const auto found = places.find(dependency.id);
        edges.emplace_back();
        if (found == places.end()) continue;
        edges.back() = {found->second, judge(dependency, *manifests_[found->second])};
      }
    }
  }

  // Depth first, with a stack of its own, as a chain can be of any length. False for a circle.
  bool sort() {
    enum class Mark { New, Open, Done };
    std::vector<Mark> marks(manifests_.size(), Mark::New);
    std::vector<std::pair<std::size_t, std::size_t>> stack;  // An entry and its next edge.
    bool is_acyclic = true;
    const auto visit = [&](std::size_t entry) {
      is_acyclic = is_acyclic && marks[entry] != Mark::Open;
      if (marks[entry] != Mark::New) return;
      marks[entry] = Mark::Open;
      stack.emplace_back(entry, 0);
    };
    result_.order.clear();
    for (std::size_t first = 0; first < manifests_.size(); ++first) {
      for (visit(first); !stack.empty();) {
        const std::size_t entry = stack.back().first;
        const std::size_t next = stack.back().second++;
        if (next == result_.edges[entry].size()) {
          marks[entry] = Mark::Done;
          result_.order.push_back(entry);
          stack.pop_back();
        } else if (const auto& edge = result_.edges[entry][next];
                   edge.target && edge.status == DependencyStatus::Ok) {
          visit(*edge.target);
        }
      }
    }
    return is_acyclic;
  }

  void cut_circles(bool of_required) {
    for (std::size_t entry = 0; entry < manifests_.size(); ++entry) {
      for (std::size_t i = 0; i < result_.edges[entry].size(); ++i) {
        LoadOrder::Edge& edge = result_.edges[entry][i];
        if (!edge.target || edge.status != DependencyStatus::Ok) continue;
        if (manifests_[entry]->dependencies[i].is_required != of_required) continue;
        const std::string way_back = find_way(*edge.target, entry, of_required);
        if (way_back.empty()) continue;
        edge.status = DependencyStatus::Circular;
        edge.circle = manifests_[entry]->id + " -> " + way_back;
      }
    }
  }

  // A shortest one, or nothing. Required edges count also once they are cut, so that each entry on
  // their circle is told of it.
  std::string find_way(std::size_t from, std::size_t to, bool is_by_required) const {
    std::map<std::size_t, std::size_t> came_from{{from, from}};
    std::vector<std::size_t> reached{from};
    for (std::size_t next = 0; next < reached.size() && !came_from.contains(to); ++next) {
      const std::size_t entry = reached[next];
      for (std::size_t i = 0; i < result_.edges[entry].size(); ++i) {
        const LoadOrder::Edge& edge = result_.edges[entry][i];
        const bool counts = is_by_required ? manifests_[entry]->dependencies[i].is_required
                                           : edge.status == DependencyStatus::Ok;
        if (counts && edge.target && came_from.emplace(*edge.target, entry).second) {
          reached.push_back(*edge.target);
        }
      }
    }
    if (!came_from.contains(to)) return {};
    std::string way = manifests_[to]->id;
    for (std::size_t entry = to; entry != from;) {
      entry = came_from.at(entry);
      way.insert(0, manifests_[entry]->id + " -> ");
    }
    return way;
  }

  std::span<const Manifest* const> manifests_;
  LoadOrder result_;
};

}  // namespace

LoadOrder find_load_order(std::span<const Manifest* const> manifests) {
  return Sorter(manifests).run();
}

}  // namespace ccs::framework
