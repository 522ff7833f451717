#include "gpu/bp/bp.h"

#include "gpu/bp/candidates.h"
#include "gpu/bp/messages.h"
#include "gpu/prepare/prepare.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct FlagNodeEdges {
  ImageView<const uint16_t> picture;
  int threshold;
  LevelLayout layout;
  uint8_t* edges;

  VERGENCE_HD void operator()(int x, int y) const {
    int bits = 0;
    for (int side = 0; side < kSideCount; ++side) {
      const int u = x + side_dx(side);
      const int v = y + side_dy(side);
      if (picture.contains(u, v) && colour_step(picture, x, y, u, v) >= threshold) bits |= 1 << side;
    }
    edges[layout.node(x, y)] = bits;
  }
};

template <class Cost>
struct PickCandidate {
  LevelView<Cost> level;
  ImageView<int16_t> winners;
  ImageView<float> confidence;      ///< May be null.
  ImageView<Candidate> candidates;  ///< Likewise.

  VERGENCE_HD float belief(size_t cell) const {
    return static_cast<float>(level.data[cell]) + level.incoming(cell);
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const int node = level.node(x, y);
    float best = INFINITY;
    int winner = 0;
    for (int i = 0; i < level.count; ++i) {
      const size_t cell = level.cell(node, i);
      if (candidates.data != nullptr)
        candidates(x, y, i) = {level.indices[cell], static_cast<float>(level.data[cell]), belief(cell)};
      if (belief(cell) < best || (belief(cell) == best && level.indices[cell] < winner)) {
        best = belief(cell);
        winner = level.indices[cell];
      }
    }
    winners(x, y) = static_cast<int16_t>(winner);
    if (confidence.data == nullptr) return;
    float rival = INFINITY;
    for (int i = 0; i < level.count; ++i) {
      const size_t cell = level.cell(node, i);
      if (std::abs(level.indices[cell] - winner) > 1) rival = std::min(rival, belief(cell));
    }
    confidence(x, y) = confidence_of(best, rival);
  }
};

template <class Metric>
struct FitSubpixel {
  DataCost<Metric> data;
  int count;
  ImageView<const int16_t> winners;
  ImageView<float> offsets;

  VERGENCE_HD void operator()(int x, int y) const {
    const int index = winners(x, y);
    const auto sum = [&](int step) { return data.sum(x - 2, y - 2, 5, index + step); };
    const float offset = index > 0 && index < count - 1 ? parabola_offset(sum(-1), sum(0), sum(1)) : 0.0F;
    offsets(x, y) = std::max(-0.5F, std::min(offset, 0.5F));
  }
};

template <class Metric, class Cost>
class Pyramid {
 public:
  Pyramid(Device& device, const DataCost<Metric>& data, DisparityRange range, const BpSettings& settings)
      : device_(device), data_(data), range_(range), settings_(settings) {}

  Winners solve(const Picture& left) {
    Level<Cost> level = scan_coarsest();
    for (int number = settings_.levels - 1; number > 0; --number) {
      iterate(level.view());
      level = descend(level.view(), number - 1);
    }
    const LevelView<Cost> finest = level.view();
    if (settings_.edge_relax != 1) {
      for_each(device_, data_.width, data_.height,
               FlagNodeEdges{left.view(), settings_.edge_threshold * kGreyLevel, finest, finest.edges});
    }
    iterate(finest);
    return pick(finest);
  }

 private:
  LevelLayout layout_of(int number) const {
    return {divide_up(data_.width, 1 << number), divide_up(data_.height, 1 << number),
            std::min(range_.count, settings_.candidates << number)};
  }

  Level<Cost> scan_coarsest() {
    const int number = settings_.levels - 1;
    const LevelLayout layout = layout_of(number);
    const int columns = layout.width * range_.count;
    const size_t cells = static_cast<size_t>(columns) * layout.height;
    Buffer<int> sums(device_, 2 * cells);
    const Scan scan{sums.data(), layout.width, range_.count};
    const Scan flagged{sums.data() + cells, layout.width, range_.count};
    Level<Cost> level(device_, layout);
    for_each(device_, columns, layout.height, ScanRange<Metric>{data_, number, scan});
    for_each(device_, columns, layout.height, FlagMinima{scan, flagged});
    for_each(device_, columns, layout.height, KeepBestOfScan<Cost>{flagged, data_.scale, level.view()});
    return level;
  }

