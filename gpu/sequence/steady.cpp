#include "gpu/sequence/steady.h"

#include "gpu/runtime/atomics.h"
#include "gpu/runtime/branchless.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

/// The mean difference in grey levels from which an earlier view is taken to show something else.
constexpr int kMostGreyChange = 14;
/// In pixels. Values this close are averaged.
constexpr float kVoteReach = 2;
/// A consistent pixel refuses earlier values that are farther off than this, which keeps outlines from
/// trailing.
constexpr float kMostCorrection = 3;

/// A layer's word has the disparity in its upper bits, so that the greatest word is the nearest point, and in
/// its lowest byte how many grey levels the two views differ by. 0 is empty.
constexpr float kLayerSteps = 128;
constexpr int kLayerZero = 1 << 22;
constexpr int kMotionCell = 8;

VERGENCE_HD float disparity_of_word(int word) {
  return static_cast<float>((word >> 8) - kLayerZero) * (1 / kLayerSteps);
}

template <bool kIsShared>
struct WarpIntoLayer {
  FrameView earlier;
  StereoHomography to_present;
  GreyLevel present;
  int* layer;  ///< It points within the ring.

  VERGENCE_HD StereoPoint moved(int x, int y) const {
    return to_present({static_cast<float>(x), static_cast<float>(y), earlier.disparity(x, y)});
  }

  VERGENCE_HD void operator()(int x, int y) const { put(x, y, moved(x, y)); }

  VERGENCE_HD void put(int x, int y, StereoPoint p) const {
    if (!present.contains(p.x, p.y) || !(std::abs(p.disparity) < (kLayerZero - 1) / kLayerSteps)) return;
    const float change = std::abs(present.bilinear(p.x, p.y) - earlier.grey.row(y)[x]);
    const int word = nearest_pixel(p.disparity * kLayerSteps + kLayerZero) << 8 | nearest_pixel(change);
    int& cell = layer[nearest_pixel(p.y) * (present.width + 2) + nearest_pixel(p.x)];
    if constexpr (kIsShared) {
      atomic_raise(cell, word);
    } else {
      cell = std::max(cell, word);
    }
  }
};

/// The homography runs in vectors if it has a loop of its own, without the scattered stores.
void warp_on_cpu(const WarpIntoLayer<false> warp) {
  const int width = warp.present.width;
  std::vector<float> places(3 * static_cast<size_t>(width));
  float* const columns = places.data();
  float* const rows = columns + width;
  float* const disparities = rows + width;
  for (int y = 0; y < warp.present.height; ++y) {
    VERGENCE_VECTORISE
    for (int x = 0; x < width; ++x) {
      columns[x] = warp.moved(x, y).x;
      rows[x] = warp.moved(x, y).y;
      disparities[x] = warp.moved(x, y).disparity;
    }
    for (int x = 0; x < width; ++x) warp.put(x, y, {columns[x], rows[x], disparities[x]});
  }
}

/// Of a sample of a cell's consistent pixels, those that a layer has a value for, and those that it
/// contradicts.
struct CellTally {
  uint8_t seen;
  uint8_t contradicted;
};

struct TallyCells {
  FrameView now;
  ImageView<const int> layers;
  ImageView<CellTally> tallies;

  VERGENCE_HD void operator()(int column, int row) const {
    CellTally sums[kMaxEarlierFrames] = {};
    for (int y = row * kMotionCell; y < std::min((row + 1) * kMotionCell, now.classes.height); y += 2) {
      for (int x = column * kMotionCell; x < std::min((column + 1) * kMotionCell, now.classes.width);
           x += 2) {
        if (now.classes(x, y) != kConsistent) continue;
        for (int layer = 0; layer < layers.channels; ++layer) {
          const int word = layers(x + 1, y + 1, layer);
          sums[layer].seen += word != 0 ? 1 : 0;
          sums[layer].contradicted +=
              word != 0 && std::abs(disparity_of_word(word) - now.disparity(x, y)) > 1 ? 1 : 0;
        }
      }
    }
    for (int layer = 0; layer < layers.channels; ++layer) tallies(column, row, layer) = sums[layer];
  }
};

/// A faint thing that comes head-on hardly changes the picture. It gives itself away in that most of a
/// neighbourhood contradicts an earlier frame, which noise seldom does.
struct MarkMovedCells {
  ImageView<const CellTally> tallies;
  ImageView<uint8_t> has_moved;

  VERGENCE_HD void operator()(int column, int row) const {
    constexpr int kLeastContradicted = 24;
    for (int layer = 0; layer < tallies.channels; ++layer) {
      int seen = 0;
      int contradicted = 0;
      for (int i = 0; i < 9; ++i) {
        const CellTally& tally = tallies.clamped(column + i % 3 - 1, row + i / 3 - 1, layer);
        seen += tally.seen;
        contradicted += tally.contradicted;
      }
      has_moved(column, row, layer) = contradicted >= kLeastContradicted && 2 * contradicted > seen ? 1 : 0;
    }
  }
};

