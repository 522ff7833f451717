#pragma once

#include "ui/features/cloud/shared_drive.h"
#include "ui/features/cloud/splatter.h"
#include "ui/work/latest_job.h"

namespace vergence {

struct CloudRequest {
  SharedResult result;
  Orbit orbit;
  QSize size;  ///< The size is in physical pixels.
  CloudLook look;
  float point_size = 1;
  bool has_grid = true;
  std::shared_ptr<SharedDrive> drive;  ///< If there is one, it takes the place of the result's own points.
  int framing_number = 0;              ///< When this number changes, the cloud is framed anew.

  /// Takes the result and the style, and keeps the viewpoint.
  void show(const Presentation& shown);
};

struct CloudPicture {
  CloudRequest request;
  /// This and the members below are empty if no pixel has a depth.
  std::optional<CloudFraming> framing{};
  Splats splats{};
  size_t point_count = 0;
  std::optional<ColorBar> color_bar{};
  size_t fused_frames = 0;

  /// The left view's pixel that is drawn at that place of the picture, or nearest to it within `reach`.
  std::optional<cv::Point> pick(QPoint place, int reach) const;
  /// Returns the pixel's point in space, or nothing if it has no depth or is not in this frame.
  std::optional<cv::Vec3f> point_of(cv::Point pixel) const;
};

/// Draws one request after another, and keeps the points while only the viewpoint changes.
class CloudDrawer {
 public:
  CloudPicture draw(const CloudRequest& request);

 private:
  CloudRequest last_;
  std::optional<CloudFraming> framing_;
  PointCloud cloud_;
  DriveScene scene_;
};

/// Makes and draws point clouds on a thread of its own. The latest request wins.
class CloudRenderer : public QObject {
  Q_OBJECT

 public:
  void request(const CloudRequest& request);
  /// Adds the frame to the drive before anything more is drawn.
  void fuse(const std::shared_ptr<SharedDrive>& drive, const SharedInput& input, const SharedResult& result);
  /// The latest picture, or null until the first has been drawn.
  const std::shared_ptr<const CloudPicture>& picture() const { return picture_; }
  const Worker& worker() const { return job_.worker(); }

 signals:
  void drawn();

 private:
  std::shared_ptr<const CloudPicture> picture_;
  CloudDrawer drawer_;  // Only the job's thread uses it.
  std::atomic<int> unfused_ = 0;
  LatestJob job_;
};

}  // namespace vergence
