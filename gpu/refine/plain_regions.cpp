// The views are reduced to samples, which takes out most noise. All but the last step work on cells of
// 4×4 samples.
#include "gpu/refine/plain_regions.h"

#include "gpu/runtime/disjoint_sets.h"
#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

constexpr int kCellSamples = 4;
/// The mean gradient, in grey levels over two samples, below which a cell's detail may be only noise.
constexpr float kFaintGradient = 3.2F;
/// Below this it is clipped or painted, whatever its neighbours show.
constexpr float kNoGradient = 0.1F;
/// This variance keeps the rounding of grey levels from counting as detail.
constexpr float kRoundingVariance = 0.02F;
constexpr float kLeastCorrelation = 0.25F;
/// An outline belongs to the side that is nearer by this many pixels of disparity.
constexpr float kOwnerStep = 2;
/// A region keeps its values if this share of it lies between outlines that hold it.
constexpr float kLeastHeldShare = 0.6F;
/// A region reaches up to its true outline, through pixels of its own grey, within this many cells.
constexpr int kOutlineReach = 2;
constexpr float kSameGrey = 16;

enum CellPlane { kCellGradient, kCellCorrelation, kCellGrey, kCellDisparity, kCellPlanes };
enum CellState : uint8_t { kTexturedCell, kPlainCell, kCellWithoutImage };
enum RegionCount { kRegionCells, kHeldCells, kSpannedCells, kOpenEnds, kTopCells, kRegionCounts };

/// A cell's verdict is one of these, or else the grey of the regions nearby.
constexpr float kWholeCell = -1;
constexpr float kNoPartOfCell = -1000;

struct ReduceViews {
  ImageView<const uint16_t> left;
  ImageView<const uint16_t> right;
  int side;
  ImageView<float> samples;

  VERGENCE_HD float mean(const ImageView<const uint16_t>& view, int x, int y) const {
    if (side == 2 && 2 * x + 1 < view.width && 2 * y + 1 < view.height) {
      const uint16_t* corner = &view(2 * x, 2 * y);
      return static_cast<float>(corner[0] + corner[1] + corner[view.width] + corner[view.width + 1]) *
             (1.0F / (4 * kGreyLevel));
    }
    int sum = 0;
    for (int v = y * side; v < (y + 1) * side; ++v) {
      const uint16_t* row = view.row(std::min(v, view.height - 1));
      // The side is even.
      for (int u = x * side; u < (x + 1) * side; u += 2)
        sum += row[std::min(u, view.width - 1)] + row[std::min(u + 1, view.width - 1)];
    }
    return static_cast<float>(sum) * (1.0F / static_cast<float>(side * side * kGreyLevel));
  }

  VERGENCE_HD void operator()(int x, int y) const {
    samples(x, y, 0) = mean(left, x, y);
    samples(x, y, 1) = mean(right, x, y);
  }
};

struct MeasureCells {
  [[maybe_unused]] static constexpr int kBlockRows = 2;
  static constexpr int kCount = kCellSamples * kCellSamples;

  ImageView<const float> samples;
  ImageView<const float> disparity;
  int side;
  ImageView<float> cells;

  VERGENCE_HD float gradient(int x, int y, int view) const {
    const float* row = samples.row(y, view);
    return row[clamp_index(x + 1, samples.width)] - row[clamp_index(x - 1, samples.width)];
  }

  VERGENCE_HD float gradient_at_match(int x, int y) const {
    const float match =
        static_cast<float>(x) - disparity.clamped(x * side, y * side) / static_cast<float>(side);
    const float inside = std::clamp(match, 0.0F, static_cast<float>(samples.width - 1));
    const int column = static_cast<int>(inside);
    const float before = gradient(column, y, 1);
    return before + (inside - static_cast<float>(column)) * (gradient(column + 1, y, 1) - before);
  }

