// What the two bodies of region voting share.
#pragma once

#include "gpu/refine/vote.h"

namespace vergence {

/// Neighbours mostly vote alike, so votes are counted by runs. A run ends at every multiple of this.
inline constexpr int kLongestVoteRun = 32;

/// A pixel's vote, and how many pixels from it on have the same.
struct alignas(8) VoteRun {
  static constexpr int kAbstains = INT32_MAX;

  int vote;
  int length;
};

struct VoteJob {
  ImageView<const VoteRun> runs;
  ImageView<const uint8_t> arms;
  VoteSettings settings;
  ImageView<float> disparity;  ///< Only the outliers of this and the classes change.
  ImageView<uint8_t> classes;

  VERGENCE_HD int top_of(int x, int y) const { return std::max(0, y - arms(x, y, kUpArm)); }
  VERGENCE_HD int bottom_of(int x, int y) const {
    return std::min(arms.height - 1, y + arms(x, y, kDownArm));
  }

  /// Calls `add(vote, count)` for the votes in row `y` of a region in column `x`.
  template <class Add>
  VERGENCE_HD void count_row(int x, int y, const Add& add) const {
    const int end = std::min(arms.width, x + arms(x, y, kRightArm) + 1);
    for (int u = std::max(0, x - arms(x, y, kLeftArm)); u < end;) {
      const VoteRun run = runs(u, y);
      const int count = std::min(run.length, end - u);
      u += count;
      if (run.vote != VoteRun::kAbstains) add(run.vote, count);
    }
  }

  VERGENCE_HD void decide(int x, int y, int winner, int most, int total) const {
    if (total <= settings.min_votes ||
        static_cast<float>(most) <= settings.min_share * static_cast<float>(total))
      return;
    disparity(x, y) = static_cast<float>(winner);
    classes(x, y) = kConsistent;
  }
};

void vote_on_gpu(Device& device, const VoteJob& job);

}  // namespace vergence
