#pragma once

#include <exception>
#include <typeinfo>

#include "sched/engine.h"
#include "sched/queries/show.h"

namespace hopacsota::sched {

template <class Signature>
class Query;

/// The channels of `Body::emit` that queries use. A typed effect's first word is the address of its `effect_type`.
inline constexpr std::uint32_t text_channel = 0;
inline constexpr std::uint32_t typed_channel = UINT32_MAX;

/// A shared library may have its own for one type.
struct EffectType {
  const std::type_info& type;
  bool has_text;
  codec::Shown (*show)(const Word* words);
};
template <class T>
inline constexpr EffectType effect_type = {
    typeid(T), codec::HasText<T>, [](const Word* words) { return codec::Shown().add(codec::decode<T>(words)); }};

/// A body's name after that of its kind, unless it is a query's, which has that already.
std::string with_kind(std::string_view kind, std::string_view name);

/// As `Evaluation::outcome` prints it.
codec::Shown effect_text(const Effect& effect);

/// What a running query has of the engine. Any call that takes it may move the query to another thread, or throw to
/// abandon it. So none is made in a destructor, or while a lock is held.
class Context {
 public:
  explicit Context(Body& body) : body_(body) { body.spend(1); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Appends an effect, such as a diagnostic, of any type that a key may have. Effects come out in canonical order,
  /// and those of one key once.
  template <class T>
  void emit(const T& effect) {
    require_own();
    if constexpr (codec::Text<T> || (!std::is_class_v<T> && std::is_convertible_v<const T&, std::string_view>)) {
      body_.emit(text_channel, body_.lasting().copy_text(effect));
    } else {
      const std::span<Word> words = body_.lasting().array<Word>(1 + codec::size_of(effect));
      codec::Writer writer{words.data()};
      writer.word(to_word(&effect_type<T>));
      codec::write(writer, effect);
      body_.emit(typed_channel, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
    }
  }

  /// Adds to the query's cost, which starts at 1, and polls now and then. Every loop that may be long calls it.
  void spend(std::uint64_t steps = 1) {
    constexpr std::uint64_t steps_per_poll = 4096;
    require_own();
    body_.spend(steps);
    if (body_.steps() - polled_at_ < steps_per_poll) return;
    polled_at_ = body_.steps();
    body_.poll();
  }

  /// For kinds that are no queries.
  Body& body() { return body_; }

 private:
  template <class Signature>
  friend class Query;

  void require_own() const {
    if (is_calling_) refuse_other_query();
  }
  [[noreturn]] static void refuse_other_query();

  Body& body_;
  bool is_calling_ = false;
  std::uint64_t polled_at_ = 0;
  /// What cycles have yielded. They move into the cell, so that they last as long as any other result.
  std::vector<std::shared_ptr<const void>> kept_;
};

/// The queries that are open in canonical order, from the one that is asked for again to the one that asks.
struct Cycle {
  std::vector<PathStep> members;

  /// `load(a) -> load(b) -> load(a)`.
  std::string text() const;
};

/// The failure of a query that an exception has left.
struct Thrown final : Failure {
  std::exception_ptr exception;
  std::string message;
};

/// In a `catch` block: fails the cell with that exception, or throws it on if it is the engine's own.
void fail_with_exception(OwnerBase&& owner);

}  // namespace hopacsota::sched
