#include "app/rig/grey_view.h"

#include <opencv2/imgproc.hpp>

#include "gpu/prepare/prepare.h"

namespace vergence {
namespace {

/// A strip is reduced as if it were no more than 8 times as wide as high, and keeps enough rows to match.
cv::Size reduced_grey_size(cv::Size size, int max_pixels) {
  const double area = size.width * std::max<double>(size.height, size.width / 8.0);
  const double factor = std::max(1.0, std::sqrt(area / max_pixels));
  const auto reduce = [&](int side) { return std::max(std::min(side, 32), cvRound(side / factor)); };
  return {reduce(size.width), reduce(size.height)};
}

cv::Mat_<uint16_t> grey_plane(const HostPicture& picture) {
  if (picture.channels == 1) return picture.planes;
  cv::Mat_<uint16_t> grey(picture.size());
  const size_t count = grey.total();
  const uint16_t* red = picture.planes[0];
  uint16_t* levels = grey[0];
  VERGENCE_VECTORISE
  for (size_t i = 0; i < count; ++i) levels[i] = luma(red[i], red[count + i], red[2 * count + i]);
  return grey;
}

/// Each new row is the mean over its share of the rows, times `gain`. cv::INTER_AREA does this several times
/// as slowly, unless the factor is whole.
template <class T>
cv::Mat1f area_mean_of_rows(const cv::Mat_<T>& image, int rows, double gain) {
  const double step = 1.0 * image.rows / rows;
  const int columns = image.cols;
  cv::Mat1f means(rows, columns, 0.0F);
  for (int row = 0; row < rows; ++row) {
    const double top = row * step;
    float* sums = means[row];
    for (int y = cvFloor(top); y < std::min(cvCeil(top + step), image.rows); ++y) {
      const auto weight =
          static_cast<float>(gain / step * (std::min(y + 1.0, top + step) - std::max<double>(y, top)));
      const T* values = image[y];
      VERGENCE_VECTORISE
      for (int x = 0; x < columns; ++x) sums[x] += weight * static_cast<float>(values[x]);
    }
  }
  return means;
}

}  // namespace

GreyView reduced_grey(const HostPicture& picture, int max_pixels) {
  const cv::Size full = picture.size();
  const cv::Size size = reduced_grey_size(full, max_pixels);
  GreyView view{{}, cv::Mat1b(size, 255), {1.0 * full.width / size.width, 1.0 * full.height / size.height}};
  const cv::Mat1f columns = area_mean_of_rows(grey_plane(picture), size.height, 1.0 / kGreyLevel).t();
  view.levels = area_mean_of_rows(columns, size.width, 1).t();
  if (!picture.valid.empty()) {
    cv::resize(picture.valid != 0, view.valid, size, 0, 0, cv::INTER_AREA);
    cv::erode(view.valid == 255, view.valid, cv::Mat1b(7, 7, 1));
  }
  return view;
}

cv::Mat1f window_mean(const cv::Mat& values, int side) {
  cv::Mat1f mean;
  cv::blur(values, mean, {side, side});
  return mean;
}

cv::Mat1f row_texture(const cv::Mat1f& levels) {
  cv::Mat1f slope;
  cv::Sobel(levels, slope, CV_32F, 1, 0, 3, 1.0 / 8);
  return window_mean(cv::abs(slope), 5);
}

}  // namespace vergence
