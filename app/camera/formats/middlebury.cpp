#include "app/camera/formats/formats.h"

namespace vergence {
namespace {

bool is_middlebury_calibration(const Fields& file) {
  return file.has_any({"cam0", "cam1", "doffs", "ndisp"});
}

Calibration read_middlebury_calibration(const FieldFiles& files, const CalibrationOptions& /*options*/) {
  const Fields& file = files.front();
  const cv::Matx33d left = read_camera(file, "cam0");
  const double doffs = file.has("doffs") || !file.has("cam1") ? file.number("doffs")
                                                              : read_camera(file, "cam1")(0, 2) - left(0, 2);
  Calibration calibration;
  calibration.geometry = {left(0, 0), file.number("baseline"), doffs, left(0, 2), left(1, 2)};
  if (file.has_any({"width", "height"}))
    calibration.size = cv::Size{file.count("width"), file.count("height")};
  if (file.has("ndisp")) calibration.disparities = file.count("ndisp");
  return calibration;
}

}  // namespace

const CalibrationFormat kMiddleburyCalibration = {
    "Middlebury", 1, 1, 0.001, is_middlebury_calibration, read_middlebury_calibration};

}  // namespace vergence
