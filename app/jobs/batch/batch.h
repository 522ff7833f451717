#pragma once

#include "app/evaluate/holes.h"
#include "app/evaluate/scores.h"
#include "app/input/input.h"
#include "app/params/parameters.h"
#include "gpu/runtime/device.h"

namespace vergence {

/// One of `count` parts of the work, which takes every count-th frame from `index`.
struct Shard {
  size_t index = 0;
  size_t count = 1;

  /// "-2-of-8", or empty for the whole.
  std::string suffix() const {
    return count == 1 ? "" : "-" + std::to_string(index) + "-of-" + std::to_string(count);
  }
  std::string table_name() const { return "scores" + suffix() + ".csv"; }
};

struct BatchJob {
  Path folder;
  std::string format = "pfm";
  std::string stixel_format{};  ///< Empty for no stixels.
  Shard shard{};
  Holes holes = Holes::Fill;
  std::function<Parameters(const Frame&)> parameters_for;  ///< Called on several threads at once.
  /// Everything that decides the results. A frame that was made with others is made again.
  std::string settings;
};

struct BatchRow {
  enum class Status { Done, Skipped, Failed };

  size_t index = 0;
  std::string name{};
  Status status = Status::Failed;
  std::string error{};
  DisparityRange range{};
  double match_ms = 0;
  std::optional<Scores> scores{};
};

/// Matches the shard's frames into the folder, while other threads decode and write. A bad frame only fails
/// its own row. `on_row` is called in the frames' order, with their number in this shard.
std::vector<BatchRow> run_batch(const SharedInput& input, Device& device, const BatchJob& job,
                                const std::function<void(const BatchRow&, size_t total)>& on_row);

/// The rows as CSV, with a header.
std::string encode_batch_table(const std::vector<BatchRow>& rows);

}  // namespace vergence
