#include "proptests/values/shrink.h"

#include <rapidcheck.h>

#include <algorithm>

#include "proptests/values/generate.h"

namespace hopacsota::proptests::values {
namespace {

bool is_closed(const Term& term, std::vector<std::string_view> scope = {}) {
  if (term.is_variable) return std::ranges::count(scope, term.text) > 0;
  for (std::size_t index = term.parts.size(); index-- > 0;) {
    if (index == 0) scope.push_back(term.binds);
    if (!is_closed(term.parts[index], scope)) return false;
  }
  return true;
}

template <class Test>
void collect_inside(const Term& term, Test test, std::vector<Term>& found) {
  for (const Term& part : term.parts) {
    if (test(part.type)) found.push_back(part);
    collect_inside(part, test, found);
  }
}

/// Of the same type. They may have lost a variable's binder.
std::vector<Term> smaller_terms(const Term& term) {
  std::vector<Term> found;
  if (Term plain = plain_term(term.type); size_of(plain) < size_of(term)) found.push_back(std::move(plain));
  collect_inside(
      term, [&](const Type& type) { return type == term.type; }, found);
  for (std::size_t index = 0; index < term.parts.size(); ++index) {
    for (Term& part : smaller_terms(term.parts[index])) found.emplace_back(term).parts[index] = std::move(part);
  }
  return found;
}

std::vector<Batch> with_a_smaller_term(const Batch& batch) {
  std::vector<Batch> found;
  for (std::size_t index = 0; index < batch.terms.size(); ++index) {
    std::vector<Term> terms = smaller_terms(batch.terms[index]);
    const Type& own = batch.terms[index].type;
    collect_inside(
        batch.terms[index], [&](const Type& type) { return type.is_primitive() && type != own; }, terms);
    std::ranges::stable_sort(terms, {}, size_of);
    for (Term& term : terms) {
      if (is_closed(term)) found.emplace_back(batch).terms[index] = std::move(term);
    }
  }
  return found;
}

}  // namespace

std::size_t size_of(const Term& term) {
  std::size_t size = 1;
  for (const Term& part : term.parts) size += size_of(part);
  return size;
}

rc::Seq<Batch> smaller_batches(const Batch& batch) {
  const auto with_terms = [dialect = batch.dialect](std::vector<Term> terms) {
    return Batch{dialect, std::move(terms)};
  };
  const auto has_terms = [](const std::vector<Term>& terms) { return !terms.empty(); };
  return rc::seq::concat(rc::seq::map(rc::seq::filter(rc::shrink::removeChunks(batch.terms), has_terms), with_terms),
                         rc::seq::mapcat(rc::seq::just(batch), [](const Batch& whole) {
                           return rc::seq::fromContainer(with_a_smaller_term(whole));
                         }));
}

}  // namespace hopacsota::proptests::values