  Level<Cost> descend(const LevelView<Cost>& parent, int number) {
    const LevelLayout layout = layout_of(number);
    const int columns = layout.width * parent.count;
    Buffer<Cost> costs(device_, static_cast<size_t>(columns) * layout.height);
    Buffer<float> beliefs(device_, costs.size());
    const Trials<Cost> trials{costs.data(), beliefs.data(), layout.width, parent.count};
    Level<Cost> level(device_, layout);
    for_each(device_, columns, layout.height,
             TryParentCandidates<Metric, Cost>{data_, number, parent, trials});
    for_each(device_, columns, layout.height, KeepBestOfTrials<Cost>{trials, parent, level.view()});
    return level;
  }

  void iterate(const LevelView<Cost>& level) {
    const Smoothness smoothness{{settings_.jump, settings_.jump / settings_.edge_relax},
                                {settings_.jump_cap, settings_.jump_cap / settings_.edge_relax}};
    for (int iteration = 0; iteration < settings_.iterations; ++iteration) {
      if (!device_.is_cuda()) {
        send_messages_on_cpu(device_, level, smoothness, iteration % 2);
      } else if constexpr (kBuiltWithCuda) {
        send_messages_on_gpu(device_, level, smoothness, iteration % 2);
      }
    }
  }

  Winners pick(const LevelView<Cost>& finest) {
    Winners winners;
    winners.range = range_;
    winners.left = {device_, data_.width, data_.height};
    if (settings_.refine) {
      winners.offset = {device_, data_.width, data_.height};
      winners.confidence = {device_, data_.width, data_.height};
    }
    if (settings_.keep_candidates) winners.candidates = {device_, data_.width, data_.height, finest.count};
    for_each(device_, data_.width, data_.height,
             PickCandidate<Cost>{finest, winners.left.writable(), winners.confidence.writable(),
                                 winners.candidates.writable()});
    if (settings_.refine) {
      for_each(device_, data_.width, data_.height,
               FitSubpixel<Metric>{data_, range_.count, winners.left.view(), winners.offset.writable()});
    }
    return winners;
  }

  Device& device_;
  DataCost<Metric> data_;
  DisparityRange range_;
  BpSettings settings_;
};

template <class Metric>
Winners solve_with(Device& device, const Metric& metric, const Picture& left, DisparityRange range,
                   const BpSettings& settings) {
  // As in the cost volumes, a match outside the right image costs 0.3 of the maximum.
  const int cap = settings.data_cap * Metric::kUnit;
  const int outside = std::min(cap, (3 * (settings.census ? settings.window.bits() : cap) + 5) / 10);
  const DataCost<Metric> data{
      metric, left.width(), left.height(), range.min, cap, outside, settings.weight / Metric::kUnit};
  return settings.float_messages ? Pyramid<Metric, float>(device, data, range, settings).solve(left)
                                 : Pyramid<Metric, uint16_t>(device, data, range, settings).solve(left);
}

}  // namespace

Winners belief_propagation(Device& device, const Picture& left, const Picture& right, DisparityRange range,
                           const BpSettings& settings) {
  const int pixels = left.width() * left.height();
  if (!settings.census && settings.colour && left.channels() == 3 && right.channels() == 3) {
    return solve_with(device, ColourMetric{left.data(), right.data(), pixels}, left, range, settings);
  }
  const Picture left_grey = to_grey(device, left);
  const Picture right_grey = to_grey(device, right);
  if (!settings.census)
    return solve_with(device, GreyMetric{left_grey.data(), right_grey.data()}, left, range, settings);

  const Descriptors left_bits = census_transform(device, left_grey, settings.window);
  const Descriptors right_bits = census_transform(device, right_grey, settings.window);
  const CensusMetric metric{left_bits.data(), right_bits.data(), settings.window.words() > 1 ? pixels : 0};
  return solve_with(device, metric, left, range, settings);
}

}  // namespace vergence
