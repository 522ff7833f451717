// Two views in one picture: side by side, or top and bottom.
#pragma once

#include <functional>

#include "app/source/decoding_source.h"
#include "app/source/frame_list.h"

namespace vergence {

inline constexpr std::array kPackingsOfOnePicture = {Packing::SideBySide, Packing::CrossEyed,
                                                     Packing::TopBottom};

/// Returns the name as --layout spells it.
std::string packing_name(Packing packing);

/// The left view is the left or upper half, unless the packing is cross-eyed or bottom-top. An odd last
/// column or row is dropped.
StoredViews unpack_views(const cv::Mat& picture, Packing packing, const Path& file);

/// Looks at samples of `input` until one tells. Gives nothing if they show one view; throws UnclearLayout
/// if they leave doubt, and the first sample's Error if none can be read.
std::optional<Packing> detect_packing(const Path& input, const std::vector<size_t>& samples,
                                      const std::function<cv::Mat(size_t)>& read_sample);

/// Does the same for image files, where two pages of one view each are a pair too.
std::optional<Packing> detect_packing_of_images(const Path& input, const std::vector<Path>& files);

/// Throws NoSecondView, for a file in which `detect_packing` found one view.
[[noreturn]] void fail_as_single_view(const Path& file);

}  // namespace vergence
