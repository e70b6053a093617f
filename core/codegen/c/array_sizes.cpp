// Each integer gets a number of bits: a literal its own, a macro's result all 64, a product the sum of its factors',
// and most others the most of their operands'. Counting adds none, so a loop is judged by what it compares.

#include "core/codegen/c/array_sizes.h"

#include <bit>
#include <map>
#include <set>

namespace hopacsota::core::codegen {
namespace {

constexpr unsigned all_bits = 64;
/// What an element or a field is taken to need, if only the C compiler knows.
constexpr Word unknown_bytes = 256;
constexpr unsigned most_small_bits = 24;
static_assert(unknown_bytes << most_small_bits == Word{1} << 32);

class Magnitudes {
 public:
  Magnitudes(Context& context, Block main) : context_(context), exit_(main.back()) { see(main); }

  bool has_large_length() {
    spread(false);
    spread(true);
    return lengths_.bits > most_small_bits;
  }

 private:
  struct Node {
    unsigned bits = 0;
    bool is_store = false;
    /// Where it goes, and what multiplies it on the way.
    std::vector<std::pair<Node*, const Node*>> flows = {};
  };

  /// These stand where a node's place has its function.
  static constexpr Word literals = ~Word{0};
  static constexpr Word stores = ~Word{1};

  /// A store stands for many numbers, so a product that went into it would seem to be its own factor.
  void spread(bool multiplies) {
    std::vector<Node*> changed;
    for (auto& [place, node] : nodes_) changed.push_back(&node);
    while (!changed.empty()) {
      const Node& from = *changed.back();
      changed.pop_back();
      for (const auto& [to, factor] : from.flows) {
        const unsigned bits = std::min(all_bits, from.bits + (multiplies && factor != nullptr ? factor->bits : 0));
        if (bits <= to->bits || (multiplies && to->is_store)) continue;
        to->bits = bits;
        changed.push_back(to);
      }
    }
  }

  Node& node_of(const Atom& atom, Word function) {
    if (atom.is_variable) return nodes_[{function, atom.bits}];
    const bool is_negative = atom.type.is(is_signed_integer) && atom.literal().as_signed() < 0;
    const auto bits = static_cast<unsigned>(std::bit_width(is_negative ? ~atom.bits : atom.bits));
    Node& node = nodes_[{literals, bits}];
    node.bits = bits;
    return node;
  }

  void flow(const Atom& from, Node& to, const Node* factor = nullptr) {
    if (from.type.is(is_number)) node_of(from, function_).flows.emplace_back(&to, factor);
  }

  /// All numbers of one type that pass through memory, a closure or a result count as one.
  Node& store_of(const Atom& atom) {
    return nodes_.try_emplace({stores, atom.type.word()}, Node{.is_store = true}).first->second;
  }
  void store(Atoms atoms) {
    for (const Atom& atom : atoms) flow(atom, store_of(atom));
  }
  void fetch(Atoms variables) {
    for (const Atom& variable : variables)
      store_of(variable).flows.emplace_back(&node_of(variable, function_), nullptr);
  }

  void see(Block block) {
    context_.effort().searched_statements += block.size();
    context_.for_each_statement(block, [&](const Statement& statement) {
      see(statement);
      if (statement.is_tail && &statement != &exit_) store(statement.results);
      for (const Arm& arm : statement.arms) {
        for (const Argument& payload : arm.bindings) fetch(payload.atoms);
        see(arm.block);
      }
    });
  }

  void see(const Statement& statement) {
    if (statement.operation == Operation::builtin && see_builtin(statement)) return;
    if (statement.operation == Operation::call_method || statement.operation == Operation::make_closure ||
        statement.is(Builtin::while_loop)) {
      see_call(statement);
    } else if (&statement != &exit_) {
      for (const Argument& argument : statement.arguments) store(argument.atoms);
    }
    fetch(statement.results);
    if (statement.operation != Operation::macro) return;
    for (const Atom& variable : statement.results) node_of(variable, function_).bits = all_bits;
  }

  /// False for one that says nothing of sizes.
  bool see_builtin(const Statement& statement) {
    const auto operand = [&](std::size_t index) -> const Atom& { return statement.atoms(index)[0]; };
    const auto result = [&]() -> Node& { return node_of(statement.results[0], function_); };
    switch (statement.builtin) {
      case Builtin::array_create:
        if (operand(0).is_variable) flow(operand(0), lengths_);
        return true;
      case Builtin::less:
      case Builtin::less_equal:
      case Builtin::greater:
      case Builtin::greater_equal:
        for (const Atom& each : {operand(0), operand(1)}) {
          if (each.type.is(is_integer)) flow(each, lengths_);
        }
        return true;
      case Builtin::multiply:
        flow(operand(0), result(), &node_of(operand(1), function_));
        flow(operand(1), result(), &node_of(operand(0), function_));
        return true;
      case Builtin::shift_left:
      case Builtin::bitwise_complement: result().bits = all_bits; return true;
      case Builtin::remainder: flow(operand(1), result()); return true;
      case Builtin::add:
      case Builtin::subtract:
      case Builtin::bitwise_and:
      case Builtin::bitwise_or:
      case Builtin::bitwise_xor: flow(operand(1), result()); [[fallthrough]];
      case Builtin::dyn:
      case Builtin::convert:
      case Builtin::divide:
      case Builtin::shift_right: flow(operand(0), result()); return true;
      default: return false;
    }
  }

  void see_call(const Statement& call) {
    const Specialization& callee = context_.callee(call);
    for (std::size_t index = 0; index < callee.parameters.size(); ++index)
      flow(call.atoms(0)[index], node_of(callee.parameters[index], call.detail));
    if (!seen_.insert(call.detail).second) return;
    const Word caller = std::exchange(function_, call.detail);
    fetch(callee.argument);
    see(callee.block);
    function_ = caller;
  }

  Context& context_;
  /// Nothing in the program reads its result.
  const Statement& exit_;
  /// By function and variable.
  std::map<std::pair<Word, Word>, Node> nodes_;
  /// And the bounds of loops.
  Node lengths_;
  std::set<Word> seen_;
  Word function_ = 0;
};

}  // namespace

bool is_large_array(Context& context, Type element, Word length) {
  Word bytes = 1;
  for (const Atom& field : context.variables_of(element)) bytes += field.type.is(Sort::primitive) ? 8 : unknown_bytes;
  return length > (Word{1} << 32) / bytes;
}

bool may_compute_large_length(Context& context, const Specialization& main) {
  return Magnitudes(context, main.block).has_large_length();
}

}  // namespace hopacsota::core::codegen
