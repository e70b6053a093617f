#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <utility>

#include "proptests/spiral/program.h"

namespace hopacsota::proptests {
namespace {

/// The definitions that forms need. A `{0}` is the term's number.
namespace helper {

constexpr std::string_view apply = "let apply (f : u32 -> u32) (x : u32) : u32 = f x\n";
constexpr std::string_view pair_sum = R"(inl pair_sum (pair : u32 * u32) : u32 = join
    inl first, second = dyn pair
    first + second * 3
)";
constexpr std::string_view list = "union rec list{0} = End{0} | Link{0} : u32 * list{0}\n";
constexpr std::string_view list_sum = R"(let rec sum{0} (items : list{0}) : u32 =
    match items with
    | Link{0} (head, tail) => head + sum{0} tail
    | End{0} => 0
)";
constexpr std::string_view indices = R"(nominal zero = ()
nominal succ n = ()
type at0 = zero
type at1 = succ zero
type at2 = succ at1
)";
constexpr std::string_view indexed = R"(union rec scope n =
    | Leaf :: forall n. u32 -> scope n
    | Enter :: forall n. scope (succ n) -> scope n
let rec unwrap forall n. (s : scope n) : u32 =
    match s with
    | Leaf x => x
    | Enter inner => unwrap inner
)";
constexpr std::string_view wells = R"(union rec well n = Deeper :: forall n. well n -> well (succ n)
type five n = succ (succ (succ (succ (succ n))))
type depth0 = five zero
type depth1 = five (five (five (five (five (five zero)))))
type depth2 = five depth1
)";
constexpr std::string_view pruned = R"(union pit{0} = Well{0} : well depth{0} | Kept{0} : u32
let kept{0} (pit : pit{0}) : u32 =
    match pit with
    | Kept{0} x => x
    | Well{0} _ => 0
inl through{0} (x : u32) : u32 = kept{0} (Kept{0} x)
)";
constexpr std::string_view from_index = "inl from{0} (x : u32) : u32 = unwrap (Enter (Enter (Leaf x)) : scope at{0})\n";
constexpr std::string_view marked = R"(nominal marked{0} = `(
    real_core.print_static "type {0}"
    {1}0u32
    )
inl mark{0} (x : u32) : u32 =
    inl _ : marked{0} = $"0"
    x
)";
constexpr std::string_view idle = "inl rec idle (rounds : u32) : () = if 0 < rounds then idle (rounds - 1)\n";
constexpr std::array<std::string_view, endless_count> endless = {
    "inl rec endless0 (x : u32) : u32 = endless0 x + 1\n",
    "inl rec endless1 (x : u32) : u32 = endless1 x\n",
    "inl rec endless2 (x : u32) : u32 = if dyn x < 1 then x else endless2 (dyn x - 1)\n",
    "inl rec endless3 (x : u32) : u32 = join endless3 (x + 1)\n",
};

}  // namespace helper

/// Writes a statement for each part of a term that needs one, and gives back the term itself as an expression. Any
/// statement that it writes means the same in top-down and in bottom-up code.
class Writer {
 public:
  explicit Writer(const Program& program) : program_(program) {}

