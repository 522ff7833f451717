#include "app/pipeline/strips.h"

#include <opencv2/core.hpp>

#include "app/pipeline/collect.h"
#include "app/pipeline/inspection.h"
#include "app/pipeline/refiner_stages.h"
#include "app/stages/transfer.h"

namespace vergence {
namespace {

/// Strips overlap by this many rows, since what lies further off has next to no effect on a pixel.
constexpr int kStripOverlap = 96;
constexpr int kThinnestStrip = 48;
constexpr int kTrialStripRows = 16;
/// Strips take this share of the memory. The rest is for the host's copies, which on the CPU come out of the
/// same memory.
constexpr double kShareForStrips = 0.8;

HostPicture rows_of(const HostPicture& picture, cv::Range rows) {
  HostPicture part{{}, picture.channels};
  for (int channel = 0; channel < picture.channels; ++channel)
    part.planes.push_back(picture.plane(channel).rowRange(rows));
  if (!picture.valid.empty()) part.valid = picture.valid.rowRange(rows);
  return part;
}

template <class T>
void paste_rows(const cv::Mat_<T>& strip, int strip_top, cv::Range kept, int height, cv::Mat_<T>& whole) {
  if (strip.empty()) return;
  whole.create(height, strip.cols);
  strip.rowRange(kept - strip_top).copyTo(whole.rowRange(kept));
}

void add_stage_times(const std::vector<StageTime>& times, std::vector<StageTime>& totals) {
  if (totals.empty()) totals.resize(times.size());
  for (size_t i = 0; i < times.size(); ++i)
    totals[i] = {times[i].name, totals[i].milliseconds + times[i].milliseconds};
}

class StripMatcher {
 public:
  /// The pair is on the host, and the parameters have no limits.
  StripMatcher(Device& device, const SharedPair& pair, Parameters parameters)
      : device_(device),
        cache_(device, SIZE_MAX),
        parameters_(std::move(parameters)),
        views_{pair->left, pair->right} {
    parameters_.set(keys::kPrepareEqualize, 0);

    parameters_.set(keys::kFillLargestGuess, kGuessEverything);
    for (size_t view = 0; view < views_.size(); ++view)
      moments_[view] = grey_moments(device, to_grey(device, view_on_device(device, *pair, view)));
    // The coarser levels see the whole picture, so that the strips agree on what is larger than their
    // overlap.
    if (!has_coarser_level(parameters_, pair->size())) return;
    Parameters halved = parameters_;
    halved.set(keys::kWorkShrink, 2);
    halved.set(keys::kRefineMinConfidence, 0);
    coarser_ = Pipeline(device, 0).match(pair, halved, {.confidence = true});
  }

  MatchResult match(cv::Range rows, Extras extras) {
    for (cv::Point& probe : extras.probes) probe.y -= rows.start;
    const StereoPair strip{rows_of(views_[0], rows), rows_of(views_[1], rows), {}, next_pair_id()};
    std::array<cv::Mat1f, 2> prior;
    if (coarser_) prior = {coarser_->disparity.rowRange(rows), coarser_->confidence.rowRange(rows)};
    MatchResult result =
        collect_match({cache_, device_, parameters_, &moments_, coarser_ ? &prior : nullptr}, strip, extras);
    result.stages = cache_.wait_for_times();
    cache_.finish_run();
    return result;
  }

  /// Apart from the networks' weights, memory grows with the rows, so one thin strip tells how many fit.
  int rows_that_fit(const Extras& extras) {
    MemoryPool& memory = device_.memory();
    memory.release_idle();
    const int rows = std::min(kTrialStripRows, views_[0].size().height);
    match({0, rows}, extras);
    const size_t with_strip = memory.held_bytes();
    cache_.clear_except(stages::kUploadWeights);
    memory.release_idle();
    const size_t fixed = memory.held_bytes();
    const double row_bytes = static_cast<double>(with_strip - fixed) / rows;
    const double fitting = kShareForStrips * static_cast<double>(memory.capacity() - fixed) / row_bytes;
    return static_cast<int>(
        std::min<double>(std::max<double>(fitting, kThinnestStrip), views_[0].size().height));
  }

