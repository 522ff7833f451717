#include "app/io/ground_truth.h"

#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "app/core/image_size.h"
#include "app/io/value_file.h"

namespace vergence {
namespace {

[[noreturn]] void fail_to_use(const Path& path, const std::string& role, const std::string& cause) {
  throw Error(fmt::format("Cannot use {} as {}: {}.", in_quotes(path), role, cause));
}

void check_size(const Path& path, const std::string& role, cv::Size found, cv::Size wanted) {
  if (found == wanted) return;
  fail_to_use(
      path, role,
      fmt::format(
          "it is {} and the result is {}, so choose the file that was made for these images at this size",
          size_text(found), size_text(wanted)));
}

cv::Mat1b has_value(const cv::Mat1f& disparity) {
  return disparity <= static_cast<double>(FLT_MAX);
}

bool is_kitti_non_occluded(const Path& path) {
  return absolute_path(path).parent_path().filename().string().starts_with("disp_noc");
}

void apply_mask(const Path& path, GroundTruth& truth) {
  const cv::Mat mask = read_values(path);
  check_size(path, "a mask", mask.size(), truth.disparity.size());
  if (mask.channels() > 1) fail_to_use(path, "a mask", "it is in colour, so choose a grey one");
  if (mask.depth() == CV_8U) {
    truth.occluded = mask != 255;
    // A mask of only black and white has no other value for its occluded pixels.
    if (cv::countNonZero(mask == 128) > 0) truth.disparity.setTo(INFINITY, mask == 0);
  } else {
    cv::Mat1f values;
    mask.convertTo(values, CV_32F);
    truth.occluded = (values == 0) | ~has_value(values);
  }
  if (mask.depth() == CV_16U && is_kitti_non_occluded(path)) {
    truth.disparity_for_all = truth.disparity.clone();
    read_disparity(path).copyTo(truth.disparity, ~truth.occluded);
  }
  if (cv::countNonZero(has_value(truth.disparity) & ~truth.occluded) == 0)
    fail_to_use(path, "a mask", "it leaves no pixel to score, so mark the visible ones with 255");
}

}  // namespace

std::vector<Path> TruthFiles::paths() const {
  std::vector<Path> paths = {disparity, mask};
  std::erase(paths, Path());
  return paths;
}

SharedTruth read_truth(const TruthFiles& files, std::optional<cv::Size> size) {
  GroundTruth truth{
      files.read != nullptr ? files.read(files.disparity) : read_disparity(files.disparity, files.encoding),
      {},
      is_kitti_non_occluded(files.disparity),
      files};
  if (size) check_size(files.disparity, "ground truth", truth.disparity.size(), *size);
  if (cv::countNonZero(has_value(truth.disparity)) == 0)
    fail_to_use(files.disparity, "ground truth", "all its pixels are unknown, so choose another file");
  if (!files.mask.empty()) apply_mask(files.mask, truth);
  return std::make_shared<const GroundTruth>(std::move(truth));
}

}  // namespace vergence