  VERGENCE_HD float correlation(int left, int top) const {
    float sum_a = 0;
    float sum_b = 0;
    float sum_aa = 0;
    float sum_bb = 0;
    float sum_ab = 0;
    VERGENCE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const float a = gradient(left + i % kCellSamples, top + i / kCellSamples, 0);
      const float b = gradient_at_match(left + i % kCellSamples, top + i / kCellSamples);
      sum_a += a;
      sum_b += b;
      sum_aa += a * a;
      sum_bb += b * b;
      sum_ab += a * b;
    }
    const float variance_a = sum_aa - sum_a * sum_a / kCount + kCount * kRoundingVariance;
    const float variance_b = sum_bb - sum_b * sum_b / kCount + kCount * kRoundingVariance;
    return (sum_ab - sum_a * sum_b / kCount) / sqrtf(std::max(variance_a * variance_b, 1e-3F));
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const int left = x * kCellSamples;
    const int top = y * kCellSamples;
    float gradients = 0;
    float greys = 0;
    VERGENCE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      gradients += std::abs(gradient(left + i % kCellSamples, top + i / kCellSamples, 0));
      greys += samples(left + i % kCellSamples, top + i / kCellSamples);
    }
    cells(x, y, kCellGradient) = gradients / kCount;
    cells(x, y, kCellGrey) = greys / kCount;
    cells(x, y, kCellCorrelation) = gradients / kCount < kFaintGradient ? correlation(left, top) : 0;
    cells(x, y, kCellDisparity) =
        disparity.clamped((left + kCellSamples / 2) * side, (top + kCellSamples / 2) * side);
  }
};

struct CellGrid {
  ImageView<const float> cells;
  ImageView<uint8_t> states;
  ImageView<int> parents;
  ImageView<int> run_ends;  ///< It is set at the first cell of each run of plain cells along a row.
  ImageView<int> counts;    ///< They are kept at each region's root.

  VERGENCE_HD bool is_plain(int x, int y) const {
    return states.contains(x, y) && states(x, y) == kPlainCell;
  }
  VERGENCE_HD bool has_image(int x, int y) const {
    return states.contains(x, y) && states(x, y) != kCellWithoutImage;
  }
  VERGENCE_HD bool starts_run(int x, int y) const { return is_plain(x, y) && !is_plain(x - 1, y); }
  VERGENCE_HD int number_of(int x, int y) const { return y * states.width + x; }
  VERGENCE_HD int& count(int root, RegionCount kind) const { return counts.row(0, kind)[root]; }
};

/// Faint detail is evidence if the other view shows it too, which noise does not.
struct ClassifyCells : CellGrid {
  ImageView<const uint8_t> mask;
  int cell_side;

  VERGENCE_HD bool shows_only_noise(int x, int y) const {
    float excess = 0;
    VERGENCE_UNROLL
    for (int i = 0; i < 9; ++i) {
      const int u = x + i % 3 - 1;
      const int v = y + i / 3 - 1;
      if (cells.clamped(u, v, kCellGradient) < kFaintGradient)
        excess += cells.clamped(u, v, kCellCorrelation) - kLeastCorrelation;
    }
    return excess < 0;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const float gradient = cells(x, y, kCellGradient);
    states(x, y) = gradient < kNoGradient || (gradient < kFaintGradient && shows_only_noise(x, y))
                       ? kPlainCell
                       : kTexturedCell;
    // The outline of a black border is not the scene's, so the cells that it crosses hold nothing either.
    for (int i = 0; i < 4 && mask.data != nullptr; ++i) {
      if (mask.clamped((x + i % 2) * cell_side, (y + i / 2) * cell_side) == 0)
        states(x, y) = kCellWithoutImage;
    }
    for (int kind = 0; kind < kRegionCounts; ++kind) counts(x, y, kind) = 0;
  }
};

struct LabelPlainRuns : CellGrid {
  VERGENCE_HD void operator()(int x, int y) const {
    if (!starts_run(x, y)) return;
    int end = x;
    for (; is_plain(end, y); ++end) parents(end, y) = number_of(x, y);
    run_ends(x, y) = end;
  }
};

struct UnitePlainRuns : CellGrid {
  /// A level outline, such as a van's roof, has no gradient along the rows, but still parts two regions.
  VERGENCE_HD bool joins_above(int x, int y) const {
    return is_plain(x, y) && is_plain(x, y - 1) &&
           std::abs(cells(x, y, kCellGrey) - cells(x, y - 1, kCellGrey)) < kSameGrey;
  }

  VERGENCE_HD void operator()(int x, int y) const {
    if (joins_above(x, y) && !joins_above(x - 1, y))
      DisjointSets{parents.data}.unite(number_of(x, y), number_of(x, y - 1));
  }
};

