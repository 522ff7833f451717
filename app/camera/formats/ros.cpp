#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

/// CameraInfo describes the whole sensor. The views are its `roi`, divided by the binning.
Fields in_pixels_of_views(const Fields& file, std::optional<cv::Size> views) {
  const cv::Size2d binning(std::max(1.0, file.number_or("binning_x", 1)),
                           std::max(1.0, file.number_or("binning_y", 1)));
  cv::Rect2d roi(file.number_or("roi.x_offset", 0), file.number_or("roi.y_offset", 0),
                 file.number_or("roi.width", 0), file.number_or("roi.height", 0));
  if (binning.area() == 1 && roi.empty()) return file;
  const bool is_message = file.has("K");
  const std::string width = is_message ? "width" : "image_width";
  const std::string height = is_message ? "height" : "image_height";
  const std::string camera = is_message ? "K" : "camera_matrix";
  const std::string projection = is_message ? "P" : "projection_matrix";
  const cv::Size sensor = file.size_of(width, height);
  if (views == sensor) return file;
  if (roi.empty()) roi = cv::Rect({}, sensor);

  const cv::Matx33d k = read_camera(file, camera);
  const cv::Size2d binned(sensor.width / binning.width, sensor.height / binning.height);
  const auto off_centre = [&](cv::Size2d size) {
    return std::hypot(k(0, 2) - size.width / 2, k(1, 2) - size.height / 2);
  };
  // Some drivers give a K that is binned already.
  cv::Matx33d to_views =
      off_centre(binned) < off_centre(sensor) ? cv::Matx33d::eye() : scaling_between(sensor, binned);
  to_views(0, 2) -= roi.x / binning.width;
  to_views(1, 2) -= roi.y / binning.height;

  Fields changed(file.path());
  changed.add(field_of(camera, cv::Mat(to_views * k)));
  changed.add(field_of(projection, cv::Mat(to_views * file.matrix<3, 4>(projection))));
  changed.add({width, {std::to_string(cvFloor(roi.width / binning.width))}});
  changed.add({height, {std::to_string(cvFloor(roi.height / binning.height))}});
  for (const Field& field : file.all()) {
    if (!changed.has(field.name)) changed.add(field);
  }
  return changed;
}

}  // namespace

Calibration read_ros(const FieldFiles& files, const CalibrationOptions& options) {
  FieldFiles changed;
  for (const Fields& file : files) changed.push_back(in_pixels_of_views(file, options.size));
  return read_by_shape(changed, options);
}

}  // namespace vergence
