#pragma once

// An environment as a flat string of words, from which a body rebuilds it.
//
// The string is a list of nodes, each after its parts, and the last is the environment itself. A node is a head, then
// plain words (bits, names, types), then the numbers of its parts. A value that is shared is written once, so this is
// the exact key. The name key is what is left when equal nodes are merged, and a function is known by its body alone.

#include <span>
#include <vector>

#include "core/eval/evaluator.h"

namespace hopacsota::core::eval {

/// The words of a key that come before its environment: one for what to run, and the backend.
inline constexpr std::size_t key_prefix = 3;

class KeyWriter {
 public:
  KeyWriter(Evaluator& evaluator, Word subject, Name backend);
  KeyWriter(const KeyWriter&) = delete;
  KeyWriter& operator=(const KeyWriter&) = delete;

  /// Returns the value that can be in no key, a set or a writable map, if there is one.
  Value* write(std::span<Value* const> terms, std::span<const Type> types);
  /// The same, but such a value is an error.
  void write_or_fail(std::span<Value* const> terms, std::span<const Type> types);

  Words key() const { return {words_.data(), words_.size()}; }
  /// The run-time variables, in the order that the body numbers them.
  std::span<Variable* const> variables() const { return variables_.view(); }

 private:
  void visit(Value* value);
  void visit_map(Collection& map);
  void write_node(Value* value);
  void append(Form form, Word variant, Words plain, std::span<const Type> types, std::span<Value* const> parts);

  Evaluator& evaluator_;
  Heap::Visits visits_;
  boost::container::small_vector<Word, 64> words_;
  SmallVector<Variable*> variables_;
  Value* unkeyable_ = nullptr;
};

struct Environment {
  std::span<Value* const> terms;
  std::span<const Type> types;
  Atoms variables;
};

/// Rebuilds a key's environment, with new variables.
Environment read_environment(Evaluator& evaluator, Words key);

/// The same for a diagnostic, once no body runs. The variables have no numbers, and are not listed.
Environment read_for_show(Heap& heap, Words key);

/// What the key of a type join point has in place of an environment.
inline std::span<const Type> captured_types(Words key) {
  return {reinterpret_cast<const Type*>(key.data() + key_prefix), key.size() - key_prefix};
}

/// One word that is equal for two keys whose environments have one name key.
Word name_of_environment(Types& types, Words key);

/// For a report: `(1, _ : i32) [f64]`, the terms and then the types. A run-time variable is `_`, and long parts are
/// cut.
std::string show_environment(const lowered::Code& code, Words key);
std::string show_types(const lowered::Code& code, std::span<const Type> types);

/// The code of the function that is the whole of a key's environment; null if it is something else.
const lowered::Lambda* function_in(Words key);

}  // namespace hopacsota::core::eval
