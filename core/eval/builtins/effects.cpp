// Builtins that are there for their effect: prints, errors, globals, and statements for one backend or another.

#include "core/eval/builtins/builtins.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {
namespace {

template <class Shown>
std::string show_whole(const Call& call, Shown shown) {
  // Sharing can make a small value endless as text, so text is paid for in steps, and a text that is cut costs them
  // all.
  constexpr std::size_t longest = std::size_t{1} << 26;
  std::string text = show(call.evaluator.code(), shown, longest, call.evaluator.body().stack());
  call.evaluator.charge(text.size() < longest ? text.size() / 4 : call.evaluator.program().limits.steps);
  return text;
}

bool is_type_argument(const Call& call) {
  if (call.arguments.size() != 1) call.fail_malformed("a term or a type");
  return call.evaluator.code().get(call.arguments[0]).kind == lowered::TermKind::type_argument;
}

Value* record_argument(const Call& call, std::size_t index) {
  return &call.evaluator.expect<Record>(dyn(call.evaluator, call.term(index)), "a record");
}

/// A hint for a C compiler.
Value* pragma(const Call& call, std::initializer_list<Value*> values) {
  return call.evaluator.program().dialect.has_portable_builtins ? call.heap.unit()
                                                                : call.emit(values, call.types().unit());
}

Type python_object(const Call& call) {
  const MacroPart text{static_cast<Word>(lowered::PieceKind::text), call.evaluator.program().name("object").word()};
  return call.types().macro({&text, 1});
}

}  // namespace

Value* builtin::print_static(const Call& call) {
  call.evaluator.print(is_type_argument(call) ? show_whole(call, call.type(0)) : show_whole(call, call.term(0)));
  return call.heap.unit();
}

Value* builtin::error_type(const Call& call) {
  call.evaluator.fail(ErrorCode::raised_by_program, show_whole(call, call.term(0)));
}

Value* builtin::fail_with(const Call& call) {
  const Type type = call.type(0);
  Value* message = call.term(1);
  call.primitive_type(message, is_string, "a string");
  return call.emit({message}, type, type);
}

Value* builtin::global(const Call& call) {
  Value* text = call.term(0);
  const Name name = call.string_literal(text);
  const Program& program = call.evaluator.program();
  if (program.dialect.globals == GlobalsTiming::evaluation && call.evaluator.backend() == program.backend)
    call.evaluator.add_global(name);
  return call.emit({text}, call.types().unit());
}

Value* builtin::printf(const Call& call) {
  const auto [format, values] = call.terms<2>();
  call.string_literal(format);
  return call.emit({format, values}, call.types().unit());
}

Value* builtin::pragma_unroll_push(const Call& call) {
  Value* count = call.term(0);
  call.literal(count, Primitive::i32, "an i32 literal");
  return pragma(call, {count});
}

Value* builtin::pragma_unroll_pop(const Call& call) { return pragma(call, {}); }

Value* builtin::stdout_flush(const Call& call) { return call.emit({}, call.types().unit()); }

Value* builtin::monotonic_delay(const Call& call) {
  Value* milliseconds = call.term(0);
  if (call.literal(milliseconds, Primitive::i32, "an i32 literal").as_signed() < 0)
    call.evaluator.fail_with_value(ErrorCode::out_of_range, "a delay cannot be negative", milliseconds);
  return call.emit({milliseconds}, call.types().unit());
}

// No backend here has these four, so they last only in a discarded arm.

Value* builtin::export_function(const Call& call) {
  const auto [name, function] = call.terms<2>();
  call.string_literal(name);
  if (function->form != Form::function)
    call.evaluator.fail_expecting("a function that is known at compile time", function);
  return call.emit({name, dyn(call.evaluator, function)}, call.types().unit());
}

Value* builtin::gpu_stage_boundary(const Call& call) {
  Value* value = call.term(0);
  call.emit({}, call.types().unit());
  return value;
}
Value* builtin::gpu_carry_in(const Call& call) { return gpu_stage_boundary(call); }
Value* builtin::gpu_carry_out(const Call& call) { return gpu_stage_boundary(call); }

Value* builtin::to_python_record(const Call& call) {
  return call.emit({record_argument(call, 0)}, python_object(call));
}

Value* builtin::to_python_named_tuple(const Call& call) {
  Value* name = call.term(0);
  Value* record = record_argument(call, 1);
  call.primitive_type(name, is_string, "a string");
  return call.emit({name, record}, python_object(call));
}

}  // namespace hopacsota::core::eval
