#include "app/camera/formats/formats.h"

#include <algorithm>
#include <array>

#include "app/camera/formats/parts.h"

namespace vergence {
namespace {

constexpr size_t kManyFiles = 64;

bool is_middlebury_calibration(const Fields& file) {
  return file.has_any({"doffs", "ndisp"}) ||
         (file.has_any({"cam0", "cam1"}) && extension_of(file.path()) == ".txt");
}

bool is_cityscapes_calibration(const Fields& file) {
  return file.has("extrinsic.baseline");
}

bool is_kalibr_calibration(const Fields& file) {
  return file.has("cam1.T_cn_cnm1");
}

/// The other sensors have a sensor.yaml too, which has T_BS but no camera.
bool is_euroc_calibration(const Fields& file) {
  return file.has_any({"T_BS", "sensor_type"}) && file.has_any({"intrinsics", "camera_model"});
}

bool is_oak_calibration(const Fields& file) {
  return file.has("cameraData.0.1.intrinsicMatrix");
}

bool is_vins_calibration(const Fields& file) {
  return file.has("cam1_calib");
}

bool is_orb_slam_calibration(const Fields& file) {
  return file.has_any({"Camera.bf", "Stereo.b", "Stereo.T_c1_c2", "ORBextractor.nFeatures"});
}

/// ROS has a camera_info file, a printed message, and ost.txt with a section for each camera.
bool is_ros_calibration(const Fields& file) {
  return (file.has("projection_matrix") && file.has("rectification_matrix")) ||
         (file.has("K") && file.has("P") && file.has("distortion_model")) ||
         std::ranges::any_of(file.all(), [](const Field& field) {
           return leaf_of(field.name) == "projection" && field.name.find('/') != std::string::npos;
         });
}

/// The file has nine numbers of K, and then the baseline.
bool is_foundation_stereo_calibration(const Fields& file) {
  if (file.all().empty() || extension_of(file.path()) != ".txt") return false;
  const Field& first = file.all().front();
  return first.name == file.path().stem() && first.words.size() == 10 && first.words[8].starts_with('1');
}

bool is_any_calibration(const Fields& /*file*/) {
  return true;
}

const auto kCalibrationFormats = std::to_array<CalibrationFormat>({
    {"KITTI", 1, 1.0, is_kitti_calibration, read_kitti},
    {"Middlebury", 1, 0.001, is_middlebury_calibration, read_middlebury},
    {"ZED", 1, 0.001, is_zed_calibration, read_zed},
    {"Cityscapes", 1, 1.0, is_cityscapes_calibration, read_cityscapes},
    {"Kalibr", 1, 1.0, is_kalibr_calibration, read_kalibr},
    {"EuRoC", 2, 1.0, is_euroc_calibration, read_euroc},
    {"OAK", 1, 0.01, is_oak_calibration, read_oak},
    {"VINS-Fusion", 3, 1.0, is_vins_calibration, read_vins},
    {"ORB-SLAM", 1, 1.0, is_orb_slam_calibration, read_by_shape},
    {"ROS", 2, 1.0, is_ros_calibration, read_ros},
    {"FoundationStereo", 1, 1.0, is_foundation_stereo_calibration, read_foundation_stereo},
    {"OpenCV", kManyFiles, std::nullopt, is_any_calibration, read_by_shape},
});

}  // namespace

const CalibrationFormat& calibration_format_of(const FieldFiles& files) {
  return *std::ranges::find_if(kCalibrationFormats, [&](const CalibrationFormat& format) {
    return std::ranges::any_of(files, format.recognises);
  });
}

bool is_named_format(const CalibrationFormat& format) {
  return &format != &kCalibrationFormats.back();
}

}  // namespace vergence