struct CountRegions : CellGrid {
  int cell_side;

  /// Detail that the right view does not show at all cannot agree with it, and that alone makes no region.
  VERGENCE_HD int cells_in_sight(int x, int end, int y) const {
    const float disparity = cells.clamped(end, y, kCellDisparity);
    if (disparity == kInvalidDisparity || !has_image(end, y)) return end - x;
    return end - std::clamp(static_cast<int>(disparity) / cell_side, x, end);
  }

  /// An outline that is nearer than what lies beyond it is the region's own, and so gives its distance.
  VERGENCE_HD bool owns_outline(int x, int y, int outwards) const {
    const int beyond = x + 2 * outwards;
    return has_image(beyond, y) && !is_plain(beyond, y) && cells(x, y, kCellDisparity) < kInvalidDisparity &&
           cells(x, y, kCellDisparity) > cells(beyond, y, kCellDisparity) + kOwnerStep;
  }

  VERGENCE_HD bool is_upright(int x, int y) const { return !is_plain(x, y - 1) && !is_plain(x, y + 1); }

  VERGENCE_HD bool are_equally_far(int before, int after, int y) const {
    if (!has_image(before, y) || !has_image(after, y)) return false;
    const float first = cells(before, y, kCellDisparity);
    const float second = cells(after, y, kCellDisparity);
    return std::abs(first - second) <= 1 + 0.1F * std::min(std::abs(first), std::abs(second));
  }

  VERGENCE_HD void operator()(int x, int y) const {
    if (!is_plain(x, y)) return;
    const bool is_at_top = !has_image(x, y - 1);
    const bool is_open = is_at_top || !has_image(x, y + 1) || !has_image(x - 1, y) || !has_image(x + 1, y);
    if (!is_open && !starts_run(x, y)) return;
    const int root = DisjointSets{parents.data}.root_of(number_of(x, y));
    if (is_open) atomic_raise(count(root, kOpenEnds), 1);
    if (is_at_top) atomic_raise(count(root, kTopCells), 1);
    if (!starts_run(x, y)) return;

    const int end = run_ends(x, y);
    const bool is_owned = owns_outline(x - 1, y, -1) || owns_outline(end, y, 1);
    const bool is_spanned = is_owned || are_equally_far(x - 1, end, y);
    const int length = cells_in_sight(x, end, y);
    atomic_add(count(root, kRegionCells), length);
    if (is_spanned) atomic_add(count(root, kSpannedCells), length);
    if (is_owned || (is_spanned && is_upright(x - 1, y) && is_upright(end, y)))
      atomic_add(count(root, kHeldCells), length);
  }
};

struct JudgeRegions : CellGrid {
  int most_cells;
  ImageView<uint8_t> is_guess;

  VERGENCE_HD void operator()(int x, int y) const {
    is_guess(x, y) = 0;
    if (!is_plain(x, y)) return;
    const int root = DisjointSets{parents.data}.root_of(number_of(x, y));
    const int area = count(root, kRegionCells);
    // At the top, the gap between two equally far trees is no wall, so only straight outlines hold there.
    const int held = count(root, count(root, kTopCells) > 0 ? kHeldCells : kSpannedCells);
    is_guess(x, y) = area > most_cells && count(root, kOpenEnds) > 0 &&
                     static_cast<float>(held) < kLeastHeldShare * static_cast<float>(area);
  }
};

struct ReachToOutlines {
  ImageView<const float> cells;
  ImageView<const uint8_t> is_guess;
  ImageView<float> verdicts;

  VERGENCE_HD void operator()(int x, int y) const {
    constexpr int kSide = 2 * kOutlineReach + 1;
    float greys = 0;
    float count = 0;
    VERGENCE_UNROLL
    for (int i = 0; i < kSide * kSide; ++i) {
      const int u = x + i % kSide - kOutlineReach;
      const int v = y + i / kSide - kOutlineReach;
      const float weight = is_guess.clamped(u, v);
      greys += weight * cells.clamped(u, v, kCellGrey);
      count += weight;
    }
    verdicts(x, y) = is_guess(x, y) != 0 ? kWholeCell : count > 0 ? greys / count : kNoPartOfCell;
  }
};

