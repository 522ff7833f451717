// The steps that give a level its candidates. Each candidate finds its own slot by counting the better
// ones, so nothing is sorted and all can work at once.
#pragma once

#include "gpu/bp/data_cost.h"
#include "gpu/bp/level.h"

namespace vergence {

/// The coarsest level's data sums, as [y][x][index].
struct Scan {
  /// Set on a sum that is no local minimum, which puts it after all that are.
  static constexpr int kNoMinimum = 1 << 30;

  int* sums;
  int width;
  int count;

  VERGENCE_HD int* at(int x, int y) const { return sums + static_cast<size_t>(y * width + x) * count; }
};

template <class Metric>
struct ScanRange {
  DataCost<Metric> data;
  int level;
  Scan scan;

  VERGENCE_HD void operator()(int column, int y) const {
    scan.at(0, y)[column] = data.node_sum(column / scan.count, y, level, column % scan.count);
  }
};

struct FlagMinima {
  Scan scan;
  Scan flagged;

  VERGENCE_HD void operator()(int column, int y) const {
    const int* sum = scan.at(0, y) + column;
    const int index = column % scan.count;
    const bool is_minimum = (index == 0 || sum[0] < sum[-1]) && (index == scan.count - 1 || sum[0] <= sum[1]);
    flagged.at(0, y)[column] = is_minimum ? sum[0] : sum[0] | Scan::kNoMinimum;
  }
};

template <class Cost>
struct KeepBestOfScan {
  Scan flagged;
  float scale;
  LevelView<Cost> level;

  VERGENCE_HD void operator()(int column, int y) const {
    constexpr int kBatch = 64;
    const int x = column / flagged.count;
    const int index = column % flagged.count;
    const int* sums = flagged.at(x, y);
    const int own = sums[index];
    int rank = 0;
    for (int first = 0; first < flagged.count && rank < level.count; first += kBatch) {
      const int end = std::min(flagged.count, first + kBatch);
      for (int other = first; other < end; ++other)
        rank += sums[other] < own + (other < index ? 1 : 0) ? 1 : 0;
    }
    if (rank >= level.count) return;
    const size_t cell = level.cell(level.node(x, y), rank);
    level.indices[cell] = static_cast<int16_t>(index);
    level.data[cell] = to_cost<Cost>(static_cast<float>(own & ~Scan::kNoMinimum) * scale);
  }
};

/// A node's data cost and belief for each of its parent's candidates, as [y][candidate][x].
template <class Cost>
struct Trials {
  Cost* data;
  float* beliefs;
  int width;
  int count;

  VERGENCE_HD size_t offset(int column, int y) const {
    return static_cast<size_t>(y) * count * width + column;
  }
};

template <class Metric, class Cost>
struct TryParentCandidates {
  DataCost<Metric> data;
  int level;
  LevelView<Cost> parent;
  Trials<Cost> trials;

  VERGENCE_HD void operator()(int column, int y) const {
    const int x = column % trials.width;
    const size_t cell = parent.cell(parent.node(x / 2, y / 2), column / trials.width);
    const Cost cost = to_cost<Cost>(data.cost_of(data.node_sum(x, y, level, parent.indices[cell])));
    trials.data[trials.offset(column, y)] = cost;
    trials.beliefs[trials.offset(column, y)] = static_cast<float>(cost) + parent.incoming(cell);
  }
};

template <class Cost>
struct KeepBestOfTrials {
  Trials<Cost> trials;
  LevelView<Cost> parent;
  LevelView<Cost> level;

  VERGENCE_HD void operator()(int column, int y) const {
    const int x = column % trials.width;
    const int candidate = column / trials.width;
    const float* beliefs = trials.beliefs + trials.offset(x, y);
    const float own = beliefs[candidate * trials.width];
    int rank = 0;
    for (int other = 0; other < trials.count; ++other) {
      const float belief = beliefs[other * trials.width];
      rank += static_cast<int>(belief < own) |
              (static_cast<int>(belief == own) & static_cast<int>(other < candidate));
    }
    if (rank >= level.count) return;

    const size_t inherited = parent.cell(parent.node(x / 2, y / 2), candidate);
    const size_t cell = level.cell(level.node(x, y), rank);
    level.indices[cell] = parent.indices[inherited];
    level.data[cell] = trials.data[trials.offset(column, y)];
    for (int side = 0; side < kSideCount; ++side) level.from(side)[cell] = parent.from(side)[inherited];
  }
};

}  // namespace vergence
