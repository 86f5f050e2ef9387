// A map that starts as a view of another one and never changes it, so that any number of scripts,
// on any threads, can build on what their headers declared.
//
// It is a digital search tree: each node holds one entry, and the next bits of a key's hash choose
// the child. Editing copies those nodes on the key's path that still belong to an earlier layer.
// A look-up thus costs the same under one header as under a thousand.
#pragma once

#include <array>
#include <bit>
#include <cstddef>

#include "compiler/base/arena.h"

namespace ccs::compiler {

// An Entry has a member `key`, which can be compared with ==.
template <typename Entry, typename Hash>
class LayeredMap {
 public:
  using Key = decltype(Entry::key);

  // `base` may be null. If not, it must outlive this map and no longer be edited.
  LayeredMap(Arena& arena, const LayeredMap* base)
      : arena_(arena), root_(base != nullptr ? base->root_ : nullptr) {}
  LayeredMap(const LayeredMap&) = delete;
  LayeredMap& operator=(const LayeredMap&) = delete;

  const Entry* find(const Key& key) const {
    const std::size_t hash = Hash()(key);
    std::size_t path = hash;
    for (const Node* node = root_; node != nullptr; node = node->children[next_child(path)]) {
      if (node->hash == hash && node->entry.key == key) return &node->entry;
    }
    return nullptr;
  }

  // This layer's own entry for the key, which `make_entry()` supplies if no layer has one. Its
  // address never changes.
  template <typename MakeEntry>
  Entry& edit(const Key& key, MakeEntry make_entry) {
    const std::size_t hash = Hash()(key);
    std::size_t path = hash;
    for (Node** link = &root_;; link = &(*link)->children[next_child(path)]) {
      if (*link == nullptr) {
        *link = arena_.make(Node{this, hash, make_entry(), {}});
      } else if ((*link)->layer != this) {
        *link = arena_.make(**link);
        (*link)->layer = this;
      }
      if ((*link)->hash == hash && (*link)->entry.key == key) return (*link)->entry;
    }
  }

  // In no particular order.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    visit_all(root_, visit);
  }

 private:
  static constexpr int kBitsPerLevel = 3;

  struct Node {
    const LayeredMap* layer;
    std::size_t hash;
    Entry entry;
    std::array<Node*, 1U << kBitsPerLevel> children;
  };

  static std::size_t next_child(std::size_t& path) {
    path = std::rotl(path, kBitsPerLevel);
    return path % (1U << kBitsPerLevel);
  }

  template <typename Visit>
  static void visit_all(const Node* node, const Visit& visit) {
    if (node == nullptr) return;
    visit(node->entry);
    for (const Node* child : node->children) visit_all(child, visit);
  }

  Arena& arena_;
  Node* root_;
};

}  // namespace ccs::compiler