  std::string write() && {
    bool is_recursive = false;
    for_each_term(program_, [&](const Term& term) { is_recursive |= term.form == Form::recursive_call; });
    for (std::size_t index = 0; index < program_.functions.size(); ++index) {
      const Function& function = program_.functions[index];
      line("{}{} {}f{} (fuel : u32) (x : u32) : u32 =", is_recursive && index > 0 ? "and " : "",
           function.is_method ? "let" : "inl", is_recursive && index == 0 ? "rec " : "", index);
      next_name_ = 0;
      block_with("x", function.body);
    }
    line("inl main () : i32 = conv (f{} (dyn {}u32) (dyn {}u32) % {})", program_.functions.size() - 1, first_fuel,
         first_argument, result_modulus);
    return helpers_ + text_;
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_.append(depth_ * 4, ' ');
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void need(std::string_view helper, std::uint32_t number = 0) {
    const bool has_global = program_.dialect->globals == core::GlobalsTiming::evaluation;
    const std::string global = has_global ? fmt::format("global \"// type {}\"\n    ", number) : "";
    const std::string text = fmt::format(fmt::runtime(helper), number, global);
    if (needed_.insert(text).second) helpers_ += text;
  }

  std::string fresh_name() { return fmt::format("v{}", next_name_++); }

  void block(const Term& term) {
    ++depth_;
    line("{}", expression(term));
    --depth_;
  }

  void block_with(const std::string& variable, const Term& term) {
    scope_.push_back(variable);
    block(term);
    scope_.pop_back();
  }

  /// A statement whose value is the lines that `write_lines` writes below it.
  template <class WriteLines>
  std::string bind_lines(std::string_view keyword, WriteLines&& write_lines) {
    std::string name = fresh_name();
    line("inl ({} : u32) ={}", name, keyword);
    ++depth_;
    write_lines();
    --depth_;
    return name;
  }

  std::string bind(const Term& term) {
    const std::string value = expression(term);
    std::string name = fresh_name();
    line("inl {} = {}", name, value);
    return name;
  }

  /// A name or a literal.
  std::string atom(const Term& term) { return term.form <= Form::variable ? expression(term) : bind(term); }

  std::pair<std::string, std::string> atoms(const Term& term) {
    std::string first = atom(term.parts[0]);
    return {std::move(first), atom(term.parts[1])};
  }

  std::string expression(const Term& term) {
    switch (term.form) {
      case Form::literal: return fmt::format("{}u32", term.number);
      case Form::variable: return scope_.rbegin()[term.number % std::ssize(scope_)];
      case Form::arithmetic: return arithmetic(term);
      case Form::binding: return binding(term);
      case Form::dynamic: return "dyn " + atom(term.parts[0]);
      case Form::branch: return branch(term);
      case Form::call: return fmt::format("f{} fuel {}", term.number, atom(term.parts[0]));
      case Form::recursive_call:
        return fmt::format("if fuel < 1u32 then {1} else f{0} (fuel - 1u32) {1}", term.number, atom(term.parts[0]));
      case Form::join_point: return bind_lines(" join", [&] { line("{}", expression(term.parts[0])); });
      case Form::awaited_join_point: return awaited_join_point(term);
      case Form::closure: return closure(term);
      case Form::pair_sum: return pair_sum(term);
      case Form::list_sum: return list_sum(term);
      case Form::list_match: return list_match(term);
      case Form::indexed:
        for (const auto text : {helper::indices, helper::indexed, helper::from_index}) need(text, term.number);
        return fmt::format("from{} {}", term.number, atom(term.parts[0]));
      case Form::pruned:
        for (const auto text : {helper::indices, helper::wells, helper::pruned}) need(text, term.number);
        return fmt::format("through{} {}", term.number, atom(term.parts[0]));
      case Form::print: return after(fmt::format("print_static \"print {}\"", term.number), term);
      case Form::global: return after(fmt::format("global \"// global {}\"", term.number), term);
      case Form::marked:
        need(helper::marked, term.number);
        return fmt::format("mark{} {}", term.number, atom(term.parts[0]));
      case Form::backend_switch: return backend_switch(term);
      case Form::idle: need(helper::idle); return after("idle 400u32", term);
      case Form::error: return fmt::format("(error_type \"error {}\" : u32)", term.number);
      case Form::endless: break;
    }
    need(helper::endless.at(term.number));
    return fmt::format("endless{} 0u32", term.number);
  }

  std::string arithmetic(const Term& term) {
    const auto [left, right] = atoms(term);
    return fmt::format("{} {} {}", left, operators.at(term.number),
                       divides(term.number) ? "(" + right + " ||| 1u32)" : right);
  }

  std::string binding(const Term& term) {
    scope_.push_back(bind(term.parts[0]));
    std::string result = expression(term.parts[1]);
    scope_.pop_back();
    return result;
  }

  std::string branch(const Term& term) {
    const auto sides = atoms(term);
    return bind_lines("", [&] {
      line("if {} < {} then", sides.first, sides.second);
      block(term.parts[2]);
      line("else");
      block(term.parts[3]);
    });
  }

  std::string awaited_join_point(const Term& term) {
    return bind_lines(" real", [&] {
      line("open real_core");
      line("join");
      block(term.parts[0]);
    });
  }

  std::string closure(const Term& term) {
    need(helper::apply);
    const std::string argument = atom(term.parts[0]);
    const std::string function = fresh_name();
    const std::string parameter = fresh_name();
    line("inl {} ({} : u32) : u32 =", function, parameter);
    block_with(parameter, term.parts[1]);
    // In bottom-up code only this annotation gives the closure its type.
    return fmt::format("apply ((fun y => {} y) : u32 -> u32) {}", function, argument);
  }

  std::string pair_sum(const Term& term) {
    need(helper::pair_sum);
    const auto [first, second] = atoms(term);
    return fmt::format("pair_sum ({}, {})", first, second);
  }

  std::string list_sum(const Term& term) {
    need(helper::list, term.number);
    need(helper::list_sum, term.number);
    const auto [first, second] = atoms(term);
    return fmt::format("sum{0} (Link{0} ({1}, Link{0} ({2}, End{0})))", term.number, first, second);
  }

  std::string list_match(const Term& term) {
    need(helper::list, term.number);
    const auto sides = atoms(term);
    const std::string head = fresh_name();
    return bind_lines("", [&] {
      line("match (if {1} < {2} then Link{0} ({1}, End{0}) else End{0}) with", term.number, sides.first, sides.second);
      line("| Link{} ({}, _) =>", term.number, head);
      block_with(head, term.parts[2]);
      line("| End{} =>", term.number);
      block(term.parts[3]);
    });
  }

  std::string after(std::string_view statement, const Term& term) {
    line("{}", statement);
    return expression(term.parts[0]);
  }

  std::string backend_switch(const Term& term) {
    constexpr std::array<std::string_view, 3> backends = {"C", "Fsharp", "Python"};
    const bool takes_record = program_.dialect->switch_arms == core::SwitchArms::record_of_thunks;
    std::vector<std::string> arms;
    for (std::size_t index = 0; index < backends.size(); ++index) {
      const std::string thunk = fresh_name();
      line("inl {} () : u32 =", thunk);
      block(term.parts[index]);
      arms.push_back(takes_record ? fmt::format("{} = {}", backends[index], thunk)
                                  : fmt::format("(\"{}\", {} ())", backends[index], thunk));
    }
    return takes_record ? fmt::format("(!!!!BackendSwitch({{{}}}) : u32)", fmt::join(arms, "; "))
                        : fmt::format("(!!!!BackendSwitch({}) : u32)", fmt::join(arms, ", "));
  }

  const Program& program_;
  std::set<std::string> needed_;
  std::string helpers_;
  std::string text_;
  std::size_t depth_ = 0;
  std::size_t next_name_ = 0;
  std::vector<std::string> scope_;
};

}  // namespace

std::string source_of(const Program& program) { return Writer(program).write(); }

}  // namespace hopacsota::proptests
