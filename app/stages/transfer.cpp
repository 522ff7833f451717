#include "app/stages/transfer.h"

namespace vergence {
namespace {

/// Lets an image's last user drop the memory that image_in gave it.
class SharedMemoryKeeper final : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* steps,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, steps, flags, usage);
  }

  bool allocate(cv::UMatData* /*data*/, cv::AccessFlag /*flags*/,
                cv::UMatUsageFlags /*usage*/) const override {
    return true;
  }

  void deallocate(cv::UMatData* data) const override {
    delete static_cast<std::shared_ptr<void>*>(data->userdata);
    delete data;
  }
};

}  // namespace

cv::Mat image_in(const std::shared_ptr<void>& memory, cv::Size size, int type) {
  // It is never destroyed, because a program's static images may outlive ours.
  static const auto* const keeper = new SharedMemoryKeeper;
  cv::Mat image(size, type, memory.get());
  image.u = new cv::UMatData(keeper);
  image.u->data = image.u->origdata = image.data;
  image.u->size = image.total() * image.elemSize();
  image.u->userdata = new std::shared_ptr<void>(memory);
  image.addref();
  return image;
}

Picture view_on_device(Device& device, const StereoPair& pair, size_t side) {
  if (pair.on_device) return pair.on_device->pictures.at(side).shared();
  const HostPicture& view = side == 0 ? pair.left : pair.right;
  if (device.is_cuda()) return upload(device, view.planes, view.channels);
  const std::shared_ptr<void> planes(std::make_shared<cv::Mat>(view.planes), view.planes.data);
  return {device, view.size().width, view.size().height, view.channels, planes};
}

SharedPair imported_pair(Device& device, const std::array<StridedPixels, 2>& views) {
  const auto described = [](const StridedPixels& view) {
    return HostPicture{.planes = {}, .channels = view.channels, .depth = depth_of(view.type)};
  };
  auto pair =
      std::make_shared<StereoPair>(StereoPair{described(views[0]), described(views[1]), {}, next_pair_id()});
  pair->on_device = std::make_shared<const DeviceViews>(DeviceViews{import_views(device, views), {}});
  return pair;
}

/// Bytes travel as they are, in half the size of a picture, and the device takes them apart.
SharedPair uploaded_pair(Device& device, const std::array<cv::Mat, 2>& images) {
  // Only the host keeps hot pixels out of the levels of deeper images, so those stay there.
  if (!device.is_cuda() || images[0].depth() != CV_8U || images[1].depth() != CV_8U)
    return make_stereo_pair(images[0], images[1]);
  std::array<Buffer<std::byte>, 2> bytes;
  std::array<StridedPixels, 2> views{};
  for (size_t side = 0; side < bytes.size(); ++side) {
    const cv::Mat dense = images[side].isContinuous() ? images[side] : images[side].clone();
    const int channels = dense.channels();
    bytes[side] = {device, dense.total() * channels};
    bytes[side].upload(dense.ptr<std::byte>());
    views[side] = {bytes[side].data(), dense.cols,
                   dense.rows,         channels,
                   SampleType::UInt8,  ptrdiff_t{dense.cols} * channels,
                   channels,           1};
  }
  return imported_pair(device, views);
}

SharedPair also_on_device(Device& device, const SharedPair& pair) {
  if (!device.is_cuda() || pair->on_device || pair->is_vertical) return pair;
  DeviceViews views{{view_on_device(device, *pair, 0).shared(), view_on_device(device, *pair, 1).shared()},
                    {}};
  if (pair->has_invalid_pixels())
    views.masks = {upload(device, pair->left.mask()).shared(), upload(device, pair->right.mask()).shared()};
  StereoPair copy = *pair;
  copy.on_device = std::make_shared<const DeviceViews>(std::move(views));
  return std::make_shared<const StereoPair>(std::move(copy));
}

SharedPair on_host(const SharedPair& pair) {
  if (!pair->on_device) return pair;
  StereoPair copy = *pair;
  copy.left.planes = download(pair->on_device->pictures[0]);
  copy.right.planes = download(pair->on_device->pictures[1]);
  copy.on_device = nullptr;
  return std::make_shared<const StereoPair>(std::move(copy));
}

}  // namespace vergence
