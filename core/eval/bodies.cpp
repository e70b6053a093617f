#include "core/eval/bodies.h"

#include "core/eval/hints/forecasts.h"
#include "core/eval/keys.h"
#include "core/eval/operations.h"
#include "core/eval/stops.h"
#include "core/residual/outline.h"

namespace hopacsota::core::eval {
namespace {

struct Prologue {
  Type annotation;
  Word next_variable;
};

template <class Node>
const Node& node_of(Words key) {
  return *sched::from_word<Node>(key[0]);
}

Name backend_of(Words key) { return Name::from_word(key[1]); }
Word ancestry_of(Words key) { return key[2]; }

sched::Description describe_code(const Program& program, Name name, lowered::SpanId at) {
  return {std::string(name ? name.text() : "(unnamed)"), program.sources.position(program.code[at])};
}

lowered::TermId main_of(const lowered::Code& code, Words key) {
  return key.empty() ? code.main : code.other_mains[key[0]];
}

const lowered::Lambda& main_lambda(const lowered::Code& code, Words key) {
  return code[code.get<lowered::Function>(main_of(code, key)).lambda];
}

}  // namespace

std::string describe_place(const Program& program, sched::Site site) {
  return site == nullptr ? "" : program.sources.position(program.code[static_cast<const Place*>(site)->at]);
}

std::string describe_outer_call(const Program& program, sched::Site site) {
  std::vector<Span> trace;
  if (site != nullptr) append_place(program.code, *static_cast<const Place*>(site), trace);
  std::erase(trace, Span{});
  return trace.empty() ? "" : program.sources.position(trace.front());
}

std::string describe_captures(const Program& program, Words key) {
  const std::string captures = show_environment(program.code, key);
  const Name backend = backend_of(key);
  return backend == program.backend ? captures : captures + " under " + std::string(backend.text());
}

sched::Description MainKind::describe(Words key) const {
  return describe_code(program(), program().name("main"), main_lambda(program().code, key).at);
}

MainKind::Filling MainKind::evaluate(sched::Body& body, Words key, sched::Label<Specialization> /*label*/) const {
  const lowered::Code& code = program().code;
  Evaluator evaluator(program(), body, program().backend, main_lambda(code, key).at);
  for (Word other = 0; key.empty() && other < code.other_mains.size(); ++other)
    body.fork(*this, std::array{other}, evaluator.site());
  const Builder::Scope scope = evaluator.builder().open();
  Value* result = evaluator.apply(evaluator.evaluate(main_of(code, key), {}), evaluator.heap().unit());
  const Evaluated main = close_term_block(evaluator, scope, result);
  return {main.type,
          {.type = main.type, .block = main.block, .outline = outline_of(main.block, body.stack(), body.lasting())}};
}

void MethodKind::write_name_key(sched::Body& /*caller*/, Words key, std::vector<Word>& name) const {
  name = {static_cast<Word>(node_of<lowered::JoinPoint>(key).body), key[1], name_of_environment(program().types, key)};
}

sched::Forecast MethodKind::forecast(sched::Body& caller, Words key) const {
  return forecast_method(program(), caller, key);
}

bool MethodKind::announces(Words key) const {
  return node_of<lowered::JoinPoint>(key).annotation != lowered::TypeId::none;
}

// The prologue leaves the rest of the body only the annotation and the variable counter, so a queued body holds no
// memory.
sched::Announcement MethodKind::announce(sched::Body& body, Words key) const {
  const auto& node = node_of<lowered::JoinPoint>(key);
  sched::Announcement announcement;
  announcement.failure = catching([&] {
    Evaluator evaluator(program(), body, backend_of(key), node.at);
    const Environment environment = read_environment(evaluator, key);
    const Type annotation =
        evaluator.evaluate(node.annotation, evaluator.new_frame(node.frame, environment.terms, environment.types));
    announcement.answer = annotation.word();
    announcement.carried =
        sched::to_word(body.lasting().make<Prologue>(annotation, evaluator.builder().next_variable()));
  });
  return announcement;
}

sched::Description MethodKind::describe(Words key) const {
  const auto& node = node_of<lowered::JoinPoint>(key);
  return describe_code(program(), node.name, node.at);
}

MethodKind::Filling MethodKind::evaluate(sched::Body& body, Words key, sched::Label<Specialization> /*label*/) const {
  const auto& node = node_of<lowered::JoinPoint>(key);
  Evaluator evaluator(program(), body, backend_of(key), node.at);
  const Environment environment = read_environment(evaluator, key);
  evaluator.set_ancestry(with_ancestor(evaluator, ancestry_of(key), node, environment.types));
  Type annotation;
  if (announces(key)) {
    const Prologue& prologue = *sched::from_word<Prologue>(body.carried());
    annotation = prologue.annotation;
    evaluator.builder().set_next_variable(prologue.next_variable);
  }
  const Frame frame = evaluator.new_frame(node.frame, environment.terms, environment.types);
  const Evaluated method = evaluate_block(evaluator, node.body, frame, annotation);
  if (annotation)
    evaluator.require_same(annotation, method.type,
                           "this join point does not return the type that it is annotated with");
  return {method.type,
          {.parameters = environment.variables,
           .type = method.type,
           .block = method.block,
           .output_name = node.output_name,
           .outline = outline_of(method.block, body.stack(), body.lasting())}};
}

void ClosureKind::write_name_key(sched::Body& /*caller*/, Words key, std::vector<Word>& name) const {
  name = {key[0], key[1], name_of_environment(program().types, key)};
}

sched::Description ClosureKind::describe(Words key) const {
  const lowered::Lambda& lambda = *function_in(key);
  return describe_code(program(), lambda.name, lambda.at);
}

ClosureKind::Filling ClosureKind::evaluate(sched::Body& body, Words key, sched::Label<Specialization> /*label*/) const {
  const Type type(key[0]);
  const lowered::Lambda& lambda = *function_in(key);
  Evaluator evaluator(program(), body, backend_of(key), lambda.at);
  const Environment environment = read_environment(evaluator, key);
  evaluator.set_ancestry(ancestry_of(key));
  auto& function = environment.terms[0]->get<Closure>();
  const Frame frame = evaluator.new_frame(lambda.frame, function.terms(), function.types());
  Value* argument = frame.terms[lambda.captured_terms] = evaluator.builder().fresh(type.first());
  const Atoms argument_atoms = evaluator.builder().atoms_of(argument);

  // Only a function of a plain nominal has its result's fields put in the annotation's order.
  const Evaluated closure =
      evaluate_block(evaluator, lambda.body, frame, type.first().is(Sort::nominal) ? type.second() : Type());
  evaluator.require_same(type.second(), with_ranks_of(evaluator, closure.type, type.second()),
                         "this function does not return the type that it is annotated with");
  return {type,
          {.parameters = environment.variables,
           .argument = argument_atoms,
           .type = type,
           .block = closure.block,
           .output_name = lambda.output_name,
           .outline = outline_of(closure.block, body.stack(), body.lasting())}};
}

void TypeKind::write_name_key(sched::Body& /*caller*/, Words key, std::vector<Word>& name) const {
  name.assign(key.begin(), key.end());
  name[1] = 0;
}

sched::Description TypeKind::describe(Words key) const {
  const auto& node = node_of<lowered::TypeJoinPoint>(key);
  return describe_code(program(), node.name, node.at);
}

std::string TypeKind::describe_key(Words key) const { return show_types(program().code, captured_types(key)); }

TypeKind::Filling TypeKind::evaluate(sched::Body& body, Words key, sched::Label<Type> label) const {
  const auto& node = node_of<lowered::TypeJoinPoint>(key);
  Evaluator evaluator(program(), body, backend_of(key), node.at);
  evaluator.build_unions_as(label);
  const Type type = evaluator.evaluate(node.body, evaluator.new_frame(node.frame, {}, captured_types(key)));
  return {type, type};
}

sched::Description InhabitedCasesKind::describe(Words key) const {
  const lowered::Nominal& nominal = program().code[Type(key[0]).head().nominal()];
  return describe_code(program(), nominal.name, program().code.get(nominal.body).at);
}

InhabitedCasesKind::Filling InhabitedCasesKind::evaluate(sched::Body& body, Words key,
                                                         sched::Label<Type> /*label*/) const {
  const Type nominal(key[0]);
  const lowered::Code& code = program().code;
  Evaluator evaluator(program(), body, program().backend, code.get(code[nominal.head().nominal()].body).at);
  const Type cases = without_uninhabited_cases(evaluator, nominal);
  return {cases, cases};
}

void ValidationKind::write_name_key(sched::Body& /*caller*/, Words key, std::vector<Word>& name) const {
  name = {key[1], name_of_environment(program().types, key)};
}

sched::Description ValidationKind::describe(Words key) const {
  const lowered::Lambda& lambda = *function_in(key);
  sched::Description description = describe_code(program(), lambda.name, lambda.at);
  description.name.append(" under ").append(backend_of(key).text());
  return description;
}

ValidationKind::Filling ValidationKind::evaluate(sched::Body& body, Words key,
                                                 sched::Label<std::monostate> /*label*/) const {
  Evaluator evaluator(program(), body, backend_of(key), function_in(key)->at);
  evaluator.set_ancestry(ancestry_of(key));
  evaluator.builder().set_next_variable(first_validation_variable);
  return {
      evaluator.builder().discarding([&] {
        return evaluator.type_of(evaluator.apply(read_environment(evaluator, key).terms[0], evaluator.heap().unit()));
      }),
      {}};
}

}  // namespace hopacsota::core::eval
