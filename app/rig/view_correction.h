#pragma once

#include <mutex>

#include "app/core/stereo_pair.h"
#include "gpu/prepare/resample.h"

namespace vergence {

/// What is done to the pixels of every frame of a rig. It decides nothing. Any thread may use it.
class ViewCorrection {
 public:
  /// These steps come before resampling.
  struct Preprocessing {
    Bayer bayer = Bayer::Off;  ///< Here, Auto demosaics to grey.
    bool resizes = false;      ///< The second view is brought to the size of the first.
    bool swaps = false;

    /// It takes a pair on the host.
    StereoPair operator()(StereoPair pair) const;
  };

  /// Each table has a new pixel's place in the preprocessed view, or is empty to leave that view alone.
  /// `sample` is a preprocessed pair with its invalid pixels marked.
  ViewCorrection(const Preprocessing& preprocessing, std::array<cv::Mat2f, 2> tables,
                 const StereoPair& sample);

  cv::Size size() const { return size_; }

  /// Whether it has a step that only the host can do.
  bool needs_host() const { return preprocessing_.bayer != Bayer::Off || preprocessing_.resizes; }

  /// Works where the pixels lie, with the same result on the host and on a device. Pixels that come from
  /// outside a view, or from its invalid pixels, are black and invalid.
  StereoPair apply(const StereoPair& stored) const;

 private:
  void resample_on_device(StereoPair& pair) const;

  cv::Size size_;
  Preprocessing preprocessing_;
  std::array<cv::Mat2f, 2> tables_;
  std::array<cv::Mat1b, 2> masks_;  ///< They are empty where all is valid.

  mutable std::once_flag uploaded_;
  mutable std::array<Image<Position>, 2> device_tables_;
  mutable std::array<Image<uint8_t>, 2> device_masks_;
};

}  // namespace vergence
