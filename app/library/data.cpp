// The parts of vergence.h that need no matcher: images, calibrations, frames and truth.
#include <opencv2/core.hpp>

#include "app/camera/calibration.h"
#include "app/core/image_size.h"
#include "app/evaluate/evaluation.h"
#include "app/io/image_file.h"
#include "app/library/arguments.h"
#include "app/library/states.h"
#include "app/source/truth_lookup.h"

namespace vergence {
namespace {

std::map<std::string, double> scores_by_key(const std::optional<Scores>& scores) {
  if (!scores) return {};
  std::map<std::string, double> by_key = {{"pixels", scores->pixels}};
  for (const Metric& metric : kMetrics) by_key.emplace(metric.key, (*scores).*metric.value);
  return by_key;
}

void check_fits_truth(const std::string& role, cv::Size size, const GroundTruth& truth) {
  if (size == truth.disparity.size()) return;
  throw Error(fmt::format("Cannot use {}: it is {} and the truth is {}.", role, size_text(size),
                          size_text(truth.disparity.size())));
}

}  // namespace

void Pixels::save(const Path& file) const {
  with_plain_errors([&] {
    const std::string extension = extension_of(file);
    if (extension != ".tiff" && extension != ".tif" && (extension != ".png" || type == PixelType::Float32))
      fail_to_write(file, "an image is written as .tiff, or as .png if it holds whole numbers");
    write_file(file, encode_image(file, library::host_image_of(*this, "the image")));
  });
}

CalibrationSummary summarise_calibration(const std::vector<Path>& files, const std::string& baseline_unit) {
  return summarise_cameras({.calibration = files, .baseline_unit = baseline_unit});
}

CalibrationSummary summarise_cameras(const ViewOptions& options) {
  return with_plain_errors([&] {
    const CameraOptions camera = library::given_options_of(options).camera;
    if (camera.calibration.empty() && !camera.in_memory)
      throw Error("Give the files of a calibration, or their folder.");
    const CalibrationOptions unit{.metres_per_unit = camera.metres_per_unit};
    const Calibration found = camera.in_memory ? read_calibration_fields(*camera.in_memory, unit)
                                               : read_calibration(options.calibration, unit);
    const std::vector<Notice> notices = library::notices_of(found.notices);
    CalibrationSummary summary{found.format, !found.is_for_raw_views(),  {},
                               {},           library::texts_of(notices), notices};
    if (found.geometry) summary.focal_px = found.geometry->focal_px;
    if (found.geometry && found.is_in_metres) summary.baseline_m = found.geometry->baseline_m;
    return summary;
  });
}

TrueDisparity::TrueDisparity(const Pixels& values, const std::optional<Pixels>& occluded) {
  with_plain_errors([&] {
    GroundTruth truth{library::map_of(values, "the truth"), {}};
    cv::Mat1b is_scored = truth.disparity <= static_cast<double>(FLT_MAX);
    if (occluded) {
      const cv::Mat mask = library::host_image_of(*occluded, "the mask");
      if (mask.type() != CV_8UC1) throw Error("Cannot use the mask: it must have one channel of 8 bits.");
      check_fits_truth("the mask", mask.size(), truth);
      truth.occluded = mask != 0;
      is_scored &= ~truth.occluded;
    }
    if (cv::countNonZero(is_scored) == 0) throw Error("Cannot use the truth: it leaves no pixel to score.");
    state_ = std::make_shared<const State>(State{std::make_shared<const GroundTruth>(truth)});
  });
}

TrueDisparity TrueDisparity::load(const Path& file, const Path& mask) {
  return with_plain_errors([&] {
    return TrueDisparity(std::make_shared<const State>(State{read_truth({file, mask}, std::nullopt)}));
  });
}

Pixels TrueDisparity::values() const {
  return library::pixels_of(state_->truth->disparity.clone());
}

MapScores TrueDisparity::score(const Pixels& disparity, const std::string& holes) const {
  return with_plain_errors([&] {
    const cv::Mat1f map = library::map_of(disparity, "the disparity");
    check_fits_truth("the disparity", map.size(), *state_->truth);
    const Holes rule = library::choice_of<Holes>("rule for holes", kHolesNames, holes).value_or(Holes::Fill);
    const ScoreSheet sheet = evaluate(map, state_->truth, rule)->scores;
    return MapScores{scores_by_key(sheet.non_occluded), scores_by_key(sheet.all)};
  });
}

StereoFrames::StereoFrames(const std::vector<Path>& inputs, const std::string& layout)
    : state_(with_plain_errors(
          [&] { return std::make_shared<const State>(State{open_source(inputs, {layout})}); })) {}

size_t StereoFrames::size() const {
  return state_->source->size();
}

std::vector<std::string> StereoFrames::notices() const {
  return library::texts_of(findings());
}

std::vector<Notice> StereoFrames::findings() const {
  return library::notices_of(state_->source->notices);
}

StereoFrame StereoFrames::read(size_t index) const {
  return with_plain_errors([&] {
    check_frame_index(*state_->source, index);
    const SharedPair pair = state_->source->read(index);
    const auto [left, right] = library::pixels_of(pair);
    const FrameInfo info = state_->source->describe(index);
    StereoFrame frame{info.name, left, right, {}, {}, {}, info.time_s};
    const PairTruth found = read_truth_of(*pair);
    if (found.truth)
      frame.truth =
          TrueDisparity(std::make_shared<const TrueDisparity::State>(TrueDisparity::State{found.truth}));
    frame.findings = library::notices_of(found.notices);
    frame.notices = library::texts_of(frame.findings);
    return frame;
  });
}

}  // namespace vergence
