#include <fmt/format.h>

#include <opencv2/calib3d.hpp>

#include "app/camera/formats/formats.h"
#include "app/core/image_size.h"
#include "app/core/words.h"

namespace vergence {
namespace {

struct ZedMode {
  std::string name;
  cv::Size size;
};

std::vector<ZedMode> zed_modes_in(const Fields& file) {
  std::vector<ZedMode> modes = {{"4k", {3840, 2160}},  {"2K", {2208, 1242}}, {"FHD1200", {1920, 1200}},
                                {"FHD", {1920, 1080}}, {"HD", {1280, 720}},  {"SVGA", {960, 600}},
                                {"VGA", {672, 376}}};
  std::erase_if(modes, [&](const ZedMode& mode) {
    return !file.has_any({"LEFT_CAM_" + mode.name + ".fx", "RIGHT_CAM_" + mode.name + ".fx"});
  });
  return modes;
}

/// The modes crop the sensor differently, so a size between them says nothing about which was used.
ZedMode choose_zed_mode(const Fields& file, const CalibrationOptions& options) {
  const std::vector<ZedMode> modes = zed_modes_in(file);
  if (!options.size || modes.size() == 1) return modes.front();
  const cv::Size size = *options.size;
  std::vector<std::string> sizes;
  for (const ZedMode& mode : modes) {
    if (mode.size == size ||
        (options.views_share_a_frame && mode.size == cv::Size(2 * size.width, size.height)))
      return mode;
    sizes.push_back(size_text(mode.size));
  }
  file.fail(
      fmt::format("it is for views of size {}, and these are {}; use the views as the camera recorded them",
                  alternatives_text(sizes), size_text(size)));
}

Lens read_zed_lens(const Fields& file, const std::string& side, const ZedMode& mode) {
  const std::string camera = fmt::format("{}_CAM_{}.", side, mode.name);
  const auto value = [&](const char* name) { return file.number(camera + name); };
  const cv::Matx33d matrix = checked_camera(
      file, camera + "fx", {value("fx"), 0, value("cx"), 0, value("fy"), value("cy"), 0, 0, 1});

  // Newer cameras have a fuller model, which holds for every mode, in a section of its own.
  const std::string section = file.has(side + "_DISTO.k1") ? side + "_DISTO." : camera;
  const auto term = [&](const char* name) { return file.number_or(section + name, 0); };
  const double k1 = file.number(section + "k1");
  const double k2 = file.number(section + "k2");
  // That section pads a fisheye's four terms with zeros.
  const bool has_only_radial_terms = term("p1") == 0 && term("p2") == 0 && term("k5") == 0 && term("k6") == 0;
  const auto names_fisheye = [&](const std::string& prefix) {
    return file.has(prefix + "k4") && !file.has(prefix + "p1");
  };
  if (has_only_radial_terms && (names_fisheye(camera) || names_fisheye(section) || term("k4") != 0))
    return {matrix, {k1, k2, term("k3"), term("k4")}, true};
  std::vector<double> terms = {k1, k2, term("p1"), term("p2"), term("k3")};
  if (file.has(section + "k4")) terms.insert(terms.end(), {term("k4"), term("k5"), term("k6")});
  return {matrix, terms};
}

}  // namespace

bool is_zed_calibration(const Fields& file) {
  return !zed_modes_in(file).empty();
}

Calibration read_zed(const FieldFiles& files, const CalibrationOptions& options) {
  const Fields& file = files.front();
  const ZedMode mode = choose_zed_mode(file, options);
  const auto key = [&](const std::string& name) {
    const std::string suffixed = fmt::format("STEREO.{}_{}", name, mode.name);
    return file.has(suffixed) ? suffixed : "STEREO." + name;
  };
  RawRig rig{read_zed_lens(file, "LEFT", mode),
             read_zed_lens(file, "RIGHT", mode),
             {},
             {-file.number(key("Baseline")), file.number_or(key("TY"), 0), file.number_or(key("TZ"), 0)}};
  cv::Rodrigues(cv::Vec3d(file.number(key("RX")), file.number(key("CV")), file.number(key("RZ"))),
                rig.rotation);
  Calibration calibration;
  set_rig(calibration, rig);
  calibration.size = mode.size;
  if (!options.size && zed_modes_in(file).size() > 1) {
    calibration.notices.push_back(
        {"camera_mode",
         fmt::format("These values are for the {} mode, {}.", mode.name, size_text(mode.size)),
         Severity::Info,
         {{"size", {}, "for another"}}});
  }
  return calibration;
}

}  // namespace vergence
