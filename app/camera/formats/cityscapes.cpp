#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

bool is_cityscapes_calibration(const Fields& file) {
  return file.has_any({"extrinsic.baseline", "intrinsic.fx"});
}

Calibration read_cityscapes_calibration(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields& file = files.front();
  const cv::Size usual(2048, 1024);
  const cv::Size size = options.size.value_or(usual);
  const double focal = file.number("intrinsic.fx");
  if (focal <= 0) file.fail("the focal length in 'intrinsic.fx' must be above 0");
  Calibration calibration;
  Geometry& geometry = calibration.geometry;
  geometry = {focal, file.number("extrinsic.baseline"), 0,
              file.number_or("intrinsic.u0", (size.width - 1) / 2.0),
              file.number_or("intrinsic.v0", (size.height - 1) / 2.0)};
  // The file has no size. The data set has only one, but other cameras borrow its format.
  if (std::hypot(geometry.cx - usual.width / 2.0, geometry.cy - usual.height / 2.0) < usual.width / 16.0 &&
      std::hypot(geometry.cx - size.width / 2.0, geometry.cy - size.height / 2.0) > size.width / 16.0) {
    calibration.size = usual;
  }
  return calibration;
}

}  // namespace

const CalibrationFormat kCityscapesCalibration = {
    "Cityscapes", 1, 1, 1.0, is_cityscapes_calibration, read_cityscapes_calibration};

}  // namespace vergence
