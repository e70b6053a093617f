#include "sim/subjects/authors.h"

#include <unordered_set>

#include "sched/queries/context.h"
#include "sim/subjects/injection.h"

namespace hopacsota::sim {
namespace {

Author author_in(const sched::Cell& cell) {
  sched::Description description = cell.kind().describe(cell.key.words);
  Author author{std::string(cell.kind().name()), std::move(description.name), std::move(description.position)};
  if (const sched::Cell* caller = cell.claimer) {
    author.caller = caller->kind().describe(caller->key.words).name;
    author.call = caller->kind().describe_call(cell.claimed_at);
  }
  return author;
}

/// It stands where a fault would, and only looks.
class Witness final : public sched::Injection {
 public:
  Authors authors;

 private:
  void run_began() override { root_ = nullptr; }

  void body_ended(const sched::Cell& cell) override {
    if (cell.claimer == nullptr) root_ = &cell;
  }

  void run_ended(sched::Merged<void>& /*merged*/) override {
    std::vector<std::pair<const sched::Cell*, const sched::Entry*>> path;
    if (root_ != nullptr) path.emplace_back(root_, root_->first_entry);
    while (!path.empty()) {
      const auto [cell, entry] = path.back();
      if (entry == nullptr) {
        path.pop_back();
        continue;
      }
      path.back().second = entry->next;
      if (const auto* effect = std::get_if<sched::Effect>(&entry->what)) {
        authors.effects.emplace_back(sched::effect_text(*effect).text, author_in(*cell));
      } else if (const auto* reference = std::get_if<sched::Reference>(&entry->what)) {
        const sched::Cell* bound = reference->cell->binding.bound;
        if (bound != nullptr && visited_.insert(bound).second) path.emplace_back(bound, bound->first_entry);
      }
    }
  }

  std::size_t number(const sched::Binding& label, std::size_t met) override {
    if (numbered_.insert(&label).second) authors.numbered.emplace_back(met, author_in(*label.bound));
    return met;
  }

  const sched::Cell* root_ = nullptr;
  std::unordered_set<const sched::Cell*> visited_;
  std::unordered_set<const sched::Binding*> numbered_;
};

}  // namespace

std::optional<Author> Authors::of_effect_at(std::string_view text, std::size_t offset) const {
  std::size_t end = 0;
  for (const auto& [effect, author] : effects) {
    if (!text.substr(end).starts_with(effect)) continue;
    std::size_t size = effect.size();
    if (text.substr(end + size).starts_with('\n')) ++size;
    if (size == 0 || text[end + size - 1] != '\n') continue;
    end += size;
    if (offset < end) return author;
  }
  return std::nullopt;
}

Authors authors_of(const sched::Workload& workload, const sched::Policy& canonical) {
  Witness witness;
  sched::execute_injected(workload, canonical, nullptr, &witness);
  return std::move(witness.authors);
}

}  // namespace hopacsota::sim
