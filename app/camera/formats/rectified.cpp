// These formats describe rectified views by one camera matrix and a baseline.
#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

/// The formats' own files may lack a size, and these are the keys with which a user adds one.
std::optional<cv::Size> added_size(const Fields& file) {
  for (const std::string prefix : {"", "image_"}) {
    if (file.has_any({prefix + "width", prefix + "height"}))
      return file.size_of(prefix + "width", prefix + "height");
  }
  return {};
}

}  // namespace

Calibration read_middlebury(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const Fields& file = files.front();
  const cv::Matx33d left = read_camera(file, "cam0");
  const double doffs = file.has("doffs") || !file.has("cam1") ? file.number("doffs")
                                                              : read_camera(file, "cam1")(0, 2) - left(0, 2);
  Calibration calibration;
  calibration.geometry = geometry_of(left, file.number("baseline"), doffs);
  calibration.size = added_size(file);
  if (file.has("ndisp")) calibration.disparities = file.count("ndisp");
  return calibration;
}

Calibration read_foundation_stereo(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const Fields& file = files.front();
  const std::string& key = file.all().front().name;
  const std::vector<double> numbers = file.numbers(key, 10);
  Calibration calibration;
  calibration.geometry = geometry_of(checked_camera(file, key, cv::Matx33d(numbers.data())), numbers.back());
  calibration.size = added_size(file);
  return calibration;
}

Calibration read_cityscapes(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields& file = files.front();
  const cv::Size usual(2048, 1024);
  const cv::Size size = options.size.value_or(usual);
  const double fx = file.number("intrinsic.fx");
  const cv::Point2d centre(file.number_or("intrinsic.u0", (size.width - 1) / 2.0),
                           file.number_or("intrinsic.v0", (size.height - 1) / 2.0));
  const cv::Matx33d camera(fx, 0, centre.x, 0, file.number_or("intrinsic.fy", fx), centre.y, 0, 0, 1);
  Calibration calibration;
  calibration.geometry =
      geometry_of(checked_camera(file, "intrinsic", camera), file.number("extrinsic.baseline"));
  calibration.size = added_size(file);
  // The data set has only one size, but other cameras borrow its format.
  const bool is_usual =
      std::hypot(centre.x - usual.width / 2.0, centre.y - usual.height / 2.0) < usual.width / 16.0;
  const bool suits_views =
      std::hypot(centre.x - size.width / 2.0, centre.y - size.height / 2.0) < size.width / 64.0;
  if (!calibration.size && is_usual && !suits_views) calibration.size = usual;
  return calibration;
}

}  // namespace vergence