struct MarkPlainPixels {
  ImageView<const float> verdicts;
  ImageView<const uint16_t> grey;
  ImageView<const uint8_t> mask;
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  float cells_per_pixel;
  bool keeps_values;
  ImageView<float> kept;
  ImageView<uint8_t> marked;

  VERGENCE_HD int cell_of(int pixel) const {
    return static_cast<int>((static_cast<float>(pixel) + 0.5F) * cells_per_pixel);
  }

  VERGENCE_HD void operator()(int x, int y) const {
    const float verdict = verdicts(cell_of(x), cell_of(y));
    const bool is_guess = verdict != kNoPartOfCell && (mask.data == nullptr || mask(x, y) != 0) &&
                          (verdict == kWholeCell ||
                           std::abs(static_cast<float>(grey(x, y)) / kGreyLevel - verdict) < kSameGrey);
    kept(x, y) = is_guess && !keeps_values ? float{kInvalidDisparity} : disparity(x, y);
    marked(x, y) = is_guess ? uint8_t{kNoEvidence} : classes(x, y);
  }
};

struct LimitConfidence {
  ImageView<const float> confidence;
  ImageView<const uint8_t> classes;
  float most;
  ImageView<float> limited;

  VERGENCE_HD void operator()(int x, int y) const {
    limited(x, y) = classes(x, y) == kNoEvidence ? std::min(confidence(x, y), most) : confidence(x, y);
  }
};

/// Large pictures are soft, so their samples are larger.
int sample_side(int width, int height) {
  return 2 * std::max(1, static_cast<int>(std::lround(std::sqrt(1.0 * width * height / 500'000))));
}

}  // namespace

ClassifiedMap mark_plain_regions(Device& device, const EvidenceViews& views, const DisparityMap& disparity,
                                 const OutlierMap& classes, GuessLimit limit) {
  const int width = disparity.width();
  const int height = disparity.height();
  const int side = sample_side(width, height);
  const int cell_side = side * kCellSamples;
  const int columns = divide_up(width, cell_side);
  const int rows = divide_up(height, cell_side);
  const auto on_cells = [&](const auto& step) { for_each(device, columns, rows, step); };

  Image<float> samples(device, columns * kCellSamples, rows * kCellSamples, 2);
  for_each(device, samples.width(), samples.height(),
           ReduceViews{views.left.view(), views.right.view(), side, samples.writable()});
  Image<float> cells(device, columns, rows, kCellPlanes);
  on_cells(MeasureCells{samples.view(), disparity.view(), side, cells.writable()});

  Image<uint8_t> states(device, columns, rows);
  Image<int> parents(device, columns, rows);
  Image<int> run_ends(device, columns, rows);
  Image<int> counts(device, columns, rows, kRegionCounts);
  const CellGrid grid{cells.view(), states.writable(), parents.writable(), run_ends.writable(),
                      counts.writable()};
  on_cells(ClassifyCells{grid, views.left_mask.view(), cell_side});
  on_cells(LabelPlainRuns{grid});
  on_cells(UnitePlainRuns{grid});
  on_cells(CountRegions{grid, cell_side});
  Image<uint8_t> is_guess(device, columns, rows);
  on_cells(JudgeRegions{grid, static_cast<int>(limit.largest_share * static_cast<float>(columns * rows)),
                        is_guess.writable()});
  Image<float> verdicts(device, columns, rows);
  on_cells(ReachToOutlines{cells.view(), is_guess.view(), verdicts.writable()});

  ClassifiedMap result{{device, width, height}, {device, width, height}};
  for_each(device, width, height,
           MarkPlainPixels{verdicts.view(), views.left.view(), views.left_mask.view(), disparity.view(),
                           classes.view(), 1 / static_cast<float>(cell_side), limit.keeps_values,
                           result.disparity.writable(), result.classes.writable()});
  return result;
}

Image<float> limit_confidence(Device& device, const Image<float>& confidence, const OutlierMap& classes,
                              float most) {
  Image<float> limited(device, confidence.width(), confidence.height());
  for_each(device, limited.width(), limited.height(),
           LimitConfidence{confidence.view(), classes.view(), most, limited.writable()});
  return limited;
}

}  // namespace vergence
