// Turns what a program gives into our own types, and back. Whatever cannot be used throws Error.
#pragma once

#include <fmt/format.h>

#include "app/core/words.h"
#include "app/jobs/rig_matcher.h"
#include "app/library/vergence.h"

namespace vergence::library {

/// `role` names the pixels in a message, such as "the left view". They are copied only if they lie in another
/// order than OpenCV's.
cv::Mat host_image_of(const Pixels& pixels, const std::string& role);

/// Copies a map of floats, with +infinity for all that is not finite.
cv::Mat1f map_of(const Pixels& pixels, const std::string& role);

/// Views on the GPU stay there. With `may_upload`, bytes on the host go there too, if the device is a GPU.
SharedPair pair_of(const Pixels& left, const Pixels& right, Device& device, bool may_upload);

std::optional<RectifiedCamera> camera_of(const SharedRig& rig);

/// The image is continuous.
Pixels pixels_of(const cv::Mat& image);

/// Both views, on the host and in the values that they came in.
std::array<Pixels, 2> pixels_of(const SharedPair& pair);

/// Takes an image in lent memory whose pixels are bytes, floats, or several floats.
template <class T>
Pixels pixels_of(const Image<T>& image) {
  const bool has_bytes = sizeof(T) == 1;
  const size_t value_bytes = has_bytes ? 1 : sizeof(float);
  return {image.data(),
          image.width(),
          image.height(),
          static_cast<int>(sizeof(T) / value_bytes),
          has_bytes ? PixelType::UInt8 : PixelType::Float32,
          std::nullopt,
          true,
          image.lent_memory()};
}

std::optional<double> metres_per(const std::string& unit);

GivenOptions given_options_of(const ViewOptions& options);

/// An empty word makes no choice.
template <class Choice>
std::optional<Choice> choice_of(const std::string& what, std::span<const std::string_view> names,
                                const std::string& word) {
  const std::optional<Choice> choice = choice_named<Choice>(names, word);
  if (choice || word.empty()) return choice;
  throw Error(fmt::format("The {} is {}, and not '{}'.", what,
                          alternatives_text({names.begin(), names.end()}), word));
}

}  // namespace vergence::library
