// Drops the cases of a union whose payload no value can have, such as a GADT at an index that none of its cases gives.
//
// The search from one union is a body of its own. It opens other unions whole, never through their own searches, so it
// waits for nothing that could wait for it, and its budget starts full whoever asks: the answer is a function of the
// union alone. A type that it is still looking into, or that lies beyond the budget, counts as inhabited, so a case is
// dropped only on a proof.

#include <algorithm>

#include "core/eval/operations.h"

namespace hopacsota::core::eval {
namespace {

constexpr std::size_t deepest_search = 32;
constexpr std::size_t widest_search = 4096;

class Search {
 public:
  explicit Search(Evaluator& evaluator) : evaluator_(evaluator) {}

  void start_at(Type nominal) { verdicts_.emplace(nominal, false); }

  bool is_uninhabited(Type type) {
    const auto test = [&](Type part) { return evaluator_.deeper([&] { return is_uninhabited(part); }); };
    switch (type.sort()) {
      case Sort::empty: return true;
      case Sort::pair: return test(type.first()) || test(type.second());
      case Sort::record: return std::ranges::any_of(type.members(), test);
      case Sort::layout: return test(type.inner());
      case Sort::union_of: return std::ranges::all_of(type.members(), test);
      case Sort::nominal:
      case Sort::applied: return is_named_uninhabited(type);
      default: return false;
    }
  }

 private:
  bool is_named_uninhabited(Type type) {
    // Running a term could fail, or print, for a case that the program never uses.
    if (!type.head().is(Sort::nominal) || evaluator_.code()[type.head().nominal()].has_terms) return false;
    type = with_erased_index(evaluator_, type);
    if (const auto known = verdicts_.find(type); known != verdicts_.end()) return known->second;
    if (depth_ == deepest_search || verdicts_.size() == widest_search) return false;
    verdicts_.emplace(type, false);
    ++depth_;
    const bool verdict = is_uninhabited(evaluator_.open_whole(type));
    --depth_;
    return verdicts_[type] = verdict;
  }

  Evaluator& evaluator_;
  tsl::robin_map<Type, bool> verdicts_;
  std::size_t depth_ = 0;
};

bool holds_nominal(Evaluator& evaluator, Type type) {
  const auto test = [&](Type part) { return evaluator.deeper([&] { return holds_nominal(evaluator, part); }); };
  if (type.is(Sort::pair)) return test(type.first()) || test(type.second());
  if (type.is(Sort::record) || type.is(Sort::union_of)) return std::ranges::any_of(type.members(), test);
  return type.is(Sort::layout) ? test(type.inner()) : type.is_named();
}

}  // namespace

bool may_lose_cases(Evaluator& evaluator, Type cases) { return holds_nominal(evaluator, cases); }

Type without_uninhabited_cases(Evaluator& evaluator, Type nominal) {
  const Type whole = evaluator.open_whole(nominal);
  Search search(evaluator);
  search.start_at(nominal);
  SmallVector<Field> fields;
  SmallVector<Type> payloads;
  for (std::size_t index = 0; index < whole.members().size(); ++index) {
    if (search.is_uninhabited(whole.members()[index])) continue;
    fields.push_back(whole.shape().fields()[index]);
    payloads.push_back(whole.members()[index]);
  }
  if (payloads.size() == whole.members().size()) return whole;
  Types& types = evaluator.types();
  return types.union_of(types.shape(fields.view()), payloads.view(), whole.union_layout(), whole.word(), 0);
}

bool is_uninhabited(Evaluator& evaluator, Type type) { return Search(evaluator).is_uninhabited(type); }

}  // namespace hopacsota::core::eval
