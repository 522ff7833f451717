#include "app/core/stereo_pair.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <opencv2/imgproc.hpp>

#include "app/core/image_size.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

Levels levels_for(std::initializer_list<cv::Mat> views, Levels clip) {
  if (std::ranges::all_of(views, [&](const cv::Mat& view) { return clip.nearly_covers(view); })) return clip;
  for (const cv::Mat& view : views) clip.cover(view);
  return clip;
}

double range_of_type(int depth) {
  return depth >= CV_32F ? 1 : CV_ELEM_SIZE1(depth) == 1 ? UINT8_MAX : UINT16_MAX;
}

/// Nearly all footage has 8 bits, which need only one pass.
template <int Channels>
void widen_bytes(const cv::Mat& image, HostPicture& picture) {
  const int width = image.cols;
  for (int y = 0; y < image.rows; ++y) {
    const uint8_t* bytes = image.ptr(y);
    uint16_t* red = picture.planes[y];
    const size_t plane = image.total();
    VERGENCE_VECTORISE
    for (int x = 0; x < width; ++x) {
      red[x] = bytes[Channels * x + Channels - 1] * kGreyLevel;
      if constexpr (Channels == 3) {
        red[plane + x] = bytes[Channels * x + 1] * kGreyLevel;
        red[2 * plane + x] = bytes[Channels * x] * kGreyLevel;
      }
    }
  }
}

HostPicture to_picture(const cv::Mat& image, const Levels& levels) {
  HostPicture picture{cv::Mat_<uint16_t>(image.rows * image.channels(), image.cols), image.channels()};
  picture.depth = image.depth();
  if (image.type() == CV_8UC1 || image.type() == CV_8UC3) {
    (image.channels() == 1 ? widen_bytes<1> : widen_bytes<3>)(image, picture);
    return picture;
  }
  const LevelRange range = levels.range_for(image.depth());
  const double type_range = range_of_type(image.depth());
  picture.gain = (range.white - range.black) / type_range;
  picture.black = range.black / type_range;
  const double scale = UINT16_MAX / (range.white - range.black);
  std::vector<cv::Mat> blue_first;
  cv::split(without_non_numbers(image), blue_first);
  for (int channel = 0; channel < picture.channels; ++channel) {
    cv::Mat& values = blue_first[picture.channels - 1 - channel];
    // The conversion would overflow, and turn a hot pixel black.
    if (values.elemSize() > 2) cv::min(values, range.white, values);
    values.convertTo(picture.plane(channel), CV_16U, scale, -range.black * scale);
  }
  return picture;
}

HostPicture transposed_picture(const HostPicture& picture) {
  HostPicture turned = picture;
  turned.planes = cv::Mat_<uint16_t>(picture.size().width * picture.channels, picture.size().height);
  for (int channel = 0; channel < picture.channels; ++channel)
    cv::transpose(picture.plane(channel), turned.plane(channel));
  if (!picture.valid.empty()) turned.valid = cv::Mat1b(picture.valid.t());
  return turned;
}

}  // namespace

uint64_t next_pair_id() {
  static std::atomic<uint64_t> last_id = 0;
  return ++last_id;
}

cv::Mat3b HostPicture::to_bgr() const {
  std::vector<cv::Mat> blue_first(3);
  for (int channel = 0; channel < 3; ++channel) {
    plane(channel % channels).convertTo(blue_first[2 - channel], CV_8U, 255.0 / UINT16_MAX);
  }
  cv::Mat3b bgr;
  cv::merge(blue_first, bgr);
  return bgr;
}

cv::Mat1b HostPicture::to_grey_bytes() const {
  cv::Mat1b grey;
  cv::cvtColor(to_bgr(), grey, cv::COLOR_BGR2GRAY);
  return grey;
}

cv::Mat HostPicture::as_stored() const {
  const double type_range = range_of_type(depth);
  std::vector<cv::Mat> blue_first(channels);
  for (int channel = 0; channel < channels; ++channel) {
    plane(channel).convertTo(blue_first[channels - 1 - channel],
                             depth == CV_8U || depth == CV_16U ? depth : CV_32F,
                             gain * type_range / UINT16_MAX, black * type_range);
  }
  cv::Mat image;
  cv::merge(blue_first, image);
  return image;
}

void check_same_size(cv::Size left, cv::Size right, const std::vector<Path>& files) {
  if (left == right) return;
  const bool named = files.size() == 2;
  throw Error(fmt::format("The views must have the same size, but {} is {} and {} is {}.",
                          named ? in_quotes(files[0]) : "the left", size_text(left),
                          named ? in_quotes(files[1]) : "the right", size_text(right)));
}

SharedPair make_stereo_pair(const cv::Mat& left, const cv::Mat& right, const std::vector<Path>& files,
                            const Levels& clip) {
  const Levels levels = levels_for({left, right}, clip);
  return std::make_shared<const StereoPair>(
      StereoPair{to_picture(left, levels), to_picture(right, levels), files, next_pair_id()});
}

SharedPair make_single_view(const cv::Mat& image, const std::vector<Path>& files, const Levels& clip) {
  const HostPicture picture = to_picture(image, levels_for({image}, clip));
  return std::make_shared<const StereoPair>(StereoPair{picture, picture, files, next_pair_id()});
}

StereoPair swapped(StereoPair pair) {
  std::swap(pair.left, pair.right);
  std::ranges::reverse(pair.files);
  pair.id = next_pair_id();
  if (const auto& views = pair.on_device) {
    pair.on_device = std::make_shared<const DeviceViews>(
        DeviceViews{{views->pictures[1].shared(), views->pictures[0].shared()},
                    {views->masks[1].shared(), views->masks[0].shared()}});
  }
  return pair;
}

StereoPair transposed(const StereoPair& pair) {
  // One pair always gives the same id, so that cached stages are found again. A double holds it exactly.
  constexpr uint64_t kTransposedBit = uint64_t{1} << 52U;
  StereoPair turned = pair;
  turned.left = transposed_picture(pair.left);
  turned.right = transposed_picture(pair.right);
  turned.id ^= kTransposedBit;
  turned.is_vertical = !pair.is_vertical;
  return turned;
}

}  // namespace vergence
