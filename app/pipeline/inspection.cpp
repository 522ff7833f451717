#include "app/pipeline/inspection.h"

#include <opencv2/imgproc.hpp>

#include "gpu/aggregate/arms.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

template <class T>
cv::Mat_<T> download_area(Device& device, const Image<T>& image, cv::Rect area, int channel = 0) {
  cv::Mat_<T> rows(area.height, image.width());
  device.backend().copy(rows[0], image.view().row(area.y, channel), rows.total() * sizeof(T));
  return rows.colRange(area.x, area.br().x);
}

template <class Cell>
std::vector<Cell> download_cells(Device& device, const Volume<Cell>& volume, cv::Point pixel) {
  std::vector<Cell> cells(volume.shape().range.count);
  device.backend().copy(cells.data(), volume.view().at(pixel.x, pixel.y), cells.size() * sizeof(Cell));
  return cells;
}

/// Repeats each pixel `factor` times both ways, and cuts the result to a size.
cv::Mat repeated(const cv::Mat& small, int factor, cv::Size size) {
  cv::Mat large;
  cv::resize(small, large, {}, factor, factor, cv::INTER_NEAREST);
  return large(cv::Rect({}, size));
}

/// Reads a rectangle of whatever a stage leaves, as disparities.
struct MapReader {
  Device& device;
  cv::Rect area;

  cv::Mat1f of(const DisparityMap& map) const { return download_area(device, map, area); }
  cv::Mat1f of(const Winners& winners) const {
    return cv::Mat1f(download_area(device, winners.left, area)) + winners.range.min;
  }
  cv::Mat1f of(const VotedMaps& maps) const { return without_outliers(of(maps.disparity), maps.classes); }
  cv::Mat1f of(const RefinedMaps& maps) const {
    return of(maps.disparity).setTo(kInvalidDisparity, download_area(device, maps.confidence, area) == 0);
  }

  template <class Cell>
  cv::Mat1f of(const Volume<Cell>& volume) const {
    if (area.area() == 1) {
      const std::vector<Cell> cells = download_cells(device, volume, area.tl());
      return {area.size(), static_cast<float>(volume.shape().range.min +
                                              (std::ranges::min_element(cells) - cells.begin()))};
    }
    if constexpr (std::is_same_v<Cell, uint8_t>) {
      return of(widen(device, volume));
    } else {
      return of(select_winners(device, volume));
    }
  }

  cv::Mat1f without_outliers(cv::Mat1f map, const OutlierMap& classes) const {
    return map.setTo(kInvalidDisparity, download_area(device, classes, area) != kConsistent);
  }

  cv::Mat1f read(const LevelOutputs& outputs, const StageMap& stage) const {
    if (const int scale = stage.scale; scale > 1) {
      const MapReader coarse{
          device,
          {area.x / scale, area.y / scale, divide_up(area.width, scale), divide_up(area.height, scale)}};
      return repeated(coarse.read(outputs, {stage.name, stage.result}), scale, area.size()) * scale;
    }
    const cv::Mat1f map = std::visit([this](const auto& lazy) { return of(*lazy.get()); }, stage.result);
    return stage.hides_outliers ? without_outliers(map, *outputs.checked.get()) : map;
  }
};

std::vector<PixelProbe::Cost> volume_costs(Device& device, const LevelOutputs& outputs, cv::Point pixel) {
  const auto volume = std::get<Lazy<CostVolume>>(outputs.maps.front().result).get();
  const std::vector<uint8_t> raw = download_cells(device, *volume, pixel);
  const std::vector<uint16_t> sums = download_cells(device, *outputs.sums.value().get(), pixel);
  std::vector<PixelProbe::Cost> costs(raw.size());
  for (size_t i = 0; i < raw.size(); ++i)
    costs[i] = {volume->shape().range.min + static_cast<int>(i), static_cast<float>(raw[i]),
                static_cast<float>(sums[i])};
  return costs;
}

std::vector<PixelProbe::Cost> candidate_costs(Device& device, const Winners& winners, cv::Point pixel) {
  std::vector<PixelProbe::Cost> costs;
  for (int channel = 0; channel < winners.candidates.channels(); ++channel) {
    Candidate kept{};
    device.backend().copy(&kept, &winners.candidates.view()(pixel.x, pixel.y, channel), sizeof(kept));
    costs.push_back({winners.range.min + kept.index, kept.data_cost, kept.belief});
  }
  std::ranges::sort(costs, {}, &PixelProbe::Cost::disparity);
  return costs;
}

void trace_region(Device& device, const Image<uint8_t>& arms, PixelProbe& probe) {
  const cv::Rect image(0, 0, arms.width(), arms.height());
  const cv::Point pixel = probe.pixel;
  const auto arm = [&](Arm side) { return download_area(device, arms, {pixel, cv::Size(1, 1)}, side)(0); };
  const cv::Rect column =
      image & cv::Rect(pixel.x, pixel.y - arm(kUpArm), 1, arm(kUpArm) + 1 + arm(kDownArm));
  const cv::Mat1b left = download_area(device, arms, column, kLeftArm);
  const cv::Mat1b right = download_area(device, arms, column, kRightArm);
  std::vector<cv::Rect> rows(column.height);
  for (int i = 0; i < column.height; ++i) {
    rows[i] = image & cv::Rect(pixel.x - left(i, 0), column.y + i, left(i, 0) + 1 + right(i, 0), 1);
    probe.region_box |= rows[i];
  }
  probe.region = cv::Mat1b::zeros(probe.region_box.size());
  for (const cv::Rect& row : rows) probe.region(row - probe.region_box.tl()) = UINT8_MAX;
}

}  // namespace

