#pragma once

#include <map>

#include "app/compare/snapshot.h"
#include "app/evaluate/holes.h"
#include "app/input/input.h"
#include "app/render/stixel_picture.h"
#include "app/superres/super_resolver.h"

namespace vergence {

/// How the window shows a project. A name that it does not know leaves its choice as it is.
struct ProjectView {
  std::string name{};
  int panes = 2;
  DisparityStyle style{};
  StixelStyle stixels{};
  Holes holes = Holes::Fill;
  std::string input_mode{};
  bool row_guides = false;
  std::string compare_mode{};
  std::string compare_score{};
  size_t snapshot = 0;
  CloudStyle cloud{};
};

/// What the user has chosen for one frame in place of the truth that lies beside it.
struct GivenTruth {
  FrameName frame;
  TruthFiles files;  ///< It names no disparity file where the user closed the truth.
};

/// All that is needed to take up the work again.
struct Project {
  std::vector<Path> inputs{};
  SourceOptions source{};
  InputOptions options{};
  FrameName frame{};
  std::vector<GivenTruth> truths{};
  Parameters parameters{};
  bool range_follows_frame = false;       ///< Whether each frame of a data set brings its own range.
  Camera superres_camera = Camera::Left;  ///< The sides are those that the window shows, after any swap.
  cv::Rect superres_region{};
  ProjectView view{};
  std::vector<SharedSnapshot> snapshots{};
  Path unsaved_changes_of{};  ///< In an autosave, the project that was open, if any.
  /// In an autosave of live input, the cameras' public name, in place of the inputs. Nothing connects to it.
  std::string live_cameras{};
};

/// The parameters that are not at their defaults, apart from the range.
std::vector<const Parameter*> changed_parameters(const Project& project);

/// The camera to super-resolve, as the files have it before any swap. It is empty if there is only one.
std::optional<Camera> recorded_camera(const Project& project);

/// Whether they differ in no more than where the user is looking: the frame and the view.
bool is_same_work(const Project& one, const Project& other);

}  // namespace vergence
