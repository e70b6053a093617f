#include "core/lower/linker.h"

#include <algorithm>
#include <stdexcept>

namespace hopacsota::core::lowered {
namespace {

/// Room that few pieces outgrow.
constexpr std::size_t most_room_per_node = 32;
constexpr std::size_t room_per_piece = 256;

std::size_t nodes_of(const Job& job) {
  constexpr std::size_t least = 4;
  if (job.global->sort == infer::GlobalKind::module) return least + job.global->type->module->members().size();
  // A case shares its definition with all the others.
  if (job.global->sort == infer::GlobalKind::constructor) return 4 * least;
  return least + (job.definition != nullptr ? job.definition->node_count() : 0);
}

}  // namespace

Linker::Linker(std::span<const CheckedPackage> packages, Slots slots, std::uint32_t global_count)
    : packages_(packages),
      slots_(slots),
      numbers_(global_count, unreached),
      end_(std::size_t{global_count} * Slots::bytes) {
  for (const infer::Instance* instance : packages.back().declared->instances.all()) {
    instances_[slots.index_of(*instance->prototype)].push_back(instance);
    instances_[slots.index_of(*instance->nominal)].push_back(instance);
  }
}

TermId Linker::reach(const infer::Global& global) {
  if (std::uint32_t& number = numbers_[slots_.index_of(global)]; number == unreached) {
    number = 0;
    if (global.sort == infer::GlobalKind::prototype) number = prototype_count_++;
    if (global.sort == infer::GlobalKind::nominal) {
      const infer::Nominal& nominal = infer::as_nominal(&global);
      const bool is_erased = std::ranges::count(packages_.back().declared->erased_families, &nominal) != 0;
      number = static_cast<std::uint32_t>(nominals_.size());
      nominals_.push_back({nominal.name, TypeId::none, {}, nominal.is_union, is_erased});
    }
    const bool is_term = global.sort == infer::GlobalKind::term;
    add_job({&global, nullptr, global.definition, is_term ? notes_at(infer::as_term(&global).place) : global.notes,
             number});
    if (global.sort == infer::GlobalKind::prototype || global.sort == infer::GlobalKind::nominal)
      reach_instances(global);
  }
  return static_cast<TermId>(slots_.offset_of(global));
}

void Linker::add_job(const Job& job) {
  jobs_.push_back(job);
  waiting_nodes_ += nodes_of(job);
}

const infer::Notes* Linker::notes_at(infer::BatchPlace place) const {
  return packages_[place.batch->package->position].batches[place.batch->number]->terms[place.position].notes;
}

void Linker::reach_instances(const infer::Global& global) {
  const auto found = instances_.find(slots_.index_of(global));
  if (found == instances_.end()) return;
  for (const infer::Instance* instance : found->second) {
    const std::uint32_t prototype = numbers_[slots_.index_of(*instance->prototype)];
    if (prototype == unreached || numbers_[slots_.index_of(*instance->nominal)] == unreached) continue;
    add_job({instance->prototype, instance, instance->definition, notes_at(instance->place), prototype});
  }
}

const Order* Linker::next_order(sched::Arena& arena) {
  // Pieces that are under way together cannot share their large types.
  constexpr std::size_t most_under_way = 128;
  // With fewer, jobs do not wait for company.
  constexpr std::size_t enough_under_way = 4;
  if (under_way_ == most_under_way) return nullptr;
  if (!outgrown_.empty()) {
    const auto [order, result] = outgrown_.front();
    outgrown_.pop_front();
    return place_order(order->jobs, result->piece.extent(), arena);
  }
  // Small pieces start sooner, and large ones cost less. A definition that is larger than this is alone.
  const std::size_t nodes_per_piece = 128 + 8 * under_way_;
  if (waiting_nodes_ == 0 || (waiting_nodes_ < nodes_per_piece && under_way_ >= enough_under_way)) return nullptr;
  const std::size_t first = next_job_;
  std::size_t nodes = 0;
  do {
    nodes += nodes_of(jobs_[next_job_++]);
  } while (next_job_ < jobs_.size() && nodes + nodes_of(jobs_[next_job_]) <= nodes_per_piece);
  waiting_nodes_ -= nodes;
  return place_order(arena.copy(std::span(jobs_).subspan(first, next_job_ - first)),
                     Piece::aligned(room_per_piece + nodes * room_per_node()), arena);
}

std::size_t Linker::room_per_node() const {
  // Room that stays empty is still memory to clear, in the piece and again in the joined code.
  constexpr std::size_t pieces_to_judge_by = 16;
  return done_.size() < pieces_to_judge_by ? most_room_per_node : std::min(most_room_per_node, densest_ + densest_ / 8);
}

const Order* Linker::place_order(std::span<const Job> jobs, std::size_t room, sched::Arena& arena) {
  ++under_way_;
  const std::size_t origin = std::exchange(end_, end_ + room);
  if (end_ + Slots::bytes > UINT32_MAX) throw std::length_error("the lowered program would take 4 GiB or more");
  // Each list is a copy, so a new one waits until it is longer by some share.
  if (shared_types_.size() > given_types_.size() + given_types_.size() / 8) {
    const std::span<SharedType> sorted = arena.copy(shared_types_);
    std::ranges::stable_sort(sorted, {}, &SharedType::source);
    given_types_ = sorted;
  }
  return arena.make<Order>(jobs, slots_, given_types_, static_cast<std::uint32_t>(origin),
                           static_cast<std::uint32_t>(room));
}

void Linker::take(const Order& order, const Lowered& result) {
  --under_way_;
  for (const infer::Global* global : result.mentions) reach(*global);
  std::size_t nodes = 0;
  for (const Job& job : order.jobs) nodes += nodes_of(job);
  densest_ = std::max(densest_, result.piece.extent() / nodes + 1);
  if (result.piece.extent() > order.room) {
    outgrown_.push_back({&order, &result});
  } else {
    done_.push_back({&order, &result});
    shared_types_.insert(shared_types_.end(), result.shared_types.begin(), result.shared_types.end());
  }
}

Code Linker::finish() && {
  // A slot is filled with as many bytes as the largest root has, which may run past the last node.
  Code code(end_ + Slots::bytes);
  code.nominals = std::move(nominals_);
  for (const auto& [order, result] : done_) {
    code.place(result->piece);
    for (std::size_t index = 0; index < order->jobs.size(); ++index)
      link(order->jobs[index], result->roots[index], code);
  }
  return code;
}

void Linker::link(const Job& job, Root root, Code& code) {
  if (job.instance != nullptr) {
    code.nominals[numbers_[slots_.index_of(*job.instance->nominal)]].instances.push_back(
        {static_cast<PrototypeId>(job.number), static_cast<TermId>(root.id)});
    return;
  }
  std::byte* slot = code.edit<std::byte>(slots_.offset_of(*job.global));
  if (job.global->sort != infer::GlobalKind::nominal) {
    std::memcpy(slot, code.edit<std::byte>(root.id), Slots::bytes);
    return;
  }
  code.nominals[job.number].body = static_cast<TypeId>(root.id);
  code.nominals[job.number].has_terms = root.has_terms;
  new (slot) NominalType{{{NominalType::tag, SpanId{}}}, static_cast<NominalId>(job.number)};
}

}  // namespace hopacsota::core::lowered
