#include "gpu/stixels/stixels.h"

#include "gpu/runtime/for_each.h"
#include "gpu/stixels/tables.h"

namespace vergence {
namespace {

/// The CPU takes this many disparities together, for the compiler to vectorise.
constexpr int kDisparityRun = 32;

struct Backtrack {
  ProgrammeJob job;
  ImageView<Segment> segments;
  int* counts;
  float* costs;

  /// The prior allows no sky on a very far object, so the programme calls that an object at infinity.
  VERGENCE_HD bool is_far_sky(int column, const Segment& segment) const {
    if (segment.kind != StixelClass::Object || segment.first == 0 || segment.disparity >= 0.5F) return false;
    const int* counts_below = job.tables(column).counts;
    return job.model.ground_at(column, segment.first) < 1 &&
           counts_below[segment.last + 1] > counts_below[segment.first];
  }

  /// Near an object's base the ground has nearly its disparity, so the data says little about where
  /// they meet. The plane says it exactly.
  VERGENCE_HD void move_base(int column, Segment& object, Segment& ground) const {
    const StixelModel& model = job.model;
    const float meeting = std::nearbyint((model.ground_at(column, 0) - object.disparity) / model.ground.a);
    if (std::abs(meeting - static_cast<float>(object.first)) > static_cast<float>(model.settings.base_reach))
      return;
    object.first = std::max(ground.first + 1, std::min<int>(static_cast<int>(meeting), object.last));
    if (object.first > ground.last + 1) {
      const ColumnTables tables = job.tables(column);
      const int count = tables.counts[object.last + 1] - tables.counts[object.first];
      if (count > 0)
        object.disparity = mean_of(tables.sums[object.last + 1] - tables.sums[object.first], count);
    }
    ground.last = object.first - 1;
  }

  VERGENCE_HD void operator()(int column, int /*y*/) const {
    const RowLinks* links = job.tables(column).links;
    Segment* out = segments.row(column);
    StixelClass kind = job.ends[column].kind;
    int count = 0;
    Segment above{};
    for (int last = job.model.rows - 1; last >= 0; ++count) {
      const RowLinks row = links[last];
      const Link link = kind == StixelClass::Ground   ? row.ground
                        : kind == StixelClass::Object ? row.object
                                                      : row.sky;
      Segment segment{link.first, static_cast<uint16_t>(last), kind,
                      kind == StixelClass::Object ? row.object_mean : 0.0F};
      if (kind == StixelClass::Ground) {
        segment.disparity = job.model.ground_at(column, link.first);
        if (above.kind == StixelClass::Object) move_base(column, above, segment);
      }
      if (is_far_sky(column, segment)) segment = {segment.first, segment.last, StixelClass::Sky, 0};
      if (count > 0) out[count - 1] = above;
      above = segment;
      last = link.first - 1;
      kind = link.below;
    }
    out[count - 1] = above;
    counts[column] = count;
    costs[column] = job.ends[column].cost;
  }
};

/// Ground can win a stretch in which nothing fits, such as the reflections on a black car. Free space must
/// have been seen, so such a stretch of a column's lowest ground becomes an object that stands at its start.
struct EndUnseenGround {
  ProgrammeJob job;
  ImageView<Segment> segments;
  int* counts;

  VERGENCE_HD std::optional<Segment> first_unseen(int column, const Segment& ground) const {
    constexpr float kLeastRows = 8;
    // Verges and cambered roads lie above or below the plane by up to this share of the camera's height.
    constexpr float kUnevenness = 0.25F;
    const StixelSettings& settings = job.model.settings;
    const ColumnTables tables = job.tables(column);
    Segment stretch{0, 0, StixelClass::Object, 0};
    bool is_tall = false;
    int doubt = 0;
    for (int v = ground.first; v <= ground.last && (doubt > 0 || !is_tall); ++v) {
      const RowFacts& row = tables.facts[v];
      const float allowed = std::max(2 * settings.ground_sigma, kUnevenness * row.ground_disparity);
      // Holes below the first valid row are the image's border.
      const bool is_seen =
          row.value < 0 ? tables.counts[v] == 0 : std::abs(row.value - row.ground_disparity) < allowed;
      if (!is_seen && doubt == 0) stretch = {static_cast<uint16_t>(v), 0, stretch.kind, row.ground_disparity};
      if (!is_seen) stretch.last = static_cast<uint16_t>(v);
      doubt = std::max(0, doubt + (is_seen ? -2 : 1));
      const float rows = settings.blind_height * stretch.disparity / job.model.camera.baseline;
      is_tall = is_tall || static_cast<float>(doubt) >= std::max(+kLeastRows, rows);
    }
    return is_tall ? std::optional(stretch) : std::nullopt;
  }

