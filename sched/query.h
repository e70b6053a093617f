#pragma once

// Typed queries: memoized functions on the contract of `Kind` and `Body`, of which they use nothing private.

#include <array>
#include <bit>
#include <functional>
#include <source_location>

#include "sched/queries/evaluation.h"

namespace hopacsota::sched {

/// `file:line:column`.
std::string position_text(std::source_location place);

/// A copy that lasts as long as the process. Each name is kept once.
std::string_view lasting_name(std::string_view name);

/// `name(key)`, on one short line.
std::string call_text(std::string_view name, std::string key);

/// A pure function that runs once for each key, on any thread. It may read what does not change during the run.
///
/// Its parameters, which together are the key, are taken by value: numbers, enums, strings, pointers, and optionals,
/// variants, tuples, ordered containers and structs of them. A query holds no state, so many engines can share it.
/// It must outlive the runs that reach it and their `Evaluation`s.
template <class Returned, class... Parameters>
class Query<Returned(Parameters...)> {
  static_assert((std::is_object_v<Parameters> && ...), "a query's signature names its parameters without `const&`");
  using Place = std::source_location;
  using Tuple = std::tuple<Parameters...>;

 public:
  using Result = std::conditional_t<std::is_void_v<Returned>, std::monostate, Returned>;
  /// The one parameter, or else a tuple of them.
  using Key = std::tuple_element_t<0, std::conditional_t<sizeof...(Parameters) == 1, Tuple, std::tuple<Tuple>>>;
  using Function = std::function<Returned(Context&, const Parameters&...)>;

  struct Options {
    /// What a call yields if its key is still open in canonical order. It runs in the caller's place, and is not
    /// memoized. Without it, such a call stops the run.
    std::function<Returned(Context&, const Cycle&, const Parameters&...)> on_cycle = nullptr;
    std::size_t stack_bytes = default_stack_bytes;
  };

  Query(std::string_view name, Function function, Options options = Options())
      : kind_(lasting_name(name), std::move(function), std::move(options)) {}
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;

  /// The result for a key. It lasts as long as the engine.
  const Result& operator()(Context& context, const Parameters&... key, Place place = Place::current()) const {
    Cycle cycle;
    const Held* held = call(
        context,
        [&](Words words) {
          return context.body_.await_or_cycle(kind_, words, cycle.members, std::bit_cast<Site>(place));
        },
        key...);
    return held != nullptr ? held->result : recover(context, cycle, key...);
  }

  /// Lets a key start on another worker, and goes on. In canonical order it runs here.
  void fork(Context& context, const Parameters&... key, Place place = Place::current()) const {
    call(
        context, [&](Words words) { return context.body_.fork(kind_, words, std::bit_cast<Site>(place)); }, key...);
  }

  /// Runs a key as the root of a run, in the phase `evaluate`. Later runs reuse results, and do not repeat effects.
  Evaluation<Result> evaluate(Engine& engine, const Parameters&... key) const {
    Merged<Held> merged = with_words([&](Words words) { return engine.run("evaluate", kind_, words); }, key...);
    return {std::move(merged.effects), std::move(merged.stop), merged.result ? &merged.result->result : nullptr};
  }

  /// The keys of this query among some steps, such as `Cycle::members` or `Stop::path`.
  std::vector<Key> keys_in(const std::vector<PathStep>& steps) const {
    std::vector<Key> keys;
    for (const PathStep& step : steps) {
      if (step.kind == &kind_) keys.push_back(codec::decode<Key>(step.key.data()));
    }
    return keys;
  }

 private:
  struct Held {
    Result result;
    std::vector<std::shared_ptr<const void>> kept;
  };

  template <class Callee, class... Arguments>
  static Result result_of(const Callee& callee, Arguments&... arguments) {
    if constexpr (std::is_void_v<Returned>) {
      return callee(arguments...), Result();
    } else {
      return callee(arguments...);
    }
  }

  class QueryKind final : public Kind<Held> {
   public:
    QueryKind(std::string_view name, Function function, Options options)
        : Kind<Held>(name, options.on_cycle ? OnReentry::recover : OnReentry::cycle_if_awaited, options.stack_bytes),
          function(std::move(function)),
          options(std::move(options)) {}

    void run(Body& body, Words key, Owner<Held> owner) const override {
      try {
        Context context(body);
        const auto use = [&](const Parameters&... arguments) { return result_of(function, context, arguments...); };
        std::move(owner).fill(0, {std::apply(use, codec::decode<Tuple>(key.data())), std::move(context.kept_)});
      } catch (...) {
        fail_with_exception(std::move(owner));  // NOLINT(bugprone-use-after-move): a fill that throws has not used it
      }
    }

    Description describe(Words key) const override {
      return {call_text(this->name(), codec::Shown().add_fields(codec::decode<Tuple>(key.data()), false).text), {}};
    }
    std::string describe_site(Site site) const override {
      return site != nullptr ? position_text(std::bit_cast<Place>(site)) : "";
    }

    Function function;
    Options options;
  };

  /// Most keys fit on the stack.
  template <class Use>
  auto with_words(const Use& use, const Parameters&... key) const {
    const std::size_t size = codec::size_of(key...);
    std::array<Word, 32> small;
    std::vector<Word> large(size > small.size() ? size : 0);
    Word* const words = size > small.size() ? large.data() : small.data();
    [[maybe_unused]] codec::Writer writer{words};
    (codec::write(writer, key), ...);
    return use(Words(words, size));
  }

  auto call(Context& context, const auto& use, const Parameters&... key) const {
    context.require_own();
    context.is_calling_ = true;
    const auto result = with_words(use, key...);
    context.is_calling_ = false;
    return result;
  }

  [[gnu::noinline]] const Result& recover(Context& context, const Cycle& cycle, const Parameters&... key) const {
    const auto result = std::make_shared<const Result>(result_of(kind_.options.on_cycle, context, cycle, key...));
    context.kept_.push_back(result);
    return *result;
  }

  QueryKind kind_;
};

}  // namespace hopacsota::sched
