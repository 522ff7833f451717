#include "app/tune/sweep.h"

#include <numeric>
#include <set>

#include "app/core/failure.h"
#include "app/evaluate/plane.h"
#include "app/pipeline/matchers/matchers.h"

namespace vergence {
namespace {

/// 0 for the ends, 1 for the middle, 2 for the quarters…
int halvings_to_reach(size_t step, size_t count) {
  int halvings = 0;
  for (size_t low = 0, high = count - 1; step != low && step != high; ++halvings) {
    const size_t middle = (low + high) / 2;
    (step < middle ? high : low) = middle;
  }
  return halvings;
}

/// A stage that came from the cache counts with the time that it last took.
double whole_match_ms(const MatchResult& result, std::map<std::string, double>& stage_ms) {
  // What only the flicker needs is no part of the match, and earlier frames would have been matched already.
  double total = 0;
  for (const StageTime& stage : result.stages) {
    if (stage.name.starts_with(stages::kUpload) || stage.name == stages::kFlicker ||
        stage.name == stages::kEarlierFrames ||
        (stage.name == stages::kMotion && !result.parameters.is_on(keys::kTemporalFrames)))
      continue;
    if (!stage.cached) stage_ms[stage.name] = stage.milliseconds;
    total += stage_ms[stage.name];
  }
  return total;
}

}  // namespace

SweepAxis sweep_axis(const Parameter& parameter, double from, double to, int count, double present) {
  const Domain& domain = parameter.domain;
  SweepAxis axis{&parameter, {}};
  if (!axis.is_numeric())
    std::tie(from, to, count) = std::tuple(0, domain.max, static_cast<int>(domain.max) + 1);
  // A real can be typed more finely than its slider steps, so a narrow range is stepped more finely too.
  const bool is_narrow = domain.kind == Domain::Kind::Real && std::abs(to - from) < (count - 1) * domain.step;
  const double step = is_narrow ? domain.step / 5 : domain.step;
  std::set<double> values;
  for (int i = 0; i < count; ++i) {
    const double steps =
        std::round((std::lerp(from, to, i / std::max(count - 1.0, 1.0)) - domain.min) / step);
    values.insert(std::clamp(std::round((domain.min + steps * step) * 1e6) / 1e6, domain.min, domain.max));
  }
  const double low = *values.begin();
  const double high = *values.rbegin();
  if (present > low && present < high) {
    // A close neighbour gives way, or its cell would be too thin to click.
    const double close = (high - low) / (3.0 * count);
    std::erase_if(values, [&](double value) {
      return value > low && value < high && std::abs(value - present) < close;
    });
    values.insert(present);
  }
  axis.values.assign(values.begin(), values.end());
  return axis;
}

Sweep::Sweep(Parameters start_from, std::vector<SweepAxis> grid)
    : start(std::move(start_from)),
      axes(std::move(grid)),
      points(columns() * (axes.size() > 1 ? axes[1].values.size() : 1)) {}

double Sweep::score_at(size_t point, const Criterion& criterion) const {
  const std::optional<Measurement>& measurement = points[point];
  return measurement ? measurement->of(criterion.key) : NAN;
}

Parameters Sweep::parameters_at(size_t point, Parameters others) const {
  for (size_t axis = 0; axis < axes.size(); ++axis) others.set(*axes[axis].parameter, value_on(axis, point));
  return others;
}

std::optional<size_t> Sweep::point_of(const Parameters& parameters) const {
  size_t point = 0;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const std::vector<double>& values = axes[axis].values;
    const auto found = std::ranges::find(values, parameters.value(*axes[axis].parameter));
    if (found == values.end()) return std::nullopt;
    point += (found - values.begin()) * (axis == 0 ? 1 : columns());
  }
  return point;
}

std::optional<size_t> Sweep::best(const Criterion& criterion) const {
  std::optional<size_t> best;
  const auto consider = [&](size_t point) {
    const double score = score_at(point, criterion);
    if (!std::isnan(score) && (!best || criterion.is_better(score, score_at(*best, criterion)))) best = point;
  };
  consider(point_of(start).value_or(0));
  for (size_t point = 0; point < points.size(); ++point) consider(point);
  return best;
}

std::vector<size_t> Sweep::order() const {
  const size_t outer = axes.back().parameter->stage < axes.front().parameter->stage ? 1 : 0;
  std::vector<size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t point) {
    int level = 0;
    for (size_t axis = 0; axis < axes.size(); ++axis)
      level = std::max(level, halvings_to_reach(step_on(axis, point), axes[axis].values.size()));
    return std::tuple(level, step_on(outer, point), point);
  });
  return order;
}

void Sweep::measure(Device& device, const SweepScene& scene,
                    const std::function<void(size_t, const Measurement&)>& report) const {
  SequencePipeline pipeline(device);
  std::map<std::string, double> stage_ms;
  bool is_warm = false;
  for (const size_t point : order()) {
    device.throw_if_cancelled();
    Measurement measurement;
    try {
      const Parameters parameters = parameters_at(point, start);
      if (!std::exchange(is_warm, true)) {
        // A device's first match is slow, which would pass for the first point's time.
        pipeline.single_frames().match(scene.pair.frame.pair, parameters);
        pipeline.single_frames().clear_cache();
      }
      const SharedResult result = match_scene(pipeline, scene.pair, parameters, true);
      measurement = measure_result(*result, scene.pair.frame.truth, scene.holes);
      // A point that leaves no plane to fit has no such score, but keeps the others.
      failure_of(
          [&] { measurement.by_key.emplace(kPlaneScore, measure_plane(*result, scene.flat_region).rms_px); });
      measurement.by_key.emplace(kTimeScore, whole_match_ms(*result, stage_ms));
    } catch (const Error& error) {
      measurement.failure = error.what();
    }
    report(point, measurement);
  }
}

}  // namespace vergence
