// A folder in which some tool has left a disparity map for each frame of a data set.
#pragma once

#include <map>

#include "app/source/source.h"

namespace vergence {

using MapsByFrame = std::map<std::string, std::vector<Path>>;

/// Whether a name says that its file holds no disparity, but a depth, a confidence or a picture, say. The
/// last word that tells decides, as in "disparity-colour" and "depth_net/disp".
bool names_another_kind(std::string name);

/// Finds each frame's maps, by the frame's name. A map is NAME.pfm, or else lies in a folder NAME, or else
/// starts with NAME and a separator. Floats win over PNG, which may be a preview. A frame has several files
/// only if that leaves the choice open. The source's own files are never taken, nor those that are named
/// as something else. Throws Error.
MapsByFrame find_maps(const Path& folder, const Source& source);

/// Throws Error unless the frame has exactly one map.
const Path& map_of_frame(const MapsByFrame& maps, const std::string& frame);

/// Scales up a map of half or a quarter of that size, as Middlebury does. For any other size it throws an
/// Error that names the map's `file` and the `owner` of the size.
cv::Mat1f fitted_to(const cv::Mat1f& map, cv::Size size, const Path& file, const std::string& owner);

/// Reads the frame's map, at the size of its images. Throws Error.
cv::Mat1f read_frame_map(const MapsByFrame& maps, const std::string& frame, cv::Size size);

}  // namespace vergence
