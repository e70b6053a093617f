// A binary trie whose nodes never change. Merging two skips the parts that they share.

#include "core/infer/instance_set.h"

#include <algorithm>

namespace hopacsota::core::infer {

/// A leaf has an instance, and no children.
struct Instances::Node {
  const Instance* instance;
  std::array<const Node*, 2> children;
};

namespace {

using TrieNode = Instances::Node;

/// The way to a key's leaf. It spreads addresses evenly, and no two keys have the same one.
std::size_t turn_at(std::size_t depth, const Global* prototype, const Global* nominal) {
  constexpr sched::Word odd = 0x9E3779B97F4A7C15U;
  constexpr std::size_t bits = 64;
  const sched::Word first = sched::to_word(prototype) * odd;
  return (depth < bits ? (first ^ sched::to_word(nominal)) * odd : first) >> (bits - 1 - depth % bits) & 1U;
}

std::array<const TrieNode*, 2> children_at(std::size_t depth, const TrieNode* node) {
  std::array<const TrieNode*, 2> children = node->children;
  if (const Instance* leaf = node->instance) children[turn_at(depth, leaf->prototype, leaf->nominal)] = node;
  return children;
}

const TrieNode* merged_tries(const TrieNode* old, const TrieNode* added, std::size_t depth, bool replaces,
                             sched::Arena& arena) {
  if (old == nullptr) return added;
  if (added == nullptr || added == old) return old;
  if (old->instance != nullptr && added->instance != nullptr &&
      old->instance->prototype == added->instance->prototype && old->instance->nominal == added->instance->nominal) {
    return replaces || added->instance->precedence < old->instance->precedence ? added : old;
  }
  std::array<const TrieNode*, 2> children = children_at(depth, old);
  const std::array<const TrieNode*, 2> others = children_at(depth, added);
  for (const std::size_t side : {0, 1})
    children[side] = merged_tries(children[side], others[side], depth + 1, replaces, arena);
  if (children == old->children) return old;
  return children == added->children ? added : arena.make<TrieNode>(nullptr, children);
}

}  // namespace

const Instance* Instances::find(const Global* prototype, const Global* nominal) const {
  const Node* node = root_;
  for (std::size_t depth = 0; node != nullptr && node->instance == nullptr; ++depth) {
    node = node->children[turn_at(depth, prototype, nominal)];
  }
  const bool is_found = node != nullptr && node->instance->prototype == prototype && node->instance->nominal == nominal;
  return is_found ? node->instance : nullptr;
}

void Instances::add(const Instance* instance, sched::Arena& arena) {
  root_ = merged_tries(root_, arena.make<Node>(Node{instance, {}}), 0, true, arena);
}

void Instances::include(Instances other, sched::Arena& arena) {
  root_ = merged_tries(root_, other.root_, 0, false, arena);
}

std::vector<const Instance*> Instances::all() const {
  std::vector<const Instance*> all;
  for (std::vector<const Node*> pending = {root_}; !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    if (node->instance != nullptr) all.push_back(node->instance);
    pending.insert(pending.end(), node->children.begin(), node->children.end());
  }
  std::ranges::sort(all, {}, [](const Instance* each) { return std::pair(each->file, each->definition->at.begin); });
  return all;
}

}  // namespace hopacsota::core::infer
