#include "app/stages/stage_cache.h"

#include <algorithm>

#include "app/stages/stage_names.h"

namespace vergence {

void StageCache::begin_run() {
  device_.memory().next_round();
  suffix_.clear();
  kept_.clear();
  next_timer_slot_ = kFirstStageTimerSlot;
  for (Entry& entry : entries_) {
    entry.declared = false;
    entry.timer_slot = 0;
  }
}

StageCache::Entry& StageCache::declare(std::string name, const std::vector<double>& settings,
                                       std::initializer_list<size_t> input_keys) {
  if (!name.starts_with(stages::kUpload)) name += suffix_;
  std::string identity = name;
  identity.append(reinterpret_cast<const char*>(settings.data()), settings.size() * sizeof(double));
  identity.append(reinterpret_cast<const char*>(input_keys.begin()), input_keys.size() * sizeof(size_t));
  const size_t key = std::hash<std::string>()(identity);

  const auto known = std::ranges::find(entries_, name, &Entry::name);
  if (known == entries_.end()) {
    entries_.push_back({name});
  } else {
    entries_.splice(entries_.end(), entries_, known);
  }
  Entry& entry = entries_.back();
  if (entry.key != key) entry = {name, key};
  entry.declared = true;
  return entry;
}

void StageCache::drop_undeclared() {
  entries_.remove_if([](const Entry& entry) { return !entry.declared; });
}

void StageCache::start_timing(Entry& entry) {
  device_.throw_if_cancelled();
  // Recording a time stalls the GPU for a moment, so one stage's end serves as the next one's start.
  if (next_timer_slot_ == kFirstStageTimerSlot) device_.backend().mark_time(next_timer_slot_);
  entry.timer_slot = next_timer_slot_++;
}

void StageCache::finish(Entry& entry, std::shared_ptr<const void> value, size_t bytes) {
  device_.backend().mark_time(entry.timer_slot + 1);
  entry.value = std::move(value);
  entry.bytes = bytes;
}

std::vector<StageTime> StageCache::wait_for_times() {
  device_.wait();
  std::vector<StageTime> times;
  for (const Entry& entry : entries_) {
    const size_t slot = entry.timer_slot;
    times.push_back(
        {entry.name, slot == 0 ? 0 : device_.backend().milliseconds_between(slot, slot + 1), slot == 0});
  }
  return times;
}

void StageCache::finish_run() {
  MemoryPool& memory = device_.memory();
  if (memory.held_bytes() > budget_) memory.release_idle();
  while (memory.held_bytes() > budget_) {
    const auto largest = std::ranges::max_element(entries_, {}, &Entry::bytes);
    if (largest == entries_.end() || !largest->value) return;
    *largest = {largest->name};
    memory.release_idle();
  }
}

void StageCache::clear_except(const std::string& name) {
  entries_.remove_if([&](const Entry& entry) { return name.empty() || !entry.name.starts_with(name); });
}

}  // namespace vergence
