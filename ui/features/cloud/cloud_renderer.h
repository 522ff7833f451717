#pragma once

#include "ui/features/cloud/splatter.h"
#include "ui/work/latest_job.h"

namespace vergence {

struct CloudRequest {
  SharedResult result;
  Orbit orbit;
  QSize size;  ///< In the screen's own pixels.
  bool has_outliers = false;
  int framing_number = 0;  ///< A new one has the cloud framed anew.
};

struct CloudPicture {
  CloudRequest request;
  std::optional<CloudFraming> framing{};  ///< Empty, like the rest, if no pixel has a depth.
  Splats splats{};
  size_t point_count = 0;

  /// The left view's pixel that is drawn at that place of the picture, or nearest to it within `reach`.
  std::optional<cv::Point> pick(QPoint place, int reach) const;
  /// Empty for a pixel that has no depth, or is not in this frame.
  std::optional<cv::Vec3f> point_of(cv::Point pixel) const;
};

/// Makes and draws point clouds on a thread of its own. The latest request wins.
class CloudRenderer : public QObject {
  Q_OBJECT

 public:
  void request(const CloudRequest& request);
  /// Null until the first is drawn.
  const std::shared_ptr<const CloudPicture>& picture() const { return picture_; }
  const Worker& worker() const { return job_.worker(); }

 signals:
  void drawn();

 private:
  CloudPicture draw(const CloudRequest& request);

  std::shared_ptr<const CloudPicture> picture_;
  CloudRequest last_;                    // On the worker's thread only.
  std::optional<CloudFraming> framing_;  // Likewise.
  PointCloud cloud_;                     // Likewise.
  LatestJob job_;
};

}  // namespace vergence
