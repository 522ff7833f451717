// What the CPU keeps between its two passes of SGM. Its time goes into moving volumes, so it stores as
// little as it can: each direction that crosses the rows is walked up to the middle row, and shares a plane
// with its opposite. The second pass walks on from there, and uses each row while it is in the cache.
#pragma once

#include "gpu/sgm/sgm_kernels.h"

namespace vergence {

/// The latest costs of all lines that run in one direction, side by side. A step counts rows from where the
/// direction begins.
template <class Cell>
struct PathFront {
  Cell* costs;
  Cell* least;  ///< For each line.

  /// As many as the diagonals, of which each row crosses only some.
  static int lines(const VolumeShape& shape) { return shape.width + shape.height - 1; }

  /// The line that is in column 0 at `step`.
  static int first_line(const VolumeShape& shape, const Direction& direction, int step) {
    return direction.dx > 0 ? shape.height - 1 - step : direction.dx < 0 ? step : 0;
  }
};

inline int row_at_step(const VolumeShape& shape, const Direction& direction, int step) {
  return direction.dy > 0 ? step : shape.height - 1 - step;
}

template <class Cell>
class HalfPaths {
 public:
  /// The second half of a direction is cut into bands, so that more than two threads can share it. The first
  /// pass pays for that: it must walk on to the last band, to leave a front where each begins.
  HalfPaths(Device& device, const PathJob& job, int bands)
      : job_(job),
        bands_(bands),
        lines_(PathFront<Cell>::lines(job.cost)),
        planes_(device, job.cost.cells() * directions() / 2),
        costs_(device, lines_ * job.cost.stride * directions() * bands_),
        least_(device, lines_ * directions() * bands_) {}

  int directions() const { return job_.paths - 2; }
  int bands() const { return bands_; }

  /// The step at which a band begins. Those before band 0 are stored.
  int first_step(int direction, int band) const {
    const int height = job_.cost.height;
    const int stored = job_.directions[direction].dy > 0 ? height / 2 : height - height / 2;
    return stored + (height - stored) * band / bands_;
  }

  Cell* plane(int direction) { return planes_.data() + direction / 2 * job_.cost.cells(); }

  PathFront<Cell> front(int direction, int band) {
    const size_t first = (direction * bands_ + band) * lines_;
    return {costs_.data() + first * job_.cost.stride, least_.data() + first};
  }

 private:
  const PathJob& job_;
  int bands_;
  size_t lines_;
  Buffer<Cell> planes_;
  Buffer<Cell> costs_;
  Buffer<Cell> least_;
};

void walk_halves_on_cpu(Device& device, const PathJob& job, HalfPaths<uint8_t>& halves);
void walk_halves_on_cpu(Device& device, const PathJob& job, HalfPaths<uint16_t>& halves);

// Walks the other halves and the rows, and picks winners.
void finish_paths_on_cpu(Device& device, const PathJob& job, HalfPaths<uint8_t>& halves,
                         const WinnerViews& winners);
void finish_paths_on_cpu(Device& device, const PathJob& job, HalfPaths<uint16_t>& halves,
                         const WinnerViews& winners);

}  // namespace vergence
