#include "app/source/data_sets.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <optional>
#include "app/io/value_file.h"

namespace vergence {
namespace {

/// Paths from a data set's root, of which the first that exists is used. For a left view at
/// root/camera/a/b/7_10.png, {root} is "root", {below} is "a/b", {stem} is "7_10" and {scene} is "7".
/// {truth_view} is that view's path without its extension, and with "disparity-map" for each "left-image".
using PathChoices = std::vector<std::string_view>;

struct DataSetLayout {
  std::string_view name;  ///< It is empty for a layout that anyone's own files may have.
  std::string left;       ///< A shell pattern for the view's path from the root, without the extension.
  std::string right;
  std::vector<PathChoices> calibration{};  ///< There is one entry for each file that it consists of.
  PathChoices truth{};
  PathChoices mask{};
  void (*describe_truth)(TruthFiles& files, cv::Size size) = nullptr;  ///< Adds what the files do not say.
  double frames_per_second = 0;                                        ///< It is 0 for unrelated scenes.
  bool grey_cameras = false;
  TruthReader read_truth = nullptr;  ///< It is null for a plain disparity file.
};

cv::Mat1f unknown_where_not_positive(const cv::Mat& values) {
  cv::Mat1f disparity = values;
  for (float& value : disparity) value = value > 0 ? value : INFINITY;
  return disparity;
}

/// Every size stores the disparities of the full one, which is 1110 rows high.
void scale_as_middlebury_2006(TruthFiles& files, cv::Size size) {
  for (const int scale : {1, 2, 3}) {
    if (std::abs(size.height * scale - 1110) <= 12) files.encoding.scale = scale;
  }
}

/// The file holds hundredths of a pixel in 16 bits. One of 8 bits with that name is somebody's picture.
cv::Mat1f read_instereo_truth(const Path& file) {
  const cv::Mat values = read_values(file);
  if (values.type() != CV_16UC1)
    fail_to_read(file, "it is not 16-bit grey as InStereo2K's truth is", {{"truth-scale"}});
  return unknown_where_not_positive(cv::Mat1f(values) / 100);
}

cv::Mat1f read_booster_truth(const Path& file) {
  return unknown_where_not_positive(read_disparity(file));
}

/// The file holds metres. All of TartanAir's cameras have a focal length of 320 px and a baseline of 0.25 m.
cv::Mat1f read_tartanair_truth(const Path& file) {
  return unknown_where_not_positive(320 * 0.25 / read_disparity(file));
}

/// KITTI's benchmarks keep a calibration for each scene, and its odometry set one for each sequence. The
/// truth without occluded pixels is the mask of the truth with them.
DataSetLayout kitti_layout(std::string_view name, const std::string& left, const std::string& right) {
  return {name,
          left,
          right,
          {{"calib_cam_to_cam/{scene}.txt", "calib/{scene}.txt", "calib/{stem}.txt", "calib.txt"}},
          {"disp_occ_0/{stem}.png", "disp_noc_0/{stem}.png", "disp_occ/{stem}.png", "disp_noc/{stem}.png"},
          {"disp_noc_0/{stem}.png", "disp_noc/{stem}.png"},
          nullptr,
          name == "KITTI" ? 10.0 : 0.0,
          left.starts_with("image_0")};
}

/// The first row that fits a pair describes it. docs/sources.md has the same table for users.
const std::vector<DataSetLayout>& data_set_layouts() {
  static const PathChoices kitti_raw = {"calib_cam_to_cam.txt", "../calib_cam_to_cam.txt"};
  static const std::vector<PathChoices> euroc = {{"cam0/sensor.yaml"}, {"cam1/sensor.yaml"}};
  static const std::vector<DataSetLayout> layouts = {
      {.name = "Middlebury 2014",
       .left = "im0",
       .right = "im1",
       .truth = {"disp0GT.pfm", "disp0.pfm", "../../two_view_training_gt/{root}/disp0GT.pfm",
                 "../../two_view_training_gt/{root}/disp0.pfm"},
       .mask = {"mask0nocc.png", "../../two_view_training_gt/{root}/mask0nocc.png"}},
      {.name = "Middlebury 2006",
       .left = "view1",
       .right = "view5",
       .truth = {"disp1.png"},
       .describe_truth = scale_as_middlebury_2006},
      kitti_layout("KITTI 2015", "image_2/*_*", "image_3/*"),
      kitti_layout("KITTI 2012", "colored_0/*", "colored_1/*"),
      kitti_layout("KITTI 2012", "image_0/*_*", "image_1/*"),
      kitti_layout("KITTI", "image_2/*", "image_3/*"),
      kitti_layout("KITTI", "image_0/*", "image_1/*"),
      {.name = "KITTI tracking",
       .left = "image_02/[0-9][0-9][0-9][0-9]/*",
       .right = "image_03/*",
       .calibration = {{"calib/{below}.txt"}},
       .frames_per_second = 10},
      {.name = "KITTI raw",
       .left = "image_02/*",
       .right = "image_03/*",
       .calibration = {kitti_raw},
       .frames_per_second = 10},
      {.name = "KITTI raw",
       .left = "image_00/*",
       .right = "image_01/*",
       .calibration = {kitti_raw},
       .frames_per_second = 10,
       .grey_cameras = true},
      {.name = "EuRoC",
       .left = "cam0/data/*",
       .right = "cam1/data/*",
       .calibration = euroc,
       .frames_per_second = 20},
      {.name = "Cityscapes",
       .left = "leftImg8bit/*_leftImg8bit",
       .right = "rightImg8bit/*",
       .calibration = {{"leftImg8bit/{below}/{scene}_camera.json", "camera/{below}/{scene}_camera.json"}}},
      {.name = "Cityscapes",
       .left = "*_leftImg8bit",
       .right = "*",
       .calibration = {{"{scene}_camera.json", "camera/{below}/{scene}_camera.json"}}},
      {.name = "Scene Flow",
       .left = "frames_*pass*/left/*",
       .right = "*/right/*",
       .truth = {"disparity/{below}/{stem}.pfm"}},
      {.name = "DrivingStereo",
       .left = "*left-image*/*",
       .right = "*right-image*/*",
       .truth = {"{truth_view}.png"},
       .frames_per_second = 10},
      {.name = "Booster",
       .left = "camera_00/im*",
       .right = "camera_02/*",
       .truth = {"disp_00.npy"},
       .mask = {"mask_00.png"},
       .read_truth = read_booster_truth},
      {.name = "TartanAir",
       .left = "image_left/*_left",
       .right = "image_right/*",
       .truth = {"depth_left/{stem}_depth.npy"},
       .frames_per_second = 10,
       .read_truth = read_tartanair_truth},
      {.name = "",
       .left = "left",
       .right = "right",
       .truth = {"left_disp.png"},
       .read_truth = read_instereo_truth},
      {.name = "", .left = "cam0/*", .right = "cam1/*", .calibration = euroc},
      {.name = "",
       .left = "left/*",
       .right = "right/*",
       .truth = {"truth/{stem}.pfm"},
       .mask = {"truth/{stem}_mask.png"}},
  };
  return layouts;
}

/// A pair's place in a data set.
struct DataSetPlace {
  const DataSetLayout& layout;
  Path root;
  Path view;  ///< The left view's path from the root.

