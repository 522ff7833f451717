// What the paths of a pair say about the data set that it comes from.
#pragma once

#include "app/io/ground_truth.h"
#include "app/source/names.h"

namespace vergence {

struct DataSet {
  std::string name;                 ///< It is empty if the paths follow no known layout.
  std::vector<Path> calibration{};  ///< The files that the layout names, if they exist.
  Path rig_folder{};  ///< It holds the views or the cameras' folders. It is empty if they lie far apart.
  bool grey_cameras = false;
  bool is_sequence = false;
  double frames_per_second = 10;
};

DataSet data_set_of(const Path& left, const Path& right);

/// Returns the truth that the data set keeps for views of this size. Its paths are empty if there is none.
TruthFiles truth_in_data_set(const Path& left, const Path& right, cv::Size size);

/// Returns the names that data sets give to their cameras' folders, colour before grey.
std::vector<ViewMarks> camera_folder_names();

/// Returns the names that data sets give to the views in a scene's folder, without their extension.
std::vector<ViewMarks> scene_view_names();

}  // namespace vergence