  VERGENCE_HD void operator()(int column, int /*y*/) const {
    Segment* out = segments.row(column);
    int count = counts[column] - 1;
    const Segment ground = out[count];
    if (ground.kind != StixelClass::Ground) return;
    const std::optional<Segment> unseen = first_unseen(column, ground);
    if (!unseen) return;
    if (unseen->last < ground.last) {
      out[count++] = {static_cast<uint16_t>(unseen->last + 1), ground.last, ground.kind,
                      job.model.ground_at(column, unseen->last + 1)};
    }
    out[count++] = *unseen;
    if (unseen->first > ground.first)
      out[count++] = {ground.first, static_cast<uint16_t>(unseen->first - 1), ground.kind, ground.disparity};
    counts[column] = count;
  }
};

StixelModel make_model(const DisparityMap& disparity, int range, const StixelCamera& camera,
                       const std::optional<GroundPlane>& ground, const StixelSettings& settings) {
  return {.settings = settings,
          .camera = camera,
          .ground = ground.value_or(GroundPlane{0, 0, -1}),
          .camera_height = ground ? static_cast<float>(pose_of(*ground, camera).height) : 1,
          .image_width = disparity.width(),
          .rows = disparity.height(),
          .range = range,
          .ground_on_any = -std::log(settings.p_ground),
          .object_below_horizon = -std::log(1 - settings.p_ground),
          .standing = std::log(2 * settings.epsilon) - std::log(1 - settings.p_float - settings.p_sunk),
          .floating = -std::log(settings.p_float),
          .sunk = -std::log(settings.p_sunk),
          .nearer = -std::log(settings.p_order),
          .farther = -std::log(1 - settings.p_order),
          .object_on_sky = span_cost(static_cast<float>(range) - settings.epsilon)};
}

}  // namespace

StixelColumns segment_columns(Device& device, const DisparityMap& disparity, const Image<float>& worth,
                              int range, const StixelCamera& camera, const std::optional<GroundPlane>& ground,
                              const StixelSettings& settings) {
  const int rows = disparity.height();
  const int columns = stixel_column_count(disparity.width(), settings);
  const int stride = round_up(range, kDisparityRun);
  Image<int> values(device, rows, columns);
  Image<float> weights(device, rows, columns);
  Image<int> sums(device, rows + 1, columns);
  Image<int> counts(device, rows + 1, columns);
  Buffer<float> object_costs(device, sums.size() * stride);
  Buffer<RowFacts> facts(device, values.size());
  Buffer<RowLinks> links(device, values.size());
  Buffer<ColumnEnd> ends(device, columns);
  Buffer<int> has_holes(device, columns);
  const ProgrammeJob job{make_model(disparity, range, camera, ground, settings),
                         columns,
                         stride,
                         sums.data(),
                         counts.data(),
                         object_costs.data(),
                         facts.data(),
                         links.data(),
                         ends.data()};

  has_holes.clear();
  for_each(device, columns, rows,
           ReduceRows{job.model, disparity.view(), worth.view(), values.writable(), weights.writable(),
                      has_holes.data()});
  for_each(device, rows, columns, GatherRowFacts{job, values.view(), weights.view(), has_holes.data()});
  if (!device.is_cuda()) {
    for_each(device, stride / kDisparityRun + 1, columns,
             AccumulateObjectCosts<kDisparityRun>{job, values.view(), weights.view(), has_holes.data()});
    run_programme_on_cpu(device, job);
  } else if constexpr (kBuiltWithCuda) {
    for_each(device, stride + 1, columns,
             AccumulateObjectCosts<1>{job, values.view(), weights.view(), has_holes.data()});
    run_programme_on_gpu(device, job);
  }

  StixelColumns result{{device, rows, columns},
                       {device, static_cast<size_t>(columns)},
                       {device, static_cast<size_t>(columns)}};
  result.segments.clear();
  for_each(device, columns, 1,
           Backtrack{job, result.segments.writable(), result.counts.data(), result.costs.data()});
  if (settings.blind_height > 0)
    for_each(device, columns, 1, EndUnseenGround{job, result.segments.writable(), result.counts.data()});
  return result;
}

}  // namespace vergence
