#include <fmt/core.h>

#include "core/diagnostics/nearest.h"
#include "core/eval/evaluator.h"
#include "core/eval/runaway.h"
#include "core/eval/values/show.h"

namespace hopacsota::core::eval {

void Evaluator::fail(Diagnostic diagnostic) { throw BodyError(std::move(diagnostic), place()); }

void Evaluator::fail(ErrorCode code, std::string_view message) { fail({code, {}, std::string(message)}); }

void Evaluator::fail_with_value(ErrorCode code, std::string_view message, Value* observed) {
  fail({code, {}, std::string(message), {}, show_briefly(code_, observed)});
}

void Evaluator::fail_with_type(ErrorCode code, std::string_view message, Type observed) {
  fail({code, {}, std::string(message), {}, show_briefly(code_, observed)});
}

void Evaluator::fail_expecting(std::string_view expected, Value* observed) {
  fail({ErrorCode::wrong_value,
        {},
        fmt::format("{} is needed here", expected),
        std::string(expected),
        show_briefly(code_, observed)});
}

void Evaluator::fail_expecting(std::string_view expected, Type observed) {
  fail({ErrorCode::wrong_type,
        {},
        fmt::format("{} is needed here", expected),
        std::string(expected),
        show_briefly(code_, observed)});
}

void Evaluator::fail_absent(Name field, Shape fields, std::string owner) {
  Diagnostic error{
      ErrorCode::absent_field, {}, fmt::format("there is no `{}` in this", field.text()), {}, std::move(owner)};
  Nearest nearest(field.text());
  for (std::size_t index = 0; index < fields.size(); ++index) nearest.offer(fields.name(index).text());
  nearest.suggest_in(error);
  fail(std::move(error));
}

void Evaluator::fail_differing(Type expected, Type observed, std::string_view message) {
  fail({ErrorCode::types_differ,
        {},
        std::string(message),
        show_briefly(code_, expected),
        show_briefly(code_, observed)});
}

void Evaluator::fail_depth_limit() {
  fail_runaway(ErrorCode::inline_depth_limit,
               fmt::format("more than {} inlined calls are nested here", program_.limits.inline_depth),
               "a recursion that ends only at run time needs a join point (`let rec`) and run-time arguments; if it "
               "does end, raise --max-inline-depth");
}

void Evaluator::fail_branch_limit() {
  fail_runaway(ErrorCode::if_depth_limit,
               fmt::format("more than {} run-time branches are nested here", program_.limits.if_depth),
               "both sides of a run-time branch are evaluated, so a recursion under one needs a join point (`let "
               "rec`); if it does end, raise --max-if-depth");
}

void Evaluator::fail_runaway(ErrorCode code, std::string message, std::string_view advice) {
  std::vector<Lap> laps;
  for (const Call& call : std::span(calls_).first(cursor_.calls)) {
    laps.push_back({static_cast<Word>(call.at), call.callee->name ? call.callee->name.text() : ""});
  }
  Diagnostic diagnostic{code, {}, std::move(message)};
  add_cycle_note(laps, diagnostic);
  diagnostic.notes.emplace_back(advice);
  fail(std::move(diagnostic));
}

}  // namespace hopacsota::core::eval
