#pragma once

// The kinds of body that Spiral has. An exact key starts with the words named below and an ancestry, and for all but
// types ends with an environment as `keys.h` writes it.

#include <memory>
#include <string>
#include <variant>

#include "core/eval/body_error.h"
#include "sched/body.h"

namespace hopacsota::core::eval {

struct Program;

inline constexpr std::string_view arm_types_differ = "the arms of this backend switch have different types";

/// `file:line:column` of a `Place` that was given to the engine as a site.
std::string describe_place(const Program& program, sched::Site site);

/// That of the outermost call that led to the place.
std::string describe_outer_call(const Program& program, sched::Site site);

/// The environment in a key, and its backend if that is not the build's.
std::string describe_captures(const Program& program, Words key);

/// Calls a function, and returns the `BodyError` that it throws, if any.
template <class Function>
std::unique_ptr<sched::Failure> catching(Function&& function) {
  try {
    function();
    return nullptr;
  } catch (BodyError& error) {
    return std::make_unique<BodyError>(std::move(error));
  }
}

/// A kind of body whose sites are places, and which fails by throwing a `BodyError`.
template <class Result>
class SpiralKind : public sched::Kind<Result> {
 public:
  SpiralKind(const Program& program, std::string_view name,
             sched::OnReentry on_reentry = sched::OnReentry::cycle_if_awaited)
      : sched::Kind<Result>(name, on_reentry, sched::stack_grows_by_segments), program_(program) {}

  void run(sched::Body& body, Words key, sched::Owner<Result> owner) const final {
    Filling filling{};
    if (auto failure = catching([&] { filling = evaluate(body, key, owner.label()); })) {
      std::move(owner).fail(std::move(failure));
    } else {
      std::move(owner).fill(filling.answer.word(), std::move(filling.result));
    }
  }

  std::string describe_site(sched::Site site) const final { return describe_place(program_, site); }
  std::string describe_call(sched::Site site) const final { return describe_outer_call(program_, site); }

 protected:
  struct Filling {
    Type answer;
    Result result;
  };

  virtual Filling evaluate(sched::Body& body, Words key, sched::Label<Result> label) const = 0;
  const Program& program() const { return program_; }

 private:
  const Program& program_;
};

/// The key: nothing; or which of `Code::other_mains`, which the first `main` forks.
class MainKind final : public SpiralKind<Specialization> {
 public:
  explicit MainKind(const Program& program) : SpiralKind(program, "main") {}
  sched::Description describe(Words key) const override;

 private:
  Filling evaluate(sched::Body& body, Words key, sched::Label<Specialization> label) const override;
};

/// The key: the join point's node, the backend. The name key has the node's body instead.
class MethodKind final : public SpiralKind<Specialization> {
 public:
  explicit MethodKind(const Program& program) : SpiralKind(program, "method") {}
  void write_name_key(sched::Body& caller, Words key, std::vector<Word>& name) const override;
  sched::Forecast forecast(sched::Body& caller, Words key) const override;
  bool announces(Words key) const override;
  sched::Announcement announce(sched::Body& body, Words key) const override;
  sched::Description describe(Words key) const override;
  std::string describe_key(Words key) const override { return describe_captures(program(), key); }

 private:
  Filling evaluate(sched::Body& body, Words key, sched::Label<Specialization> label) const override;
};

/// The key: the closure's type, the backend. The environment is the function.
class ClosureKind final : public SpiralKind<Specialization> {
 public:
  explicit ClosureKind(const Program& program) : SpiralKind(program, "closure") {}
  void write_name_key(sched::Body& caller, Words key, std::vector<Word>& name) const override;
  sched::Description describe(Words key) const override;
  std::string describe_key(Words key) const override { return describe_captures(program(), key); }

 private:
  Filling evaluate(sched::Body& body, Words key, sched::Label<Specialization> label) const override;
};

/// The key: the type join point's node, the backend, the captured types. The name key forgets the backend.
class TypeKind final : public SpiralKind<Type> {
 public:
  explicit TypeKind(const Program& program) : SpiralKind(program, "type") {}
  void write_name_key(sched::Body& caller, Words key, std::vector<Word>& name) const override;
  sched::Description describe(Words key) const override;
  std::string describe_key(Words key) const override;

 private:
  Filling evaluate(sched::Body& body, Words key, sched::Label<Type> label) const override;
};

/// A union without the cases that no value can have. The key: the union's nominal, with its arguments, and nothing
/// else.
class InhabitedCasesKind final : public SpiralKind<Type> {
 public:
  explicit InhabitedCasesKind(const Program& program) : SpiralKind(program, "cases") {}
  sched::Description describe(Words key) const override;

 private:
  Filling evaluate(sched::Body& body, Words key, sched::Label<Type> label) const override;
};

/// A discarded arm of a backend switch. The key: a zero, the arm's backend. The environment is the thunk.
class ValidationKind final : public SpiralKind<std::monostate> {
 public:
  explicit ValidationKind(const Program& program) : SpiralKind(program, "validation", sched::OnReentry::run_again) {}
  void write_name_key(sched::Body& caller, Words key, std::vector<Word>& name) const override;
  sched::Description describe(Words key) const override;
  std::string describe_key(Words key) const override { return describe_captures(program(), key); }

 private:
  Filling evaluate(sched::Body& body, Words key, sched::Label<std::monostate> label) const override;
};

}  // namespace hopacsota::core::eval
