#include "app/sequence/history.h"

#include "app/core/failure.h"
#include "app/sequence/camera_motion.h"
#include "app/stages/transfer.h"
#include "gpu/sequence/agreement.h"

namespace vergence {

size_t earlier_frames_needed(const Parameters& parameters, const Extras& extras) {
  const int compared = extras.obstacles ? kVelocityFrames : extras.flicker ? 1 : 0;
  return std::max(parameters.integer(keys::kTemporalFrames) + compared, extras.motion ? 1 : 0);
}

void History::set_parameters(const Parameters& parameters, bool ranges_are_own) {
  const Parameters before = std::exchange(parameters_, parameters);
  const auto changes_up_to = [&](Stage last) {
    return std::ranges::any_of(parameter_table(), [&](const Parameter& row) {
      return row.stage <= last && !parameters.agrees_on(row, before) &&
             !(ranges_are_own && row.is_for_range());
    });
  };

  const bool changes_maps =
      std::exchange(ranges_are_own_, ranges_are_own) != ranges_are_own || changes_up_to(Stage::PlainRegions);
  if (!changes_maps && !changes_up_to(Stage::Obstacles)) return;
  for (auto& [number, known] : entries_) {
    if (changes_maps) known = {known.moment};
    if (changes_up_to(Stage::Temporal)) known.steady = {};
    if (changes_up_to(Stage::Stixels)) known.stixels = nullptr;
    known.obstacles.reset();
  }
}

void History::set_present(size_t number, const Moment& moment, Fetch fetch) {
  fetch_ = std::move(fetch);
  const size_t reach = earlier_frames_needed(parameters_, {.obstacles = true});
  std::erase_if(entries_,
                [&](const auto& known) { return known.first > number || known.first + reach < number; });
  Entry& present = entries_[number];
  if (!present.moment.pair || present.moment.pair->id != moment.pair->id ||
      present.moment.range != moment.range)
    present = {moment};
}

bool History::is_up_to_date(size_t number, const Extras& extras) const {
  const auto known = entries_.find(number);
  return known != entries_.end() && known->second.frame && (!extras.obstacles || known->second.obstacles);
}

History::Entry& History::entry(size_t number) {
  if (!entries_.contains(number)) entries_[number] = {fetch_(number)};
  return entries_[number];
}

void History::take_maps(size_t number, const MatchResult& matched) {
  Entry& known = entry(number);
  if (known.frame) return;
  const DeviceMaps& maps = *matched.on_device;
  known.moment.pair = matched.pair;
  known.searched = matched.range;
  known.confidence = maps.confidence.shared();
  known.frame = {make_luma_pyramid(device_, view_on_device(device_, *matched.pair, 0)),
                 maps.disparity.shared(), maps.outliers.shared()};
}

const SequenceFrame* History::frame(size_t number) {
  Entry& known = entry(number);
  if (!known.frame && known.moment.pair) {
    Parameters own = parameters_;
    if (ranges_are_own_ && known.moment.range) own.set_range(*known.moment.range);
    const Extras extras{.confidence = own.refines(), .stays_on_device = true};
    // A frame that fails is reported when it is the present one. Here it is a cut.
    failure_of([&] {
      take_maps(number, *pipeline_.match(also_on_device(device_, known.moment.pair), own, extras));
    });
    pipeline_.clear_cache();
  }
  return known.frame ? &*known.frame : nullptr;
}

StereoHomography History::homography(size_t number, const cv::Affine3d& motion) {
  const std::optional<Geometry>& camera = entry(number).moment.pair->geometry;
  return camera ? homography_of(motion, *camera) : StereoHomography();
}

std::optional<cv::Affine3d> History::motion(size_t number) {
  const SequenceFrame* before = number > 0 ? frame(number - 1) : nullptr;
  const SequenceFrame* now = frame(number);
  if (before == nullptr || now == nullptr) return std::nullopt;
  Entry& known = entry(number);
  const StereoPair& pair = *known.moment.pair;
  const StereoPair& earlier = *entry(number - 1).moment.pair;
  if (pair.size() != earlier.size() || pair.geometry != earlier.geometry) return std::nullopt;
  if (!known.has_tried_motion) known.motion = measure_motion(device_, *now, *before, pair.geometry);
  known.has_tried_motion = true;
  return known.motion;
}

std::vector<EarlierFrame> History::voters(size_t number) {
  std::vector<EarlierFrame> earlier;
  cv::Affine3d back;
  for (size_t later = number; std::ssize(earlier) < parameters_.integer(keys::kTemporalFrames); --later) {
    const std::optional<cv::Affine3d> step = motion(later);
    if (!step) break;
    back = *step * back;
    earlier.push_back({frame(later - 1), homography(number, back.inv())});
  }
  return earlier;
}

std::vector<EarlierValue> History::explain(size_t number, cv::Point pixel) {
  const std::vector<EarlierFrame> earlier = voters(number);
  if (earlier.empty()) return {};
  return TemporalFilter(device_, *frame(number), earlier).explain(pixel.x, pixel.y);
}

const DisparityMap& History::steady_map(size_t number) {
  Entry& known = entry(number);
  if (known.steady.empty()) {
    const std::vector<EarlierFrame> earlier = voters(number);
    known.steady = earlier.empty() ? frame(number)->disparity.shared()
                                   : TemporalFilter(device_, *frame(number), earlier).apply();
  }
  return known.steady;
}

std::optional<double> History::flicker(size_t number) {
  const std::optional<cv::Affine3d> step = motion(number);
  if (!step) return std::nullopt;
  const StereoPair& pair = *entry(number).moment.pair;
  return measure_flicker(device_, {view_on_device(device_, pair, 0), view_on_device(device_, pair, 1),
                                   pair.is_vertical, frame(number)->classes, steady_map(number),
                                   steady_map(number - 1), homography(number, *step)});
}

const SharedStixels& History::stixels(size_t number, std::vector<StageTime>* times) {
  Entry& known = entry(number);
  if (known.stixels) return known.stixels;
  MatchResult steady;
  steady.on_device = std::make_shared<const DeviceMaps>(DeviceMaps{
      steady_map(number).shared(), frame(number)->classes.shared(), known.confidence.shared(), {}});
  steady.pair = known.moment.pair;
  steady.parameters = parameters_;
  steady.range = known.searched;
  pipeline_.add_stixels(steady);
  if (times != nullptr) std::ranges::copy(steady.stages, std::back_inserter(*times));
  return known.stixels = steady.stixels;
}

std::optional<double> History::seconds_before(size_t number) {
  const std::optional<double> now = entry(number).moment.time_s;
  const std::optional<double> before = entry(number - 1).moment.time_s;
  if (now && before) return *now > *before ? std::optional(*now - *before) : std::nullopt;
  return parameters_.is_on(keys::kObjectsRate) ? std::optional(1 / parameters_.value(keys::kObjectsRate))
                                               : std::nullopt;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes back by `run_up` frames at most.
const ObstacleTracks& History::obstacles(size_t number, int run_up) {
  Entry& known = entry(number);
  if (known.obstacles && known.run_up >= run_up) return *known.obstacles;
  ObstacleTracks tracks(stixels(number), known.moment.pair->geometry.value(), parameters_, number);
  int reached = run_up > 0 ? kVelocityFrames : 0;
  if (const std::optional<cv::Affine3d> step = run_up > 0 ? motion(number) : std::nullopt) {
    tracks.follow(device_, {obstacles(number - 1, run_up - 1), *frame(number), *frame(number - 1), *step,
                            seconds_before(number)});
    reached = std::min(reached, entry(number - 1).run_up + 1);
  }
  known.run_up = reached;
  return known.obstacles.emplace(std::move(tracks));
}

cv::Mat1b History::still_pixels(size_t number) {
  cv::Mat1b still(entry(number).moment.pair->size(), UINT8_MAX);
  cv::Affine3d back;
  for (const size_t later : {number, number - 1}) {
    const std::optional<cv::Affine3d> step = motion(later);
    if (!step) return cv::Mat1b::zeros(still.size());
    back = *step * back;
    still &=
        download(mark_still_pixels(device_, *frame(number), *frame(later - 1), homography(number, back)));
  }
  obstacles(number).clear_moving(still);
  return still;
}

}  // namespace vergence
