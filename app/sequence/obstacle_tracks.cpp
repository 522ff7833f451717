#include "app/sequence/obstacle_tracks.h"

#include <map>
#include <set>

#include "app/core/quantile.h"

namespace vergence {
namespace {

constexpr int64_t kIdsInFrame = 1000;
constexpr double kMostPointsOnObject = 300;
constexpr size_t kLeastPointsOnObject = 3;
constexpr size_t kLeastShifts = 2;

bool covers(const Stixel& stixel, int x, int y) {
  return x >= stixel.x && x < stixel.x + stixel.width && y >= stixel.top && y <= stixel.bottom;
}

/// Lays a grid over the stixels, with the disparity that each point should have.
void spread_points(const std::vector<Stixel>& stixels, std::vector<Corner>& corners,
                   std::vector<float>& disparities) {
  double area = 0;
  for (const Stixel& stixel : stixels) area += stixel.width * (stixel.bottom - stixel.top + 1);
  const int spacing = std::max(4, cvCeil(std::sqrt(area / kMostPointsOnObject)));
  for (const Stixel& stixel : stixels) {
    for (int x = round_up(stixel.x, spacing); x < stixel.x + stixel.width; x += spacing) {
      for (int y = round_up(stixel.top, spacing); y <= stixel.bottom; y += spacing) {
        corners.push_back({x, y});
        disparities.push_back(stixel.disparity);
      }
    }
  }
}

cv::Vec3f point_in_metres(const Geometry& camera, StereoPoint point) {
  return camera.point_at(point.x, point.y, camera.depth_of(point.disparity));
}

cv::Vec3f median_shift(const std::vector<cv::Vec3f>& shifts) {
  cv::Vec3f median;
  std::vector<float> values(shifts.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(shifts, values.begin(), [axis](const cv::Vec3f& shift) { return shift[axis]; });
    median[axis] = (ranked(values, values.size() / 2) + ranked(values, (values.size() - 1) / 2)) / 2;
  }
  return median;
}

}  // namespace

ObstacleTracks::ObstacleTracks(SharedStixels world, const Geometry& camera, const Parameters& parameters,
                               size_t frame_number)
    : world_(std::move(world)), camera_(camera), frame_number_(frame_number) {
  for (std::vector<Stixel>& group : group_stixels(*world_, parameters)) {
    if (std::ssize(tracks_) + 1 == kIdsInFrame) break;
    Obstacle obstacle = measure_group(*world_, group);
    obstacle.id = static_cast<int64_t>(frame_number) * kIdsInFrame + std::ssize(tracks_) + 1;
    tracks_.push_back({std::move(group), obstacle});
  }
}

std::optional<size_t> ObstacleTracks::track_at(float x, float y) const {
  if (!(std::abs(x) + std::abs(y) < 1e6F)) return std::nullopt;
  const cv::Point pixel(cvRound(x), cvRound(y));
  for (size_t i = 0; i < tracks_.size(); ++i) {
    if (tracks_[i].obstacle.box.contains(pixel) &&
        std::ranges::any_of(tracks_[i].stixels,
                            [&](const Stixel& stixel) { return covers(stixel, pixel.x, pixel.y); }))
      return i;
  }
  return std::nullopt;
}

void ObstacleTracks::inherit(const Step& step, const std::vector<size_t>& owners,
                             const std::vector<PointTrack>& points) {
  const StereoHomography to_before = homography_of(step.motion, camera_);
  std::map<std::pair<size_t, size_t>, int> votes;
  for (size_t i = 0; i < points.size(); ++i) {
    // A point that could not be followed most likely stood still.
    const StereoPoint then = points[i].is_found() ? points[i].before : to_before(points[i].now);
    if (const std::optional<size_t> former = step.tracks.track_at(then.x, then.y)) {
      // Points are spread more thinly over a large object, and it is the area that counts.
      votes[{owners[i], *former}] +=
          std::max(16, cvRound(tracks_[owners[i]].obstacle.box.area() / kMostPointsOnObject));
    }
  }
  std::vector<std::pair<std::pair<size_t, size_t>, int>> by_votes(votes.begin(), votes.end());
  std::ranges::stable_sort(by_votes, std::greater(), [](const auto& entry) { return entry.second; });
  const cv::Matx33f turn = step.motion.rotation().t();
  std::set<size_t> heirs;
  std::set<size_t> handed_down;
  for (const auto& [pair, count] : by_votes) {
    if (!heirs.insert(pair.first).second) continue;
    Track& heir = tracks_[pair.first];
    const Track& parent = step.tracks.tracks_[pair.second];
    // A part that splits off keeps the measurements under an id of its own.
    if (handed_down.insert(pair.second).second) heir.obstacle.id = parent.obstacle.id;
    for (const Shift& shift : parent.shifts) {
      if (shift.frame_number + kVelocityFrames > frame_number_)
        heir.shifts.push_back(
            {shift.frame_number, turn * shift.object, turn * shift.camera, shift.weight, shift.seconds});
    }
  }
}

void ObstacleTracks::follow(Device& device, const Step& step) {
  std::vector<Corner> corners;
  std::vector<float> expected;
  std::vector<size_t> owners;
  for (size_t i = 0; i < tracks_.size(); ++i) {
    spread_points(tracks_[i].stixels, corners, expected);
    owners.resize(corners.size(), i);
  }
  if (corners.empty()) return;
  Buffer<Corner> on_device(device, corners.size());
  on_device.upload(corners.data());
  std::vector<PointTrack> points =
      track_corners(device, step.now, step.before, on_device,
                    {.is_fine = true, .levels = 4, .prediction = homography_of(step.motion, camera_)});

  const cv::Affine3f to_present = step.motion.inv();
  std::vector<std::vector<cv::Vec3f>> shifts(tracks_.size());
  for (size_t i = 0; i < points.size(); ++i) {
    // A stixel is a bar, through which the background may show.
    if (!(std::abs(points[i].now.disparity - expected[i]) <
          std::max(1.5F, 0.05F * (expected[i] + world_->camera.doffs))))
      points[i] = {{points[i].now.x, points[i].now.y, expected[i]}, {0, 0, kInvalidDisparity}};
    if (!points[i].is_found()) continue;
    const cv::Vec3f shift =
        point_in_metres(camera_, points[i].now) - to_present * point_in_metres(camera_, points[i].before);
    if (std::isfinite(shift.dot(shift))) shifts[owners[i]].push_back(shift);
  }
  inherit(step, owners, points);
  for (size_t i = 0; i < tracks_.size(); ++i) {
    if (shifts[i].size() < kLeastPointsOnObject) continue;
    tracks_[i].shifts.push_back({frame_number_, median_shift(shifts[i]), -to_present.translation(),
                                 std::min(static_cast<float>(shifts[i].size()), 20.0F), step.seconds});
  }
}

void ObstacleTracks::add_speed(const Track& track, Obstacle& obstacle) const {
  const cv::Matx33f levelling = world_->levelling();
  const bool is_timed =
      std::ranges::all_of(track.shifts, [](const Shift& shift) { return shift.seconds.has_value(); });
  // Without a clock, the unit of time is a frame.
  const auto duration_of = [&](const Shift& shift) {
    return is_timed ? static_cast<float>(shift.seconds.value_or(1)) : 1;
  };
  cv::Vec3f velocity;
  cv::Vec3f own;
  float weight = 0;
  float duration = 0;
  for (const Shift& shift : track.shifts) {
    velocity += shift.weight * (levelling * shift.object);
    own += shift.weight * (levelling * shift.camera);
    weight += shift.weight * duration_of(shift);
    duration += duration_of(shift);
  }
  velocity /= weight;
  own /= weight;
  float scatter = 0;
  for (const Shift& shift : track.shifts) {
    const cv::Vec3f error = levelling * shift.object / duration_of(shift) - velocity;
    scatter += shift.weight * duration_of(shift) * (error[0] * error[0] + error[2] * error[2]) / weight;
  }
  // The errors of the disparities between cancel, so that only those of the first and the last frame count.
  constexpr float kEndsMarginPx = 0.4F;
  const float range = std::hypot(obstacle.x_m, obstacle.z_m);
  const float metres_per_pixel = range * obstacle.z_m / static_cast<float>(camera_.focal_times_baseline());
  const float margin = std::hypot(kEndsMarginPx * metres_per_pixel / duration,
                                  2 * std::sqrt(scatter / static_cast<float>(track.shifts.size() - 1)),
                                  0.03F * static_cast<float>(cv::norm(own)));
  obstacle.is_moving = std::hypot(velocity[0], velocity[2]) > 1.5F * margin;
  obstacle.is_still = !obstacle.is_moving;
  if (!is_timed) return;
  obstacle.vx_mps = velocity[0];
  obstacle.vz_mps = velocity[2];
  obstacle.speed_margin_mps = margin;
  if (own[2] - velocity[2] > margin) obstacle.ttc_s = obstacle.z_m / (own[2] - velocity[2]);
}

std::vector<Obstacle> ObstacleTracks::obstacles() const {
  std::vector<Obstacle> all;
  for (const Track& track : tracks_) {
    all.push_back(track.obstacle);
    if (track.shifts.size() >= kLeastShifts) add_speed(track, all.back());
  }
  return all;
}

void ObstacleTracks::clear_moving(cv::Mat1b& mask) const {
  const std::vector<Obstacle> all = obstacles();
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].is_still) continue;
    // The rim takes in what the stixels cut off, such as wheels and mirrors.
    const int rim = 2 * tracks_[i].stixels.front().width;
    for (const Stixel& stixel : tracks_[i].stixels) {
      const cv::Rect area(cv::Point(stixel.x - rim, stixel.top - rim),
                          cv::Point(stixel.x + stixel.width + rim, stixel.bottom + 1 + rim));
      mask(area & cv::Rect({}, mask.size())) = 0;
    }
  }
}

}  // namespace vergence
