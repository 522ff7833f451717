#include "gpu/stixels/stixels.h"

#include "gpu/runtime/for_each.h"
#include "gpu/runtime/limits.h"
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

  /// The top of a box fits no class, so the programme may call it ground between two objects.
  VERGENCE_HD Segment ground_or_top(int column, const Segment& segment) const {
    const StixelModel& model = job.model;
    const int middle = (segment.first + segment.last) / 2;
    const float mean = mean_between(job.tables(column), segment.first, segment.last + 1);
    const float ground = model.ground_at(column, middle);
    const float excess = mean * model.scale_at(column, middle) - ground;
    if (segment.first > 0 && excess > std::max(2 * model.settings.ground_sigma, 0.1F * ground))
      return {segment.first, segment.last, StixelClass::Object, mean};
    return {segment.first, segment.last, StixelClass::Ground, model.ground_at(column, segment.first)};
  }

  /// Near an object's base the ground has nearly its disparity, so the data says little about where
  /// they meet. The plane says it exactly.
  VERGENCE_HD void move_base(int column, Segment& object, Segment& ground) const {
    const StixelModel& model = job.model;
    const ColumnTables tables = job.tables(column);
    const float meeting = std::nearbyint(model.row_of_foot(column, object.disparity));
    if (std::abs(meeting - static_cast<float>(object.first)) > static_cast<float>(model.settings.base_reach))
      return;
    object.first = std::max(ground.first + 1, std::min<int>(static_cast<int>(meeting), object.last));
    if (object.first > ground.last + 1 && tables.counts[object.last + 1] > tables.counts[object.first])
      object.disparity = mean_between(tables, object.first, object.last + 1);
    ground.last = object.first - 1;
  }

  VERGENCE_HD void operator()(int column, int /*y*/) const {
    const RowLinks* links = job.tables(column).links;
    Segment* out = segments.row(column);
    StixelClass kind = job.ends[column].kind;
    int count = 0;
    Segment above{};
    for (int last = job.model.rows - 1; last >= 0;) {
      const RowLinks row = links[last];
      const Link link = kind == StixelClass::Ground   ? row.ground
                        : kind == StixelClass::Object ? row.object
                                                      : row.sky;
      Segment segment{link.first, static_cast<uint16_t>(last), kind,
                      kind == StixelClass::Object ? row.object_mean : 0.0F};
      if (kind == StixelClass::Ground) segment = ground_or_top(column, segment);
      if (segment.kind == StixelClass::Ground && above.kind == StixelClass::Object)
        move_base(column, above, segment);
      if (is_far_sky(column, segment)) segment = {segment.first, segment.last, StixelClass::Sky, 0};
      // A single row that was no ground only served to part two objects.
      if (kind != segment.kind && kind == StixelClass::Ground && link.first == last &&
          above.kind == StixelClass::Object) {
        above.first = link.first;
      } else {
        if (count > 0) out[count - 1] = above;
        above = segment;
        ++count;
      }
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
      const float allowed = std::max(2 * settings.ground_sigma / job.model.scale_at(column, v),
                                     kUnevenness * row.ground_disparity);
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

/// Gives each object its height, and the map's disparity in place of the levelled one.
struct MeasureObjects {
  ProgrammeJob job;
  ImageView<Segment> segments;
  const int* counts;

  /// Above the ground, of the point with this levelled disparity on the boundary below row v.
  VERGENCE_HD float height_at(int column, int v, float levelled) const {
    const StixelModel& model = job.model;
    const float ground = model.ground_at(column, v - 1) + model.ground_at(column, v);
    const float scale = model.scale_at(column, v - 1) + model.scale_at(column, v);
    return model.camera_height * (1 - ground / (levelled * scale));
  }

  VERGENCE_HD float height_of(int column, const Segment& object) const {
    const int end = object.last + 1;
    if (job.model.ground.a <= 0)
      return job.model.camera.baseline * static_cast<float>(end - object.first) / object.disparity;
    const float upright = height_at(column, end, object.disparity);
    const float foot = height_at(column, object.first, object.disparity);
    // From above, an object's last rows show its top, which lies farther away but no higher.
    const float farthest = mean_between(job.tables(column), end - divide_up(end - object.first, 8), end);
    const float top = farthest > 0 ? height_at(column, end, farthest) : upright;
    return (top > foot ? std::min(top, upright) : upright) - foot;
  }

  VERGENCE_HD void operator()(int i, int column) const {
    if (i >= counts[column]) return;
    Segment& segment = segments(i, column);
    if (segment.kind != StixelClass::Object || segment.disparity <= 0) return;
    segment.height = height_of(column, segment);
    segment.disparity *= job.model.scale_at(column, (segment.first + segment.last) / 2);
  }
};

StixelModel make_model(const DisparityMap& disparity, int range, const StixelCamera& camera,
                       const std::optional<GroundPlane>& ground, const StixelSettings& settings) {
  const GroundPlane upright = ground.value_or(GroundPlane()).upright(camera.focal);
  const float least_scale = std::clamp(static_cast<float>(range) / kMaxDisparityCount, 0.25F, 1.0F);
  float smallest = 1;
  for (const int x : {0, disparity.width()}) {
    for (const int y : {0, disparity.height()})
      smallest = std::min(smallest,
                          upright.at(static_cast<float>(x) - camera.cx, static_cast<float>(y) - camera.cy));
  }
  range = static_cast<int>(static_cast<float>(range) / std::max(least_scale, smallest));
  return {.settings = settings,
          .camera = camera,
          .ground = ground.value_or(GroundPlane{0, 0, -1}),
          .upright = upright,
          .least_scale = least_scale,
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
  const StixelModel model = make_model(disparity, range, camera, ground, settings);
  const int stride = round_up(model.range, kDisparityRun);
  Image<int> values(device, rows, columns);
  Image<float> weights(device, rows, columns);
  Image<int> sums(device, rows + 1, columns);
  Image<int> counts(device, rows + 1, columns);
  Buffer<float> object_costs(device, sums.size() * stride);
  Buffer<RowFacts> facts(device, values.size());
  Buffer<RowLinks> links(device, values.size());
  Buffer<ColumnEnd> ends(device, columns);
  Buffer<int> has_holes(device, columns);
  const ProgrammeJob job{model,        columns,       stride,
                         sums.data(),  counts.data(), object_costs.data(),
                         facts.data(), links.data(),  ends.data()};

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
  for_each(device, rows, columns, MeasureObjects{job, result.segments.writable(), result.counts.data()});
  return result;
}

}  // namespace vergence
