#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sched/support/words.h"

namespace hopacsota::sched {

class Body;
struct Cell;
struct Binding;

/// What a caller needs from a body in order to go on. For Spiral it is an interned type.
using Answer = Word;

/// Where in its caller a reference was made. The engine only hands it back.
using Site = const void*;

/// A name key: the identity of a body in the output. Compare it and hash it, but never order by it.
template <class Result>
struct Label {
  const Binding* binding = nullptr;
  bool operator==(const Label&) const = default;
};

/// Why a body failed. The evaluator derives from it.
struct Failure {
  virtual ~Failure() = default;
};

/// The untyped part of `Owner`.
class OwnerBase {
 public:
  explicit OwnerBase(Cell& cell) : cell_(&cell) {}
  OwnerBase(OwnerBase&& other) noexcept : cell_(std::exchange(other.cell_, nullptr)) {}

  /// The failure stays in the cell. It stops the run only if the merge reaches it.
  void fail(std::unique_ptr<Failure> failure) &&;

 protected:
  void fill_erased(Answer answer, std::shared_ptr<const void> result);
  const Binding* binding() const;

 private:
  Cell& unused_cell() const;

  Cell* cell_;
};

/// The right to fill one cell. Only a key's first claim gets it, and filling or failing uses it up.
/// Neither call switches fibers, so both are safe in a `catch` block.
template <class Result>
class [[nodiscard]] Owner : public OwnerBase {
 public:
  explicit Owner(OwnerBase&& base) : OwnerBase(std::move(base)) {}

  Label<Result> label() const { return {binding()}; }
  void fill(Answer answer, Result result) && { fill_erased(answer, std::make_shared<const Result>(std::move(result))); }
};

/// What it means to refer to a body that is still open in canonical order and has announced nothing.
enum class OnReentry {
  /// An await stops the run with a cycle; a fork is fine.
  cycle_if_awaited,
  /// The body runs again, nested. Only `inline` can do that, so other policies restart.
  run_again,
  /// `Body::await_or_cycle` returns the cycle, and its caller goes on; a fork is fine.
  recover,
};

/// The stack that a body may use, as much as a main thread has. Only the pages that it touches take memory.
inline constexpr std::size_t default_stack_bytes = std::size_t{8} << 20U;
/// For a kind whose every recursion goes through `Body::stack`, and uses less than 96 KiB between two such calls.
inline constexpr std::size_t stack_grows_by_segments = 0;

/// A body as reports show it.
struct Description {
  std::string name;
  /// `file:line:column`, or empty.
  std::string position;
};

/// What a prologue found: the answer, and a word for `Body::carried` in the rest of the body; or a failure.
struct Announcement {
  Answer answer = 0;
  Word carried = 0;
  std::unique_ptr<Failure> failure;
};

/// What is expected of a body before it has run. However wrong it is, it changes only the schedule.
struct Forecast {
  /// Callers of `Body::await` go on with this answer instead of waiting. The merge checks it, and restarts the build
  /// under `inline` if it was wrong. A kind that guesses is never the subject of `await_result`.
  std::optional<Answer> guess = std::nullopt;
  /// Ready bodies are offered to the policy in descending order of this.
  std::uint32_t urgency = 0;
  /// Bodies of one kind and family are taken to behave alike.
  std::uint32_t family = 0;
  /// Whether it comes from an earlier build. The engine only hands it back.
  bool is_hint = false;
};

/// The untyped part of `Kind`.
class KindBase {
 public:
  KindBase(std::string_view name, OnReentry on_reentry, std::size_t stack_bytes);
  virtual ~KindBase() = default;

  std::string_view name() const { return name_; }
  /// No other kind of the process has had it, though one that is gone may have had this address.
  Word number() const { return number_; }
  OnReentry on_reentry() const { return on_reentry_; }
  std::size_t stack_bytes() const { return stack_bytes_; }

  /// Writes the name key of an exact key. It is called once per cell. By default the two are the same.
  virtual void write_name_key(Body& /*caller*/, Words key, std::vector<Word>& name) const {
    name.assign(key.begin(), key.end());
  }

  /// Whether the body starts with a prologue that finds its answer early. An awaiting caller runs only the prologue in
  /// place, and the rest of the body is forked.
  virtual bool announces(Words /*key*/) const { return false; }
  virtual Announcement announce(Body& /*body*/, Words /*key*/) const { return {}; }

  /// It is called once per cell, and not at all under `inline`.
  virtual Forecast forecast(Body& /*caller*/, Words /*key*/) const { return {}; }

  /// Whether its bodies count toward `Engine::limit_totals`. One that does not refers to no other.
  virtual bool is_metered() const { return true; }

  virtual Description describe(Words /*key*/) const { return {std::string(name_), {}}; }
  /// What tells a body from others of its description, for people to read.
  virtual std::string describe_key(Words /*key*/) const { return {}; }
  /// The `file:line:column` of a site that a body of this kind passed to the engine, or nothing.
  virtual std::string describe_site(Site /*site*/) const { return {}; }
  /// The same, but in the body's own source, if the site lies in code that was inlined there.
  virtual std::string describe_call(Site site) const { return describe_site(site); }

  virtual void run_erased(Body& body, Words key, OwnerBase owner) const = 0;

 private:
  std::string_view name_;
  OnReentry on_reentry_;
  std::size_t stack_bytes_;
  Word number_;
};

/// One sort of body. A body is a pure function of its kind and its exact key, and may run on any thread.
/// A kind must outlive every `Engine::run` that can reach its cells, and its name must outlive the engine.
template <class Result>
class Kind : public KindBase {
 public:
  explicit Kind(std::string_view name, OnReentry on_reentry = OnReentry::cycle_if_awaited,
                std::size_t stack_bytes = default_stack_bytes)
      : KindBase(name, on_reentry, stack_bytes) {}

  /// Must fill or fail the owner, and let the engine's own exceptions pass. The key stays valid as long as the engine.
  virtual void run(Body& body, Words key, Owner<Result> owner) const = 0;

 private:
  void run_erased(Body& body, Words key, OwnerBase owner) const final {
    run(body, key, Owner<Result>(std::move(owner)));
  }
};

}  // namespace hopacsota::sched
