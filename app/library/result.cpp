#include "app/camera/depth_file.h"
#include "app/export/exports.h"
#include "app/jobs/safeguards.h"
#include "app/library/arguments.h"
#include "app/library/states.h"
#include "app/stages/transfer.h"

namespace vergence {
namespace {

Findings notices_on_distances(const MatchResult& result) {
  const std::optional<Finding> notice =
      beyond_infinity_notice(result.disparity, require_geometry(*result.pair));
  return notice ? Findings{*notice} : Findings();
}

cv::Mat3f point_map(const cv::Mat1f& disparity, const Triangulation& camera) {
  cv::Mat3f points(disparity.size());
  for (int y = 0; y < points.rows; ++y) {
    for (int x = 0; x < points.cols; ++x)
      points.ptr<ScenePoint>(y)[x] = camera.point_at(x, y, camera.depth_of(disparity(y, x)));
  }
  return points;
}

RigidMotion matrix_of(const cv::Affine3d& motion) {
  return std::to_array(motion.matrix.val);
}

const std::vector<Obstacle>& obstacles_of(const MatchResult& result) {
  require_geometry(*result.pair);
  if (!result.sequence.obstacles)
    throw Error("Objects are followed only in a sequence that was started with them.");
  return *result.sequence.obstacles;
}

}  // namespace

void Disparities::save(const std::filesystem::path& file) const {
  with_plain_errors([&] {
    if (width < 1 || height < 1 || values.size() != static_cast<size_t>(width) * height)
      fail_to_write(file, "the values do not fill the width and height");
    write_file(file, encode_disparity(file, cv::Mat1f(values).reshape(1, height)));
  });
}

Pixels StereoResult::disparity() const {
  const MatchResult& result = *state_->result;
  return result.on_device ? library::pixels_of(result.on_device->disparity)
                          : library::pixels_of(result.disparity);
}

Pixels StereoResult::outliers() const {
  const MatchResult& result = *state_->result;
  return result.on_device ? library::pixels_of(result.on_device->outliers)
                          : library::pixels_of(result.outliers);
}

Pixels StereoResult::confidence() const {
  return state_->use([&] {
    const SharedResult result =
        state_->with({.confidence = true, .stays_on_device = state_->result->on_device != nullptr});
    return result->on_device ? library::pixels_of(result->on_device->confidence)
                             : library::pixels_of(result->confidence);
  });
}

Pixels StereoResult::margin() const {
  return state_->use([&] {
    const SharedResult result =
        state_->with({.margin = true, .stays_on_device = state_->result->on_device != nullptr});
    return result->on_device ? library::pixels_of(result->on_device->margin)
                             : library::pixels_of(result->margin);
  });
}

Pixels StereoResult::depth() const {
  return state_->use([&] {
    const MatchResult& result = *state_->result;
    const Geometry& camera = require_geometry(*result.pair);
    if (result.on_device)
      return library::pixels_of(
          triangulate_depths(state_->matcher->device, result.on_device->disparity, camera.triangulation()));
    state_->add_notices(notices_on_distances(result));
    return library::pixels_of(result.depth.empty() ? depth_map(result.disparity, camera) : result.depth);
  });
}

Pixels StereoResult::points() const {
  return state_->use([&] {
    const MatchResult& result = *state_->result;
    const Triangulation camera = require_geometry(*result.pair).triangulation();
    if (result.on_device)
      return library::pixels_of(
          triangulate_points(state_->matcher->device, result.on_device->disparity, camera));
    state_->add_notices(notices_on_distances(result));
    return library::pixels_of(point_map(result.disparity, camera));
  });
}

std::vector<StixelBox> StereoResult::stixels() const {
  return state_->use([&] {
    // Stixels can do without a camera, but whoever gave one expects their metres.
    if (state_->result->pair->unitless_baseline) require_geometry(*state_->result->pair);
    const SharedStixels world = state_->with({.stixels = true})->stixels;
    state_->add_notices(world->notices);
    std::vector<StixelBox> boxes;
    for (const Stixel& stixel : world->stixels) {
      boxes.push_back({std::string(kStixelClassNames.at(static_cast<size_t>(stixel.kind))), stixel.x,
                       stixel.width, stixel.top, stixel.bottom, stixel.disparity, stixel.distance_m,
                       stixel.height_m});
    }
    return boxes;
  });
}

std::array<Pixels, 2> StereoResult::views() const {
  return state_->use([&] { return library::pixels_of(state_->result->pair); });
}

void StereoResult::save(const std::filesystem::path& file, const std::string& kind,
                        const CloudOptions& cloud) const {
  state_->use([&] {
    const std::vector<Export> files = {{&export_kind_named(kind, export_kinds()), file}};
    check_exports(files, state_->input ? files_in_use(*state_->input, state_->settings)
                                       : std::vector{state_->settings.file});
    const Extras extras = extras_for(files);
    if (extras.obstacles) obstacles_of(*state_->result);
    MatchResult result =
        *(extras != Extras() || state_->result->on_device ? state_->with(extras) : state_->result);
    result.pair = on_host(result.pair);
    state_->add_notices(write_exports(
        files, {.result = result,
                .evaluation = state_->truth ? evaluate(result.disparity, state_->truth) : nullptr,
                .cloud = {cloud.clean, cloud.nearest_m.value_or(0), cloud.farthest_m.value_or(INFINITY)}}));
  });
}

void StereoResult::wait() const {
  state_->use([&] { state_->matcher->device.wait(); });
}

std::vector<std::string> StereoResult::notices() const {
  return library::texts_of(findings());
}

std::vector<Notice> StereoResult::findings() const {
  const std::scoped_lock lock(state_->notices_mutex);
  return library::notices_of(state_->notices);
}

std::optional<RectifiedCamera> StereoResult::camera() const {
  return library::camera_of(state_->rig);
}

std::optional<double> StereoResult::time_s() const {
  return state_->time_s;
}

std::optional<RigidMotion> StereoResult::motion() const {
  with_plain_errors([&] { state_->sequence_pose(); });
  const std::optional<cv::Affine3d>& step = state_->result->sequence.motion;
  return step ? std::optional(matrix_of(*step)) : std::nullopt;
}

RigidMotion StereoResult::pose() const {
  return with_plain_errors([&] {
    require_geometry(*state_->result->pair);
    return matrix_of(state_->sequence_pose());
  });
}

std::optional<double> StereoResult::flicker() const {
  with_plain_errors([&] { state_->sequence_pose(); });
  return state_->result->sequence.flicker;
}

std::vector<TrackedObject> StereoResult::objects() const {
  return with_plain_errors([&] {
    std::vector<TrackedObject> objects;
    for (const Obstacle& one : obstacles_of(*state_->result)) {
      objects.push_back({one.id,
                         one.x_m,
                         one.z_m,
                         one.width_m,
                         one.height_m,
                         one.vx_mps,
                         one.vz_mps,
                         one.ttc_s,
                         one.z_margin_m,
                         one.speed_margin_mps,
                         {one.box.x, one.box.y, one.box.br().x - 1, one.box.br().y - 1}});
    }
    return objects;
  });
}

}  // namespace vergence
