#include "ui/features/cloud/cloud_renderer.h"

#include "app/core/quantile.h"
#include "ui/features/cloud/scenery.h"

namespace vergence {

namespace {

/// Widens the view until the first viewpoint shows all but a few stray points.
void fit_whole_cloud(const PointCloud& cloud, QSize canvas, CloudFraming& framing) {
  const Projection projection(framing, {}, canvas);
  std::vector<float> reaches = {0};
  for (size_t i = 0; i < cloud.points.size(); i += 1 + cloud.points.size() / 5000) {
    if (const std::optional<cv::Vec3f> seen = projection.project(cloud.points[i].place))
      reaches.push_back(std::max(std::abs(2 * (*seen)[0] / canvas.width() - 1),
                                 std::abs(2 * (*seen)[1] / canvas.height() - 1)));
  }
  framing.filling /= std::clamp(1.08F * quantile(reaches, 0.99), 1.0F, 2.5F);
}

}  // namespace

std::optional<cv::Point> CloudPicture::pick(QPoint place, int reach) const {
  const QRect around = QRect(place, place).adjusted(-reach, -reach, reach, reach) & splats.image.rect();
  const int width = request.result->disparity.cols;
  std::optional<cv::Point> best;
  int least = INT_MAX;
  for (int y = around.top(); y <= around.bottom(); ++y) {
    for (int x = around.left(); x <= around.right(); ++x) {
      const int pixel = splats.pixels(y, x);
      const int distance = (QPoint(x, y) - place).manhattanLength();
      if (pixel < 0 || distance >= least) continue;
      least = distance;
      best = cv::Point(pixel % width, pixel / width);
    }
  }
  return best;
}

std::optional<cv::Vec3f> CloudPicture::point_of(cv::Point pixel) const {
  const cv::Mat1f& map = request.result->disparity;
  if (!framing || !cv::Rect({}, map.size()).contains(pixel)) return std::nullopt;
  return framing->point_of(pixel, map(pixel));
}

void CloudRequest::show(const Presentation& shown) {
  const CloudStyle& style = shown.settings.cloud;
  result = shown.pictured;
  look = {style.filter, style.coloring, shown.settings.style.map, shown.color_range};
  point_size = style.point_size;
  has_grid = style.has_grid;
}

CloudPicture CloudDrawer::draw(const CloudRequest& request) {
  const bool is_framed = framing_ && request.framing_number == last_.framing_number;
  if (!is_framed) framing_ = frame_cloud(*request.result);
  if (!framing_) return {request};
  if (!is_framed || request.result != last_.result || request.look != last_.look ||
      request.drive != last_.drive) {
    scene_ = request.drive ? request.drive->scene_from(*request.result) : DriveScene();
    cloud_ = scene_.points.empty() ? make_cloud(*request.result, *framing_, request.look)
                                   : make_fused_cloud(std::exchange(scene_.points, {}), scene_.voxel_m,
                                                      *framing_, request.look);
  }
  if (!is_framed && !request.drive) fit_whole_cloud(cloud_, request.size, *framing_);
  last_ = request;

  const bool has_grid = request.has_grid && request.result->pair->geometry;
  const Projection projection(*framing_, request.orbit, request.size);
  QImage backdrop = make_backdrop(request.size);
  if (has_grid) paint_floor_grid(backdrop, *framing_, projection);
  if (has_grid) paint_camera(backdrop, *framing_, projection);
  Splats splats = splat(cloud_, *framing_, projection, request.point_size, std::move(backdrop));
  if (has_grid) paint_distances(splats, *framing_, projection);
  paint_path(splats.image, scene_.path, projection);
  return {request, framing_, std::move(splats), cloud_.points.size(), cloud_.color_bar, scene_.frames};
}

void CloudRenderer::fuse(const std::shared_ptr<SharedDrive>& drive, const SharedInput& input,
                         const SharedResult& result) {
  // Cameras that outrun the fusing for long would fill the memory. The gap starts a new scene.
  constexpr int kMostUnfused = 32;
  if (unfused_ == kMostUnfused) return;
  ++unfused_;
  job_.worker().post([=, this] {
    --unfused_;
    drive->take(input, *result);
    return Worker::Delivery();
  });
}

void CloudRenderer::request(const CloudRequest& request) {
  job_.start([this, request](const LatestJob::Ticket&) {
    return [this, picture = std::make_shared<const CloudPicture>(drawer_.draw(request))] {
      picture_ = picture;
      emit drawn();
    };
  });
}

}  // namespace vergence