 private:
  Device& device_;
  StageCache cache_;
  Parameters parameters_;
  std::array<HostPicture, 2> views_;
  ViewMoments moments_{};
  SharedResult coarser_;
};

MatchResult join_strips(Device& device, const SharedPair& pair, const Parameters& parameters,
                        const Extras& extras) {
  Extras of_strip = extras;
  of_strip.stixels = of_strip.stays_on_device = of_strip.keeps_device_maps = false;
  StripMatcher matcher(device, pair, parameters);
  const int height = pair->size().height;
  const int most_rows = matcher.rows_that_fit(of_strip);
  const int overlap = std::min(kStripOverlap, most_rows / 4);
  const int count = most_rows == height ? 1 : divide_up(height - 2 * overlap, most_rows - 2 * overlap);
  // All strips have one height, so that each strip takes over the memory of the last.
  const int rows = divide_up(height - 2 * overlap, count) + 2 * overlap;

  MatchResult whole;
  whole.strips = count;
  for (int index = 0, done = 0; done < height; ++index) {
    const int top = std::min(index * (rows - 2 * overlap), height - rows);
    const cv::Range kept(done, top + rows == height ? height : top + rows - overlap);
    MatchResult strip = matcher.match({top, top + rows}, of_strip);
    paste_rows(strip.disparity, top, kept, height, whole.disparity);
    paste_rows(strip.outliers, top, kept, height, whole.outliers);
    paste_rows(strip.confidence, top, kept, height, whole.confidence);
    paste_rows(strip.margin, top, kept, height, whole.margin);
    paste_rows(strip.stage_map, top, kept, height, whole.stage_map);
    add_stage_times(strip.stages, whole.stages);
    whole.map_stages = strip.map_stages;
    for (PixelProbe& probe : strip.probes) {
      probe.pixel.y += top;
      probe.region_box.y += top;
      if (probe.pixel.y >= kept.start && probe.pixel.y < kept.end) whole.probes.push_back(probe);
    }
    done = kept.end;
  }
  std::ranges::sort(whole.probes, {},
                    [&](const PixelProbe& probe) { return std::ranges::find(extras.probes, probe.pixel); });
  return whole;
}

SharedPair downloaded_pair(const LevelViews& views) {
  const auto pictures = views.pictures.get();
  const auto masks = views.masks.get();
  const auto on_the_host = [](const Picture& picture, const Image<uint8_t>& valid) {
    return HostPicture{download(picture), picture.channels(), valid.empty() ? cv::Mat1b() : download(valid)};
  };
  return std::make_shared<const StereoPair>(StereoPair{on_the_host(pictures->left, masks->left),
                                                       on_the_host(pictures->right, masks->right),
                                                       {},
                                                       next_pair_id()});
}

}  // namespace

MatchResult match_in_strips(const StageContext& asked, const StereoPair& pair, const Extras& extras) {
  // The detail is a match at full size, for which there is no room.
  Parameters parameters = asked.parameters;
  parameters.set(keys::kRefineDetail, 0);
  const StageContext context{.cache = asked.cache,
                             .device = asked.device,
                             .parameters = parameters,
                             .is_transposed = asked.is_transposed};
  StageCache& cache = context.cache;
  cache.begin_run();
  const WorkingViews before = declare_working_views(context, pair);
  const SharedPair working = downloaded_pair(before.working);
  cache.clear_except({});
  Extras on_host = extras;
  on_host.stays_on_device = on_host.keeps_device_maps = false;
  on_host.probes = working_pixels(extras.probes, before.limits);
  MatchResult whole = join_strips(context.device, working, before.context.parameters, on_host);

  // A strip cannot tell how large a plain region is, so the last stages run on the whole.
  cache.begin_run();
  const WorkingViews views = declare_working_views(context, pair);
  LevelOutputs level;
  level.result = {declare_upload(context, "map", whole.disparity),
                  declare_upload(context, "classes", whole.outliers),
                  declare_upload(context, "confidence", whole.confidence),
                  declare_upload(context, "margin", whole.margin)};
  level.grey = declare_grey(context, stages::kPrepare, views.working.pictures);
  collect_maps(declare_result(context, views, level, extras), on_host, whole);
  if (!level.maps.empty()) {
    const cv::Mat1f marked = download(*level.result.disparity.get());
    const cv::Mat1b classes = download(*level.result.outliers.get());
    whole.map_stages.push_back(stages::kPlainRegions);
    if (extras.map_after == stages::kPlainRegions) whole.stage_map = marked;
    for (PixelProbe& probe : whole.probes) {
      probe.outlier_class = static_cast<PixelClass>(classes(probe.pixel));
      probe.values.push_back({stages::kPlainRegions, marked(probe.pixel)});
    }
  }
  to_input_pixels(whole, views.limits, pair.size(), extras.probes);
  std::ranges::copy_if(cache.wait_for_times(), std::back_inserter(whole.stages), [&](const StageTime& stage) {
    return !stage.name.starts_with(stages::kUpload) &&
           std::ranges::count(whole.stages, stage.name, &StageTime::name) == 0;
  });
  cache.clear_except({});
  return whole;
}

}  // namespace vergence
