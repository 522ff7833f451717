#include "app/io/truth_lookup.h"

namespace vergence {
namespace {

Path first_existing(std::initializer_list<Path> paths) {
  std::error_code error;
  for (const Path& path : paths) {
    if (std::filesystem::exists(path, error)) return path;
  }
  return {};
}

TruthFiles middlebury_2014_truth(const Path& scene) {
  const Path eth3d = scene.parent_path().parent_path() / "two_view_training_gt" / scene.filename();
  const Path truth = first_existing(
      {scene / "disp0GT.pfm", scene / "disp0.pfm", eth3d / "disp0GT.pfm", eth3d / "disp0.pfm"});
  if (truth.empty()) return {};
  return {truth, first_existing({truth.parent_path() / "mask0nocc.png"})};
}

/// Every size stores the disparities of the full one, whose scenes are 1240 to 1396 wide and 1110 high.
TruthFiles middlebury_2006_truth(const Path& scene, cv::Size size) {
  TruthFiles files{first_existing({scene / "disp1.png"})};
  for (const int scale : {1, 2, 3}) {
    if (std::abs(size.height * scale - 1110) <= 12) files.encoding.scale = scale;
  }
  return files;
}

/// The map without occluded pixels is the mask of the one with them.
TruthFiles kitti_truth(const Path& left, const std::string& suffix) {
  const auto in_folder = [&](const std::string& name) {
    return first_existing({left.parent_path().parent_path() / (name + suffix) / left.filename()});
  };
  const Path all = in_folder("disp_occ");
  return all.empty() ? TruthFiles{in_folder("disp_noc")} : TruthFiles{all, in_folder("disp_noc")};
}

TruthFiles truth_beside(const std::vector<Path>& views, cv::Size size) {
  if (views.size() != 2) return {};
  const Path left = absolute_path(views[0]);
  const Path right = absolute_path(views[1]);
  const Path folder = left.parent_path();
  const auto are_files = [&](const char* first, const char* second) {
    return left == folder / first && right == folder / second;
  };
  const auto are_in_folders = [&](const char* first, const char* second) {
    return folder.filename() == first && right == folder.parent_path() / second / left.filename();
  };
  if (are_files("im0.png", "im1.png")) return middlebury_2014_truth(folder);
  if (are_files("view1.png", "view5.png")) return middlebury_2006_truth(folder, size);
  if (are_in_folders("left", "right")) {
    const std::string stem = (folder.parent_path() / "truth" / left.stem()).string();
    const Path truth = first_existing({stem + ".pfm"});
    return truth.empty() ? TruthFiles{} : TruthFiles{truth, first_existing({stem + "_mask.png"})};
  }
  if (are_in_folders("image_2", "image_3")) return kitti_truth(left, "_0");
  if (are_in_folders("image_0", "image_1") || are_in_folders("colored_0", "colored_1"))
    return kitti_truth(left, "");
  return {};
}

}  // namespace

TruthFiles find_truth(const StereoPair& pair) {
  return truth_beside(pair.files, pair.size());
}

std::vector<Path> truth_files_beside(const std::vector<Path>& views) {
  return truth_beside(views, {}).paths();
}

PairTruth read_truth_of(const StereoPair& pair, const TruthFiles& given) {
  if (!given.disparity.empty()) return {read_truth(given, pair.size())};
  TruthFiles files = find_truth(pair);
  const bool has_encoding = given.encoding.scale || given.encoding.format != DisparityFormat::Auto;
  if (has_encoding || !given.mask.empty()) {
    if (files.disparity.empty())
      throw Error("No ground truth lies beside this pair, so give it with --truth.");
    if (has_encoding) files.encoding = given.encoding;
    if (!given.mask.empty()) files.mask = given.mask;
    return {read_truth(files, pair.size())};
  }
  if (files.disparity.empty()) return {};
  try {
    return {read_truth(files, pair.size())};
  } catch (const Error& error) {
    return {.notice = std::string("The ground truth beside this pair is left out. ") + error.what()};
  }
}

std::vector<Path> input_files(const StereoPair& pair, const SharedTruth& truth) {
  std::vector<Path> files = pair.files;
  std::ranges::copy(pair.other_files, std::back_inserter(files));
  std::ranges::copy(find_truth(pair).paths(), std::back_inserter(files));
  if (truth) std::ranges::copy(truth->files.paths(), std::back_inserter(files));
  return files;
}

}  // namespace vergence
