#include "app/input/device_rig.h"

#include "app/input/rig.h"
#include "app/stages/transfer.h"

namespace vergence {

DeviceRig::DeviceRig(Device& device, const Frame& frame) : device_(device), without_pixels_(*frame.pair) {
  const auto add_warp = [&](const PairWarp& warp) {
    for (size_t side = 0; side < warps_.size(); ++side) {
      const cv::Mat2f& map = side == 0 ? warp.left : warp.right;
      if (!map.empty()) warps_[side].emplace_back(device, map.cols, map.rows).upload(map.ptr<Position>());
    }
  };
  if (frame.rig->camera.warp) add_warp(*frame.rig->camera.warp);
  if (frame.rig->shift != 0) add_warp(shifting_warp(frame.rig->shift, frame.pair->size()));
  if (frame.pair->has_invalid_pixels()) {
    masks_ = {upload(device, frame.pair->left.mask()).shared(),
              upload(device, frame.pair->right.mask()).shared()};
  }
  without_pixels_.left.planes.release();
  without_pixels_.right.planes.release();
}

SharedPair DeviceRig::apply_to(std::array<Picture, 2> views) const {
  if (without_pixels_.corrections.swap) std::swap(views[0], views[1]);
  const Image<uint8_t> no_mask;
  for (size_t side = 0; side < views.size(); ++side) {
    for (const Image<Position>& warp : warps_[side])
      views[side] =
          resample(device_, views[side], warp, &warp == &warps_[side].back() ? masks_[side] : no_mask);
  }
  StereoPair pair = without_pixels_;
  pair.id = next_pair_id();
  pair.on_device = std::make_shared<const DeviceViews>(
      DeviceViews{std::move(views), {masks_[0].shared(), masks_[1].shared()}});
  return std::make_shared<const StereoPair>(std::move(pair));
}

}  // namespace vergence
