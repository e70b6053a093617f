#include "sched/query.h"

#include <fmt/format.h>

#include <boost/core/demangle.hpp>

#include "sched/cells/cell.h"
#include "sched/execute.h"
#include "sched/interrupt.h"

namespace hopacsota::sched {
namespace {

std::string step_text(const PathStep& step) { return with_kind(step.kind->name(), step.kind->describe(step.key).name); }

const Thrown* thrown_at(const std::optional<Stop>& stop) {
  return stop ? dynamic_cast<const Thrown*>(stop->failure) : nullptr;
}

}  // namespace

void codec::Shown::add_quoted(std::string_view string) { text += fmt::format("{:?}", string); }
void codec::Shown::add_number(float number) { text += fmt::to_string(number); }
void codec::Shown::add_number(double number) { text += fmt::to_string(number); }

std::string_view lasting_name(std::string_view name) {
  static Interner& names = *new Interner;
  return names.intern(name)->text();
}

std::string call_text(std::string_view name, std::string key) {
  std::ranges::replace_if(
      key, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("{}({:.200}{})", name, key, fmt::formatted_size("{:.200}", key) < key.size() ? "..." : "");
}

void Context::refuse_other_query() { throw InternalError("a query used the `Context` of another; each has its own"); }

std::string position_text(std::source_location place) {
  return fmt::format("{}:{}:{}", place.file_name(), place.line(), place.column());
}

std::string Cycle::text() const {
  std::string text;
  for (const PathStep& member : members) text += step_text(member) + " -> ";
  return members.empty() ? text : text + step_text(members.front());
}

void fail_with_exception(OwnerBase&& owner) {
  auto failure = std::make_unique<Thrown>();
  failure->exception = std::current_exception();
  try {
    throw;
  } catch (const Abandoned&) {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const InternalError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    failure->message = error.what();
  } catch (...) {
    failure->message = "an exception that is no std::exception";
  }
  std::move(owner).fail(std::move(failure));
}

std::exception_ptr EvaluationBase::exception() const {
  const Thrown* thrown = thrown_at(stop_);
  return thrown != nullptr ? thrown->exception : nullptr;
}

std::string EvaluationBase::error() const {
  if (!stop_) return {};
  const std::vector<PathStep>& path = stop_->path;
  std::string text = "the build has passed a limit of `Engine::limit_totals`";
  if (const Thrown* thrown = thrown_at(stop_)) {
    text = thrown->message;
  } else if (stop_->cause == Stop::Cause::cycle) {
    text = "a cycle: " + Cycle{{path.begin() + static_cast<std::ptrdiff_t>(stop_->cycle_start), path.end() - 1}}.text();
  } else if (stop_->cause == Stop::Cause::too_deep) {
    text = fmt::format("queries nest more than {} deep; see `Engine::limit_nesting`", path.size() - 1);
  } else if (stop_->cause != Stop::Cause::too_large) {
    text = "a body has failed";
  }
  constexpr std::size_t most_shown = 20;
  for (std::size_t index = 0; index < std::min(path.size(), most_shown); ++index)
    text += "\n  in " + step_text(path[path.size() - 1 - index]);
  return text + (path.size() > most_shown ? fmt::format("\n  and {} more\n", path.size() - most_shown) : "\n");
}

Outcome EvaluationBase::outcome(std::string output) const {
  // In the order of `Stop::Cause`.
  constexpr std::array statuses = {"failed", "cycle", "too-deep", "mismatch", "too-large"};
  Outcome outcome{stop_ ? statuses.at(static_cast<std::size_t>(stop_->cause)) : "ok", std::move(output), {}, error()};
  for (const Effect& effect : effects_) outcome.prints += whole_text(effect_text(effect));
  return outcome;
}

std::string with_kind(std::string_view kind, std::string_view name) {
  return name.starts_with(fmt::format("{}(", kind)) ? std::string(name) : fmt::format("{} {}", kind, name);
}

std::string EvaluationBase::whole_text(codec::Shown shown) {
  if (!shown.hides_a_pointee) return std::move(shown.text);
  throw InternalError("the gate cannot compare a pointer; give its pointee, or what holds it, a `to_string`: " +
                      shown.text);
}

codec::Shown effect_text(const Effect& effect) {
  if (effect.channel != typed_channel) return {std::string(effect.text)};
  const auto* words = reinterpret_cast<const Word*>(effect.text.data());
  const EffectType& type = *from_word<EffectType>(words[0]);
  const auto [text, hides_a_pointee] = type.show(words + 1);
  return {(type.has_text ? "" : boost::core::demangle(type.type.name()) + ' ') + text + '\n', hides_a_pointee};
}

void EvaluationBase::require_result() const {
  if (const std::exception_ptr thrown = exception()) std::rethrow_exception(thrown);
  if (stop_) throw std::runtime_error(error());
}

}  // namespace hopacsota::sched
