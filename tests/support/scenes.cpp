#include "tests/support/scenes.h"

#include <opencv2/imgcodecs.hpp>

namespace vergence::test {

ImagePair shifted_noise(cv::Size size, int disparity, int type) {
  const int margin = std::abs(disparity);
  cv::Mat wide(size.height, size.width + 2 * margin, type);
  cv::RNG(7).fill(wide, cv::RNG::UNIFORM, 0, 256);
  return {wide(cv::Rect({margin, 0}, size)).clone(), wide(cv::Rect({margin + disparity, 0}, size)).clone()};
}

ImagePair sample_crop() {
  const cv::Rect area(330, 110, 260, 150);
  return {cv::imread(kSampleFolder / "im0.png")(area).clone(),
          cv::imread(kSampleFolder / "im1.png")(area).clone()};
}

Parameters preset_with_range(const std::string& name_or_file, DisparityRange range) {
  Parameters parameters = load_preset(name_or_file).parameters;
  parameters.set_range(range);
  return parameters;
}

bool same_pixels(const cv::Mat& a, const cv::Mat& b) {
  if (a.empty() || a.size() != b.size() || a.type() != b.type()) return false;
  return cv::countNonZero(a.reshape(1) == b.reshape(1)) == static_cast<int>(a.total()) * a.channels();
}

Path Scratch::write(const std::string& name, const std::string& bytes) const {
  write_file(*this / name, bytes);
  return *this / name;
}

Path Scratch::write_image(const std::string& name, const cv::Mat& image) const {
  cv::imwrite(*this / name, image);
  return *this / name;
}

QStringList Scratch::names() const {
  return QDir(folder_.path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
}

}  // namespace vergence::test
