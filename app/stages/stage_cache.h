#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gpu/runtime/device.h"

namespace vergence {

struct StageTime {
  std::string name;
  double milliseconds = 0;
  bool cached = false;
};

/// A stage's result, which is computed only when someone asks for it.
template <class T>
struct Lazy {
  size_t key = 0;
  std::function<std::shared_ptr<const T>()> get;

  /// It is false for an empty_stage.
  bool exists() const { return key != 0; }
};

/// One member of a stage's result.
template <class T, class Part>
Lazy<Part> part_of(const Lazy<T>& whole, Part T::*member) {
  return {whole.key, [whole, member] {
            const std::shared_ptr<const T> value = whole.get();
            return std::shared_ptr<const Part>(value, &(*value.*member));
          }};
}

/// Stands for an input that a stage can do without.
template <class T>
Lazy<T> empty_stage() {
  return {0, [] { return std::make_shared<const T>(); }};
}

/// Keeps each stage's latest result on the device. A run first declares all its stages, which drops
/// the results that are out of date so that their memory serves the new ones, and then pulls on the last.
class StageCache {
 public:
  /// Between runs the device holds no more than `budget` bytes.
  StageCache(Device& device, size_t budget) : device_(device), budget_(budget) {}

  void begin_run();

  /// The result is `compute(inputs...)`, and depends on nothing but `settings` and the inputs.
  template <class Compute, class... Inputs>
  auto stage(const std::string& name, const std::vector<double>& settings, Compute compute,
             const Lazy<Inputs>&... inputs) {
    using Result = std::invoke_result_t<Compute, const Inputs&...>;
    Entry& entry = declare(name, settings, {inputs.key...});
    const auto run = [this, &entry, compute](const auto&... ready) {
      start_timing(entry);
      auto result = std::make_shared<const Result>(compute(*ready...));
      finish(entry, result, result->bytes());
    };
    const auto pull = [&entry, run, inputs...] {
      // Braces fix the order in which the inputs run.
      if (!entry.value) std::apply(run, std::tuple<std::shared_ptr<const Inputs>...>{inputs.get()...});
      return std::static_pointer_cast<const Result>(entry.value);
    };
    // Copies share it, or each would copy all the stages before it, once for every way that leads to them.
    return Lazy<Result>{entry.key, [shared = std::make_shared<decltype(pull)>(pull)] { return (*shared)(); }};
  }

  /// Declares stages with `declare()` under names that end in `suffix`, so that several levels can have the
  /// same stages. Uploads keep their names, and so are shared.
  template <class Declare>
  auto with_suffix(const std::string& suffix, const Declare& declare) {
    const std::string outer = std::exchange(suffix_, suffix);
    auto declared = declare();
    suffix_ = outer;
    return declared;
  }

  /// Keeps something that the stages refer to until the next run begins.
  template <class T>
  const T& keep(T value) {
    return *std::static_pointer_cast<const T>(
        kept_.emplace_back(std::make_shared<const T>(std::move(value))));
  }

  /// Drops the results of stages that this run has not declared.
  void drop_undeclared();

  std::vector<StageTime> wait_for_times();

  /// Keeps to the budget by dropping the largest results.
  void finish_run();

  /// Drops every result but those of the stages whose names start with `name`, unless that is empty.
  void clear_except(const std::string& name);

 private:
  struct Entry {
    std::string name;
    size_t key = 0;
    std::shared_ptr<const void> value{};
    size_t bytes = 0;
    bool declared = false;
    size_t timer_slot = 0;  ///< It is 0 unless the stage has run since begin_run.
  };

  Entry& declare(std::string name, const std::vector<double>& settings,
                 std::initializer_list<size_t> input_keys);
  void start_timing(Entry& entry);
  void finish(Entry& entry, std::shared_ptr<const void> value, size_t bytes);

  Device& device_;
  size_t budget_;
  std::list<Entry> entries_;  ///< They are in the order of their declaration.
  size_t next_timer_slot_ = 0;
  std::string suffix_;
  std::vector<std::shared_ptr<const void>> kept_;
};

/// StageCache leaves the device's timer slots below this to its callers.
inline constexpr size_t kFirstStageTimerSlot = 2;

}  // namespace vergence
