#include "app/source/data_sets.h"

#include <optional>

#include "app/source/listing.h"

namespace vergence {
namespace {

constexpr std::string_view kCityscapesLeft = "_leftImg8bit";

std::vector<Path> first_present(std::initializer_list<Path> files) {
  std::error_code error;
  for (const Path& file : files) {
    if (std::filesystem::is_regular_file(file, error)) return {file};
  }
  return {};
}

bool are_camera_folders(const Path& left, const Path& right, const char* first, const char* second) {
  return left.filename() == first && right == left.parent_path() / second;
}

/// The benchmarks keep a file for each scene, and the odometry set one for each sequence.
std::optional<DataSet> as_kitti_benchmark(const Path& left, const Path& right) {
  const auto are_in = [&](const char* first, const char* second) {
    return are_camera_folders(left.parent_path(), right.parent_path(), first, second);
  };
  const bool is_2015 = are_in("image_2", "image_3");
  const bool is_grey = are_in("image_0", "image_1");
  if (!is_2015 && !is_grey && !are_in("colored_0", "colored_1")) return {};
  const Path root = left.parent_path().parent_path();
  const std::string stem = left.stem();
  const std::string scene = stem.substr(0, stem.rfind('_')) + ".txt";
  DataSet set{is_2015 ? "KITTI 2015" : "KITTI 2012",
              first_present({root / "calib_cam_to_cam" / scene, root / "calib" / scene,
                             root / "calib" / (stem + ".txt"), root / "calib.txt"}),
              is_grey};
  if (stem.find('_') == std::string::npos) {
    set.name = "KITTI";
    set.is_sequence = !is_existing_folder(root / "calib");
  }
  return set;
}

/// KITTI raw and EuRoC keep each camera's frames in a folder named data.
std::optional<DataSet> as_recording(const Path& left_file, const Path& right_file) {
  const auto camera_of = [](const Path& file) {
    return file.parent_path().filename() == "data" ? file.parent_path().parent_path() : file.parent_path();
  };
  const Path left = camera_of(left_file);
  const Path right = camera_of(right_file);
  const bool is_grey = are_camera_folders(left, right, "image_00", "image_01");
  if (is_grey || are_camera_folders(left, right, "image_02", "image_03")) {
    const Path drive = left.parent_path();
    const char* name = "calib_cam_to_cam.txt";
    return DataSet{"KITTI raw", first_present({drive / name, drive.parent_path() / name}), is_grey, true};
  }
  if (!are_camera_folders(left, right, "cam0", "cam1")) return {};
  std::vector<Path> sensors;
  for (const Path& camera : {left, right}) {
    if (!first_present({camera / "sensor.yaml"}).empty()) sensors.push_back(camera / "sensor.yaml");
  }
  if (sensors.empty() && left == left_file.parent_path()) return {};
  return DataSet{"EuRoC", sensors, false, true, 20};
}

/// Its cameras lie beside the images, or at the same place in a tree of their own.
std::optional<DataSet> as_cityscapes(const Path& left) {
  const std::string stem = left.stem();
  if (!stem.ends_with(kCityscapesLeft)) return {};
  const std::string name = stem.substr(0, stem.size() - kCityscapesLeft.size()) + "_camera.json";
  Path tree = left.parent_path();
  while (tree.has_relative_path() && !tree.filename().string().starts_with("leftImg8bit")) {
    tree = tree.parent_path();
  }
  const Path in_tree = tree.parent_path() / "camera" / left.parent_path().lexically_relative(tree) / name;
  return DataSet{"Cityscapes", first_present({left.parent_path() / name, in_tree.lexically_normal()})};
}

}  // namespace

DataSet data_set_of(const Path& left, const Path& right) {
  const Path first = absolute_path(left);
  const Path second = absolute_path(right);
  if (auto set = as_kitti_benchmark(first, second)) return *set;
  if (auto set = as_recording(first, second)) return *set;
  if (auto set = as_cityscapes(first)) return *set;

  DataSet set;
  const Path folder = first.parent_path();
  if (folder == second.parent_path()) {
    set.calibration = first_present({folder / "calib.txt"});
    if (first.stem() == "im0" && second.stem() == "im1") set.name = "Middlebury 2014";
    if (first.stem() == "view1" && second.stem() == "view5") set.name = "Middlebury 2006";
  } else if (folder.parent_path() == second.parent_path().parent_path()) {
    set.calibration = first_present({folder.parent_path() / "calib.txt"});
  }
  return set;
}

const std::vector<ViewMarks>& camera_folder_names() {
  static const std::vector<ViewMarks> names = {{"image_2", "image_3"},         {"colored_0", "colored_1"},
                                               {"image_0", "image_1"},         {"image_02", "image_03"},
                                               {"image_00", "image_01"},       {"cam0", "cam1"},
                                               {"leftImg8bit", "rightImg8bit"}};
  return names;
}

const std::vector<ViewMarks>& scene_view_names() {
  static const std::vector<ViewMarks> names = {{"im0", "im1"}, {"view1", "view5"}};
  return names;
}

}  // namespace vergence
