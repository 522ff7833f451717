#include <opencv2/core.hpp>

#include "app/core/numbers.h"
#include "app/io/disparity_file.h"
#include "app/io/image_file.h"
#include "app/synthetic/street.h"

namespace vergence {
namespace {

std::string middlebury_calibration_text(const Geometry& geometry, cv::Size size, int disparities) {
  const std::string f = number_text(geometry.focal_px);
  const std::string matrix =
      "[" + f + " 0 " + number_text(geometry.cx) + "; 0 " + f + " " + number_text(geometry.cy) + "; 0 0 1]\n";
  return "cam0=" + matrix + "cam1=" + matrix +
         "doffs=0\nbaseline=" + number_text(1000 * geometry.baseline_m) +
         "\nwidth=" + std::to_string(size.width) + "\nheight=" + std::to_string(size.height) +
         "\nndisp=" + std::to_string(disparities) + "\n";
}

}  // namespace

void write_street(const Path& folder, cv::Size size, int frames) {
  for (const char* part : {"left", "right", "truth"}) std::filesystem::create_directories(folder / part);
  const auto write_png = [](const Path& path, const cv::Mat& image) {
    write_file(path, encode_image(path, image));
  };
  double nearest = 0;
  std::string times;
  std::string poses;
  for (int index = 0; index < frames; ++index) {
    const StreetFrame frame = render_street(size, street_boxes(index), index);
    const std::string name = cv::format("%06d", index);
    write_png(folder / "left" / (name + ".png"), frame.left);
    write_png(folder / "right" / (name + ".png"), frame.right);
    write_png(folder / "truth" / (name + "_mask.png"), frame.mask);
    const Path truth = folder / "truth" / (name + ".pfm");
    write_file(truth, encode_disparity(truth, frame.disparity));
    times += number_text(index / kStreetFramesPerSecond) + "\n";
    poses += "1 0 0 0 0 1 0 0 0 0 1 " + number_text(index * double{kStreetMetresPerFrame}) + "\n";
    double most = 0;
    cv::minMaxLoc(frame.disparity, nullptr, &most, nullptr, nullptr, frame.mask);
    nearest = std::max(nearest, most);
  }
  write_file(folder / "times.txt", times);
  write_file(folder / "poses.txt", poses);
  write_file(folder / "calib.txt",
             middlebury_calibration_text(street_geometry(size), size, static_cast<int>(nearest) + 4));
}

}  // namespace vergence
