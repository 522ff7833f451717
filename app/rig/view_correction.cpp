#include "app/rig/view_correction.h"

#include <opencv2/imgproc.hpp>

#include "app/source/bayer.h"
#include "app/stages/transfer.h"

namespace vergence {
namespace {

cv::Mat1b mask_after(const cv::Mat2f& table, const HostPicture& view) {
  if (table.empty()) return view.valid;
  cv::Mat1b valid;
  cv::inRange(table, cv::Scalar::all(-0.5), cv::Scalar(view.size().width - 0.5, view.size().height - 0.5),
              valid);
  if (!view.valid.empty()) {
    cv::Mat1b coverage;
    cv::remap(view.valid != 0, coverage, table, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    valid.setTo(0, coverage != UINT8_MAX);
  }
  return cv::countNonZero(valid) < table.rows * table.cols ? valid : cv::Mat1b();
}

void resample_on_host(HostPicture& view, const cv::Mat2f& table) {
  if (table.empty()) return;
  const cv::Mat_<uint16_t> planes = std::exchange(view.planes, cv::Mat_<uint16_t>(view.planes.size()));
  const Resample resample{{planes[0], table.cols, table.rows, view.channels},
                          {table.ptr<Position>(), table.cols, table.rows},
                          {view.valid.data, table.cols, table.rows},
                          {view.planes[0], table.cols, table.rows, view.channels}};
  cv::parallel_for_({0, table.rows}, [resample](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y) {
      for (int x = 0; x < resample.resampled.width; ++x) resample(x, y);
    }
  });
}

HostPicture resized_picture(const HostPicture& view, cv::Size size) {
  HostPicture resized = view;
  resized.planes = cv::Mat_<uint16_t>(size.height * view.channels, size.width);
  for (int channel = 0; channel < view.channels; ++channel)
    cv::resize(view.plane(channel), resized.plane(channel), size, 0, 0,
               size.width < view.size().width ? cv::INTER_AREA : cv::INTER_CUBIC);
  return resized;
}

}  // namespace

StereoPair ViewCorrection::Preprocessing::operator()(StereoPair pair) const {
  if (bayer != Bayer::Off) {
    for (HostPicture* view : {&pair.left, &pair.right}) *view = demosaiced(*view, bayer);
  }
  if (resizes) pair.right = resized_picture(pair.right, pair.left.size());
  return swaps ? swapped(std::move(pair)) : pair;
}

ViewCorrection::ViewCorrection(const Preprocessing& preprocessing, std::array<cv::Mat2f, 2> tables,
                               const StereoPair& sample)
    : size_(sample.size()),
      preprocessing_(preprocessing),
      tables_(std::move(tables)),
      masks_{mask_after(tables_[0], sample.left), mask_after(tables_[1], sample.right)} {}

StereoPair ViewCorrection::apply(const StereoPair& stored) const {
  StereoPair pair = preprocessing_(stored);
  pair.id = next_pair_id();
  pair.left.valid = masks_[0];
  pair.right.valid = masks_[1];
  if (pair.on_device) {
    resample_on_device(pair);
  } else {
    resample_on_host(pair.left, tables_[0]);
    resample_on_host(pair.right, tables_[1]);
  }
  return pair;
}

void ViewCorrection::resample_on_device(StereoPair& pair) const {
  Device& device = pair.on_device->pictures[0].device();

  std::call_once(uploaded_, [&] {
    for (size_t side = 0; side < 2; ++side) {
      if (pair.has_invalid_pixels())
        device_masks_[side] =
            upload(device, masks_[side].empty() ? cv::Mat1b(size_, UINT8_MAX) : masks_[side]).shared();
      if (tables_[side].empty()) continue;
      device_tables_[side] = Image<Position>::lent(device, size_.width, size_.height);
      device_tables_[side].upload(tables_[side].ptr<Position>());
    }
  });
  DeviceViews views;
  for (size_t side = 0; side < 2; ++side) {
    const Picture& picture = pair.on_device->pictures[side];
    views.pictures[side] = tables_[side].empty()
                               ? picture.shared()
                               : resample(device, picture, device_tables_[side], device_masks_[side]);
    views.masks[side] = device_masks_[side].shared();
  }
  pair.on_device = std::make_shared<const DeviceViews>(std::move(views));
}

}  // namespace vergence
