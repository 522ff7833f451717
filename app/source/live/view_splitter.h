#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "app/source/frame_list.h"

namespace vergence {

/// Finds out how one camera's pictures hold two views, and looks again until a picture tells clearly.
class ViewSplitter {
 public:
  explicit ViewSplitter(std::optional<Packing> given) : packing_(given), is_sure_(given.has_value()) {}

  /// Gives nothing while the pictures seem to hold one view.
  std::optional<Packing> packing_of(const cv::Mat& picture);

 private:
  std::optional<Packing> packing_;
  bool is_sure_;
  uint64_t pictures_ = 0;
};

}  // namespace vergence
