// What the paths of a pair say about the data set that it comes from.
#pragma once

#include "app/io/files.h"
#include "app/source/names.h"

namespace vergence {

struct DataSet {
  std::string name;  ///< Empty if the paths follow no known layout.
  std::vector<Path> calibration{};
  bool grey_cameras = false;
  bool is_sequence = false;
  double frames_per_second = 10;
};

DataSet data_set_of(const Path& left, const Path& right);

/// The names that data sets give to their cameras' folders, colour before grey.
const std::vector<ViewMarks>& camera_folder_names();

/// The names of the views in a scene's folder, without their extension.
const std::vector<ViewMarks>& scene_view_names();

}  // namespace vergence