/// What a layer says of `kRun` pixels in a row.
template <int kRun>
struct LayerRun {
  float values[kRun];
  int filled[kRun] = {};  ///< Of the 3×3 pixels around each, those that have a value.
  int change[kRun] = {};  ///< The sum of their differences in grey.

  VERGENCE_HD LayerRun(const ImageView<const int>& layers, int layer, int x, int y) {
    int nearest[kRun] = {};
    for (int j = 0; j < 3; ++j) {
      const int* words = layers.row(y + j, layer) + x;
      VERGENCE_VECTORISE
      for (int i = 0; i < kRun; ++i) {
        const int a = words[i];
        const int b = words[i + 1];
        const int c = words[i + 2];
        const int first = either(a > b, a, b);
        const int second = either(c > nearest[i], c, nearest[i]);
        nearest[i] = either(first > second, first, second);
        change[i] += (a & UINT8_MAX) + (b & UINT8_MAX) + (c & UINT8_MAX);
        filled[i] += static_cast<int>(a > 0) + static_cast<int>(b > 0) + static_cast<int>(c > 0);
      }
    }
    const int* own = layers.row(y + 1, layer) + x + 1;
    // A surface that comes nearer spreads, and leaves cracks between its pixels.
    VERGENCE_VECTORISE
    for (int i = 0; i < kRun; ++i) values[i] = disparity_of_word(either(own[i] > 0, own[i], nearest[i]));
  }

  VERGENCE_HD bool looks_alike(int i) const { return change[i] < kMostGreyChange * filled[i]; }
};

/// The vote for `kRun` pixels in a row. A value that is refused becomes the invalid one.
template <int kRun>
class Ballot {
 public:
  VERGENCE_HD Ballot(const FrameView& now, int x, int y) {
    for (int i = 0; i < kRun; ++i) {
      values_[0][i] = now.disparity(x + i, y);
      tolerances_[i] = now.classes(x + i, y) == kConsistent ? kMostCorrection : INFINITY;
    }
  }

  VERGENCE_HD bool refuses(float value, int i) const {
    return std::abs(value - values_[0][i]) > tolerances_[i];
  }

  VERGENCE_HD void add(const LayerRun<kRun>& run) {
    float* values = values_[count_++];
    VERGENCE_VECTORISE
    for (int i = 0; i < kRun; ++i) {
      const float alike = either(run.looks_alike(i), run.values[i], float{kInvalidDisparity});
      values[i] = either(refuses(run.values[i], i), float{kInvalidDisparity}, alike);
    }
  }

  /// Chooses the value that is closest to the others. An invalid one is as far from all as any can be.
  VERGENCE_HD void choose(float (&chosen)[kRun]) const {
    float least[kRun];
    for (int i = 0; i < kRun; ++i) least[i] = chosen[i] = kInvalidDisparity;
    for (int candidate = 0; candidate < count_; ++candidate) {
      float dissent[kRun] = {};
      for (int other = 0; other < count_; ++other) {
        VERGENCE_VECTORISE
        for (int i = 0; i < kRun; ++i) {
          const float distance = std::abs(values_[candidate][i] - values_[other][i]);
          dissent[i] += either(distance < kVoteReach, distance, float{kVoteReach});
        }
      }
      VERGENCE_VECTORISE
      for (int i = 0; i < kRun; ++i) {
        chosen[i] = either(dissent[i] < least[i], values_[candidate][i], chosen[i]);
        least[i] = either(dissent[i] < least[i], dissent[i], least[i]);
      }
    }
  }

  /// The mean of the values near the chosen one. It takes two to fill a hole.
  VERGENCE_HD void blend(const float (&chosen)[kRun], float* steady) const {
    float sums[kRun] = {};
    float votes[kRun] = {};
    for (int other = 0; other < count_; ++other) {
      VERGENCE_VECTORISE
      for (int i = 0; i < kRun; ++i) {
        const float difference = values_[other][i] - chosen[i];
        sums[i] += either(std::abs(difference) <= kVoteReach, difference, 0.0F);
        votes[i] += either(std::abs(difference) <= kVoteReach, 1.0F, 0.0F);
      }
    }
    VERGENCE_VECTORISE
    for (int i = 0; i < kRun; ++i)
      steady[i] = either(votes[i] > 1, chosen[i] + sums[i] / votes[i], values_[0][i]);
  }

 private:
  int count_ = 1;
  float values_[kMaxEarlierFrames + 1][kRun];
  float tolerances_[kRun];
};

struct Voters {
  FrameView now;
  ImageView<const int> layers;
  ImageView<const uint8_t> has_moved;

  VERGENCE_HD bool has_moved_at(int x, int y, int layer) const {
    return has_moved(x / kMotionCell, y / kMotionCell, layer) != 0;
  }
};

/// A run lies in one cell.
template <int kRun>
struct VoteOverTime : Voters {
  int first_column;
  ImageView<float> steady;