  Path first_existing(const PathChoices& choices) const {
    const std::string stem = view.stem();
    const Path below = view.parent_path().lexically_relative(*view.begin());
    constexpr std::string_view kLeftImage = "left-image";
    std::string truth_view = view.parent_path() / stem;
    for (size_t at = 0; (at = truth_view.find(kLeftImage)) != std::string::npos;)
      truth_view.replace(at, kLeftImage.size(), "disparity-map");
    for (const std::string_view choice : choices) {
      const std::string name =
          fmt::format(fmt::runtime(choice), fmt::arg("root", root.filename().string()),
                      fmt::arg("below", below.string()), fmt::arg("truth_view", truth_view),
                      fmt::arg("stem", stem), fmt::arg("scene", stem.substr(0, stem.rfind('_'))));
      Path file = (root / name).lexically_normal();
      if (is_existing_file(file)) return file;
    }
    return {};
  }
};

/// Tries each folder that holds both views as the root, from the innermost outwards.
std::optional<DataSetPlace> place_in_data_set(const Path& left_view, const Path& right_view) {
  const std::string path = absolute_path(left_view);
  const std::string left = Path(path).replace_extension();
  const std::string right = absolute_path(right_view).replace_extension();
  const size_t shared = std::ranges::mismatch(left, right).in1 - left.begin();
  for (const DataSetLayout& layout : data_set_layouts()) {
    for (size_t start = shared; start > 0; --start) {
      if (left[start - 1] == '/' && fnmatch(layout.left.c_str(), &left[start], 0) == 0 &&
          fnmatch(layout.right.c_str(), &right[start], 0) == 0) {
        return DataSetPlace{layout, absolute_path(path.substr(0, start)), path.substr(start)};
      }
    }
  }
  return {};
}

/// Returns the views' one folder, or the parent of two cameras' folders that are alike inside.
Path folder_around(Path left, Path right) {
  if (left == right) return left;
  while (left.has_relative_path() && left.filename() == right.filename()) {
    left = left.parent_path();
    right = right.parent_path();
  }
  return left.parent_path() == right.parent_path() ? left.parent_path() : Path();
}

/// Returns what the named layouts' patterns start with, where that is a plain name of a folder or of a file.
std::vector<ViewMarks> leading_names(bool of_folders) {
  std::vector<ViewMarks> names;
  for (const DataSetLayout& layout : data_set_layouts()) {
    const ViewMarks marks{layout.left.substr(0, layout.left.find('/')),
                          layout.right.substr(0, layout.right.find('/'))};
    const bool is_plain = !layout.name.empty() && marks.left.find('*') == std::string::npos;
    if (is_plain && (marks.left != layout.left) == of_folders && std::ranges::count(names, marks) == 0)
      names.push_back(marks);
  }
  return names;
}

}  // namespace

DataSet data_set_of(const Path& left, const Path& right) {
  DataSet set;
  if (const auto place = place_in_data_set(left, right)) {
    const DataSetLayout& layout = place->layout;
    set.name = layout.name;
    set.grey_cameras = layout.grey_cameras;
    for (const PathChoices& choices : layout.calibration)
      set.calibration.push_back(place->first_existing(choices));
    std::erase(set.calibration, Path());
    // A frame that has a calibration to itself is a scene, as in KITTI's object benchmark.
    set.is_sequence =
        layout.frames_per_second > 0 && (set.calibration.empty() || set.calibration[0].stem() != left.stem());
    if (set.is_sequence) set.frames_per_second = layout.frames_per_second;
  }
  set.rig_folder = folder_around(absolute_path(left).parent_path(), absolute_path(right).parent_path());
  if (set.calibration.empty() && !set.rig_folder.empty() && is_existing_file(set.rig_folder / "calib.txt"))
    set.calibration = {set.rig_folder / "calib.txt"};
  return set;
}

TruthFiles truth_in_data_set(const Path& left, const Path& right, cv::Size size) {
  const auto place = place_in_data_set(left, right);
  TruthFiles files{place ? place->first_existing(place->layout.truth) : Path()};
  if (!place || files.disparity.empty()) return {};
  files.mask = place->first_existing(place->layout.mask);
  if (files.mask == files.disparity) files.mask.clear();
  files.read = place->layout.read_truth;
  if (place->layout.describe_truth != nullptr) place->layout.describe_truth(files, size);
  return files;
}

std::vector<ViewMarks> camera_folder_names() {
  return leading_names(true);
}

std::vector<ViewMarks> scene_view_names() {
  return leading_names(false);
}

}  // namespace vergence
