#include "sched/cells/cell.h"

#include <fmt/core.h>

#include <algorithm>

#include "sched/execute.h"
#include "sched/support/hash.h"

namespace hopacsota::sched {

KindBase::KindBase(std::string_view name, OnReentry on_reentry, std::size_t stack_bytes)
    : name_(name), on_reentry_(on_reentry), stack_bytes_(stack_bytes) {
  static std::atomic<Word> made = 0;
  number_ = made.fetch_add(1, std::memory_order_relaxed);
}

Key::Key(std::uint64_t salt, const KindBase& kind, Words words)
    : kind(&kind),
      kind_number(kind.number()),
      words(words),
      hash(static_cast<std::uint32_t>(hash_words(salt ^ to_word(&kind), words))) {}

bool Key::operator==(const Key& other) const {
  return kind_number == other.kind_number && std::ranges::equal(words, other.words);
}

void unbind(Binding& binding) {
  binding.bound = nullptr;
  binding.open_at = Binding::not_open;
  binding.is_answered = false;
  binding.closed_in = UINT32_MAX;
}

Answer answer_of(Expectation side) {
  if (side.binding == nullptr) return side.answer;
  if (!side.binding->is_answered) {
    throw InternalError(fmt::format("`expect_same` names a `{}` body that has no answer yet in canonical order",
                                    side.binding->key.kind->name()));
  }
  return side.binding->bound.load(std::memory_order_relaxed)->work.answer;
}

std::uint32_t root_identity(std::uint32_t run) { return static_cast<std::uint32_t>(mix(1, run)); }

std::uint32_t callee_identity(const Cell& caller) {
  return static_cast<std::uint32_t>(mix(caller.identity, caller.work.references));
}

Cell& OwnerBase::unused_cell() const {
  if (cell_ == nullptr) throw InternalError("an `Owner` was used after it had filled, failed or been moved from");
  return *cell_;
}

void OwnerBase::fail(std::unique_ptr<Failure> failure) && {
  unused_cell().work.failure = std::move(failure);
  cell_ = nullptr;
}

void OwnerBase::fill_erased(Answer answer, std::shared_ptr<const void> result) {
  Cell& cell = unused_cell();
  cell_ = nullptr;
  // Other threads may be reading an announced answer.
  if (!cell.has_answer.load(std::memory_order_relaxed)) cell.work.answer = answer;
  cell.work.result = std::move(result);
}

const Binding* OwnerBase::binding() const { return &unused_cell().binding; }

}  // namespace hopacsota::sched
