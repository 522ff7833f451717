#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

bool has_kitti_raw_keys(const Fields& file) {
  return file.has_any({"P_rect_00", "P_rect_01", "P_rect_02", "P_rect_03", "S_rect_00", "S_rect_02"});
}

bool is_kitti_calibration(const Fields& file) {
  // OpenCV's P1 and P2 say how many rows they have.
  return has_kitti_raw_keys(file) ||
         (file.has_any({"P0", "P1", "P2", "P3"}) && !file.has_any({"P1.rows", "P2.rows", "M1", "K1", "Q"}));
}

Calibration read_kitti_calibration(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields& file = files.front();
  const std::string prefix = has_kitti_raw_keys(file) ? "P_rect_0" : "P";
  const bool is_grey = options.grey_cameras ? file.has_any({prefix + "0", prefix + "1"})
                                            : !file.has_any({prefix + "2", prefix + "3"});
  const cv::Matx34d left = read_projection(file, prefix + (is_grey ? "0" : "2"));
  Calibration calibration;
  calibration.geometry = geometry_of(left, read_projection(file, prefix + (is_grey ? "1" : "3")));

  const std::string size_key = is_grey ? "S_rect_00" : "S_rect_02";
  if (!file.has(size_key)) return calibration;
  // KITTI's images may be cropped a little differently from the stated size, which is no rescaling.
  constexpr int kCropSlack = 5;
  const cv::Size stated = file.size(size_key);
  const cv::Size actual = options.size.value_or(stated);
  const bool is_near = std::abs(actual.width - stated.width) <= kCropSlack &&
                       std::abs(actual.height - stated.height) <= kCropSlack;
  calibration.size = is_near ? actual : stated;
  return calibration;
}

}  // namespace

const CalibrationFormat kKittiCalibration = {
    "KITTI", 1, 1, 1.0, is_kitti_calibration, read_kitti_calibration};

}  // namespace vergence
