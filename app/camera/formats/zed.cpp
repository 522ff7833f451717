#include <opencv2/calib3d.hpp>

#include "app/camera/formats/formats.h"
#include "app/core/numbers.h"
#include "app/io/image_file.h"

namespace vergence {
namespace {

struct ZedMode {
  std::string name;
  cv::Size size;
};

std::vector<ZedMode> zed_modes_in(const Fields& file) {
  std::vector<ZedMode> modes = {
      {"2K", {2208, 1242}}, {"FHD", {1920, 1080}}, {"HD", {1280, 720}}, {"VGA", {672, 376}}};
  std::erase_if(modes, [&](const ZedMode& mode) {
    return !file.has_any({"LEFT_CAM_" + mode.name + ".fx", "RIGHT_CAM_" + mode.name + ".fx"});
  });
  return modes;
}

bool is_zed_calibration(const Fields& file) {
  return !zed_modes_in(file).empty();
}

/// The modes crop the sensor differently, so a size between them says nothing about which was used.
ZedMode choose_zed_mode(const Fields& file, std::optional<cv::Size> size) {
  const std::vector<ZedMode> modes = zed_modes_in(file);
  if (!size || modes.size() == 1) return modes.front();
  std::vector<std::string> sizes;
  for (const ZedMode& mode : modes) {
    if (mode.size.width == size->width) return mode;
    sizes.push_back(size_text(mode.size));
  }
  file.fail("it is for views of size " + alternatives_text(sizes) + ", and these are " + size_text(*size) +
            "; use the views as the camera recorded them");
}

Lens read_zed_lens(const Fields& file, const std::string& section) {
  const auto value = [&](const char* name) { return file.number(section + "." + name); };
  const auto optional = [&](const char* name) { return file.number_or(section + "." + name, 0); };
  return {checked_camera(file, section, {value("fx"), 0, value("cx"), 0, value("fy"), value("cy"), 0, 0, 1}),
          {value("k1"), value("k2"), optional("p1"), optional("p2"), optional("k3")}};
}

Calibration read_zed_calibration(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields& file = files.front();
  const ZedMode mode = choose_zed_mode(file, options.size);
  const auto key = [&](const std::string& name) {
    const std::string suffixed = "STEREO." + name + "_" + mode.name;
    return file.has(suffixed) ? suffixed : "STEREO." + name;
  };
  RawRig rig{read_zed_lens(file, "LEFT_CAM_" + mode.name),
             read_zed_lens(file, "RIGHT_CAM_" + mode.name),
             {},
             {-file.number(key("Baseline")), file.number_or(key("TY"), 0), file.number_or(key("TZ"), 0)}};
  cv::Rodrigues(cv::Vec3d(file.number(key("RX")), file.number(key("CV")), file.number(key("RZ"))),
                rig.rotation);
  Calibration calibration = calibration_of(rig);
  calibration.size = mode.size;
  if (!options.size && zed_modes_in(file).size() > 1) {
    calibration.notices.push_back("These values are for the " + mode.name + " mode, " + size_text(mode.size) +
                                  "; --size picks another.");
  }
  return calibration;
}

}  // namespace

const CalibrationFormat kZedCalibration = {"ZED", 1, 1, 0.001, is_zed_calibration, read_zed_calibration};

}  // namespace vergence