  VERGENCE_HD void operator()(int run, int y) const {
    const int x = first_column + run * kRun;
    Ballot<kRun> ballot(now, x, y);
    for (int layer = 0; layer < layers.channels; ++layer) {
      if (!has_moved_at(x, y, layer)) ballot.add({layers, layer, x, y});
    }
    float chosen[kRun];
    ballot.choose(chosen);
    ballot.blend(chosen, &steady(x, y));
    // What has no evidence, or was not to be matched, gets no value from other frames either.
    for (int i = x; i < x + kRun; ++i) {
      if (now.classes(i, y) == kNoEvidence && now.disparity(i, y) == kInvalidDisparity)
        steady(i, y) = kInvalidDisparity;
    }
  }
};

struct ExplainVote : Voters {
  int x;
  int y;
  EarlierValue* said;

  VERGENCE_HD void operator()(int /*column*/, int /*row*/) const {
    Ballot<1> ballot(now, x, y);
    for (int layer = 0; layer < layers.channels; ++layer) {
      const LayerRun<1> run(layers, layer, x, y);
      const bool is_stale = has_moved_at(x, y, layer) || ballot.refuses(run.values[0], 0);
      said[layer] = {run.values[0], !run.looks_alike(0) ? EarlierValue::kLooksDifferent
                                    : is_stale          ? EarlierValue::kMoved
                                                        : EarlierValue::kOutvoted};
      if (run.filled[0] == 0) said[layer] = {kInvalidDisparity, EarlierValue::kUnseen};
      if (!is_stale) ballot.add(run);
    }
    float chosen[1];
    ballot.choose(chosen);
    for (int layer = 0; layer < layers.channels; ++layer) {
      if (said[layer].verdict == EarlierValue::kOutvoted &&
          std::abs(said[layer].disparity - chosen[0]) <= kVoteReach)
        said[layer].verdict = EarlierValue::kUsed;
    }
  }
};

struct WidenMargins {
  ImageView<const float> margin;
  ImageView<const float> raw;
  ImageView<const float> steady;
  ImageView<float> widened;

  VERGENCE_HD void operator()(int x, int y) const {
    widened(x, y) =
        raw(x, y) == kInvalidDisparity ? raw(x, y) : margin(x, y) + std::abs(steady(x, y) - raw(x, y));
  }
};

}  // namespace

TemporalFilter::TemporalFilter(Device& device, const SequenceFrame& now,
                               std::span<const EarlierFrame> earlier)
    : device_(device), now_(now) {
  const GreyLevel present = now.view().grey;
  const auto count = static_cast<int>(earlier.size());
  layers_ = Image<int>(device, present.width + 2, present.height + 2, count);
  layers_.clear();
  const auto warp_of = [&]<bool kIsShared>(int layer) {
    return WarpIntoLayer<kIsShared>{earlier[layer].frame->view(), earlier[layer].to_present, present,
                                    layers_.writable().row(1, layer) + 1};
  };
  if (device.is_cuda()) {
    for (int layer = 0; layer < count; ++layer)
      for_each(device, present.width, present.height, warp_of.operator()<true>(layer));
  } else {
    // A CPU's atomics would cost more than all the rest, so each layer has one thread.
    device.parallel_for(count, [&](int begin, int end) {
      for (int layer = begin; layer < end; ++layer) warp_on_cpu(warp_of.operator()<false>(layer));
    });
  }

  const int columns = divide_up(present.width, kMotionCell);
  const int rows = divide_up(present.height, kMotionCell);
  Image<CellTally> tallies(device, columns, rows, count);
  for_each(device, columns, rows, TallyCells{now.view(), layers_.view(), tallies.writable()});
  has_moved_ = Image<uint8_t>(device, columns, rows, count);
  for_each(device, columns, rows, MarkMovedCells{tallies.view(), has_moved_.writable()});
}

DisparityMap TemporalFilter::apply() const {
  auto steady = DisparityMap::lent(device_, now_.disparity.width(), now_.disparity.height());
  const Voters voters{now_.view(), layers_.view(), has_moved_.view()};
  const int runs = device_.is_cuda() ? 0 : steady.width() / kMotionCell;
  if (runs > 0) {
    for_each(device_, runs, steady.height(), VoteOverTime<kMotionCell>{voters, 0, steady.writable()});
  }
  for_each(device_, steady.width() - runs * kMotionCell, steady.height(),
           VoteOverTime<1>{voters, runs * kMotionCell, steady.writable()});
  return steady;
}

std::vector<EarlierValue> TemporalFilter::explain(int x, int y) const {
  Buffer<EarlierValue> said(device_, layers_.channels());
  for_each(device_, 1, 1, ExplainVote{{now_.view(), layers_.view(), has_moved_.view()}, x, y, said.data()});
  return said.download();
}

Image<float> widen_margins(Device& device, const Image<float>& margin, const DisparityMap& raw,
                           const DisparityMap& steady) {
  auto widened = Image<float>::lent(device, margin.width(), margin.height());
  for_each(device, margin.width(), margin.height(),
           WidenMargins{margin.view(), raw.view(), steady.view(), widened.writable()});
  return widened;
}

}  // namespace vergence
