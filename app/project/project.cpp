#include "app/project/project.h"

namespace vergence {
namespace {

auto choices_in(const TruthFiles& files) {
  return std::tie(files.disparity, files.mask, files.encoding.format, files.encoding.scale);
}

auto choices_in(const Project& project) {
  const CameraOptions& camera = project.options.camera;
  return std::tuple_cat(
      choices_in(project.options.truth),
      std::tie(project.inputs, project.source, camera.calibration, camera.metres_per_unit, camera.focal_px,
               camera.baseline, camera.typed_for, project.options.corrections, project.superres_camera,
               project.superres_region, project.snapshots));
}

}  // namespace

std::vector<const Parameter*> changed_parameters(const Project& project) {
  const Parameters defaults;
  std::vector<const Parameter*> changed;
  for (const Parameter& parameter : parameter_table()) {
    // A network that is not in use must not be asked for, and one that is has an option of its own.
    if (!parameter.is_for_range() && parameter.key != keys::kNetworkFile.name &&
        !defaults.agrees_on(parameter, project.parameters))
      changed.push_back(&parameter);
  }
  return changed;
}

std::optional<Camera> recorded_camera(const Project& project) {
  if (project.source.layout == kSingleViewLayout) return std::nullopt;
  return (project.superres_camera == Camera::Right) != project.options.corrections.swap ? Camera::Right
                                                                                        : Camera::Left;
}

bool is_same_work(const Project& one, const Project& other) {
  Parameters parameters = one.parameters;
  if (one.range_follows_frame && other.range_follows_frame) parameters.set_range(other.parameters.range());
  const auto is_same_truth = [](const GivenTruth& a, const GivenTruth& b) {
    return a.frame.index == b.frame.index && choices_in(a.files) == choices_in(b.files);
  };
  return parameters == other.parameters && choices_in(one) == choices_in(other) &&
         std::ranges::equal(one.truths, other.truths, is_same_truth);
}

}  // namespace vergence
