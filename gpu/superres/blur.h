#pragma once

#include "gpu/runtime/image.h"

namespace vergence {

inline constexpr float kMaxBlurSigma = 16;

/// `gain` times a Gaussian of radius ⌈3σ⌉, with mirrored borders; it is its own adjoint. T is float or int.
template <class T>
Image<float> gaussian_blur(Device& device, const Image<T>& image, float sigma, float gain = 1);

}  // namespace vergence