std::vector<std::string> map_stages_of(const LevelOutputs& outputs) {
  std::vector<std::string> names(outputs.maps.size());
  std::ranges::transform(outputs.maps, names.begin(), &StageMap::name);
  return names;
}

cv::Mat1f map_after(Device& device, const LevelOutputs& outputs, const std::string& stage) {
  const auto found = std::ranges::find(outputs.maps, stage, &StageMap::name);
  if (found == outputs.maps.end()) return {};
  const auto classes = outputs.result.outliers.get();
  return MapReader{device, {0, 0, classes->width(), classes->height()}}.read(outputs, *found);
}

std::vector<PixelProbe> probe_pixels(const StageContext& context, const LevelOutputs& outputs,
                                     const std::vector<cv::Point>& pixels) {
  Device& device = context.device;
  const Parameters& p = context.parameters;
  const bool aggregates = p.applies(keys::kAggregateMaxArm);
  const bool only_votes = !aggregates && p.applies(keys::kFillVoteArm);
  const Image<uint8_t> arms =
      find_arms(device, outputs.grey.get()->left,
                {p.integer(only_votes ? keys::kFillVoteThreshold : keys::kAggregateThreshold),
                 p.integer(only_votes ? keys::kFillVoteArm : keys::kAggregateMaxArm)});
  std::vector<PixelProbe> probes;
  for (const cv::Point& pixel : pixels) {
    if (!arms.view().contains(pixel.x, pixel.y)) continue;
    const MapReader reader{device, {pixel, cv::Size(1, 1)}};
    PixelProbe& probe = probes.emplace_back();
    probe.pixel = pixel;
    if (outputs.winners.exists()) {
      probe.has_candidates = !outputs.sums;
      probe.costs = outputs.sums ? volume_costs(device, outputs, pixel)
                                 : candidate_costs(device, *outputs.winners.get(), pixel);
      probe.winner = std::ranges::min(probe.costs, {}, &PixelProbe::Cost::optimised).disparity;
    } else if (const float value = reader.read(outputs, outputs.maps.front())(0);
               std::abs(value) < kMaxSide) {
      probe.winner = whole_disparity(value);
    }
    probe.outlier_class =
        static_cast<PixelClass>(download_area(device, *outputs.result.outliers.get(), reader.area)(0));
    for (const StageMap& stage : outputs.maps)
      probe.values.push_back({stage.name, reader.read(outputs, stage)(0)});
    if (p.refines())
      probe.confidence = download_area(device, *outputs.result.confidence.get(), reader.area)(0);
    trace_region(device, arms, probe);
    probe.is_region_used = aggregates || only_votes;
  }
  return probes;
}

std::vector<cv::Point> working_pixels(const std::vector<cv::Point>& pixels, const WorkLimits& limits) {
  std::vector<cv::Point> working;
  for (const cv::Point& pixel : pixels) {
    if (limits.wanted.contains(pixel)) working.push_back(limits.to_working(pixel));
  }
  return working;
}

void to_input_pixels(MatchResult& result, const WorkLimits& limits, cv::Size size,
                     const std::vector<cv::Point>& probed) {
  const int scale = limits.shrink;
  if (scale == 1 && !limits.leave_out_pixels(size)) return;
  if (!result.stage_map.empty()) {
    const cv::Mat1f matched = repeated(result.stage_map, scale, limits.matched.size()) * scale;
    result.stage_map = cv::Mat1f(size, kInvalidDisparity);
    matched(limits.wanted - limits.matched.tl()).copyTo(result.stage_map(limits.wanted));
  }
  const std::vector<PixelProbe> working = std::exchange(result.probes, {});
  for (const cv::Point& pixel : probed) {
    const auto found = std::ranges::find(working, limits.to_working(pixel), &PixelProbe::pixel);
    if (!limits.wanted.contains(pixel) || found == working.end()) continue;
    PixelProbe& probe = result.probes.emplace_back(*found);
    probe.pixel = pixel;
    probe.winner *= scale;
    for (PixelProbe::Cost& cost : probe.costs) cost.disparity *= scale;
    for (PixelProbe::Value& value : probe.values) value.disparity *= static_cast<float>(scale);
    probe.region_box =
        cv::Rect(limits.matched.tl() + probe.region_box.tl() * scale, probe.region_box.size() * scale) &
        limits.matched;
    probe.region = repeated(probe.region, scale, probe.region_box.size());
    probe.is_left_out = !result.outliers.empty() && result.outliers(pixel) == kNoEvidence &&
                        probe.outlier_class != kNoEvidence;
  }
}

}  // namespace vergence
