#include "app/params/rows.h"

namespace vergence {
namespace {

bool solves_with_btv(const Parameters& p) {
  return p.is(choices::kSuperresMethodBtv);
}

bool solves_with_map(const Parameters& p) {
  return p.is(choices::kSuperresMethodMap);
}

bool uses_other_frames(const Parameters& p) {
  return p.is_on(keys::kSuperresRadius);
}

bool has_given_motion(const Parameters& p) {
  return uses_other_frames(p) && p.is(choices::kSuperresMotionFile);
}

}  // namespace

std::vector<Parameter> superres_rows() {
  // clang-format off
  return {
    {.key = keys::kSuperresScale.name, .group = "Super-resolution", .label = "Scale",
     .help = "How many times wider and higher the result is than a frame.",
     .unit = "×", .domain = integers(2, 8), .initial = 2, .stage = Stage::Samples},
    {.key = keys::kSuperresRadius.name, .group = "Super-resolution", .label = "Radius",
     .help = "Frames used on each side of the reference. More give finer detail and less noise; 0 only deblurs.",
     .unit = "frames", .domain = or_automatic(with_slider(integers(0, 50), 0, 20)), .initial = kAutomatic, .stage = Stage::Samples},
    {.key = keys::kSuperresMotion.name, .group = "Super-resolution", .label = "Motion",
     .help = "Flow follows each pixel. The others move the whole frame, which is steadier on a flat, still scene.",
     .domain = or_automatic(one_of({choices::kSuperresMotionAuto, choices::kSuperresMotionFlow, choices::kSuperresMotionTranslation, choices::kSuperresMotionAffine, choices::kSuperresMotionHomography, choices::kSuperresMotionFile})), .initial = 0,
     .stage = Stage::Samples, .applies = uses_other_frames},
    {.key = keys::kSuperresMotionFile.name, .group = "Super-resolution", .label = "Motion file",
     .help = "Nine numbers for each frame: the homography from its pixels to those of any one common view.",
     .domain = a_file(), .initial = 0, .stage = Stage::Samples, .applies = has_given_motion},
    {.key = keys::kSuperresTolerance.name, .group = "Super-resolution", .label = "Tolerance",
     .help = "How far another frame may differ from the reference and still count. Lower it against ghosts, raise it for noisy footage.",
     .unit = "levels", .domain = or_automatic(with_slider(reals(0.5, 255, 0.5), 1, 64)), .initial = kAutomatic,
     .stage = Stage::Samples, .applies = uses_other_frames},

    {.key = keys::kSuperresMethod.name, .group = "Reconstruction", .label = "Method",
     .help = "MAP is the more faithful on textures. BTV keeps edges harder, and needs a third of the memory.",
     .domain = one_of({choices::kSuperresMethodMap, choices::kSuperresMethodBtv}), .initial = 0, .stage = Stage::Reconstruct},
    {.key = keys::kSuperresPsfSigma.name, .group = "Reconstruction", .label = "Camera blur",
     .help = "The σ of the blur to undo, the pixel's own area included. Too much leaves halos around edges.",
     .unit = "px", .domain = or_automatic(with_slider(reals(0.1, 2, 0.01), 0.2, 1)), .initial = kAutomatic, .stage = Stage::Reconstruct},
    {.key = keys::kSuperresLambda.name, .group = "Reconstruction", .label = "Smoothness λ",
     .help = "Higher values remove noise and ringing, and then detail.",
     .domain = or_automatic(with_slider(reals(0, 100, 0.01), 0, 2)), .initial = kAutomatic, .stage = Stage::Reconstruct},
    {.key = keys::kSuperresAlpha.name, .group = "Reconstruction", .label = "Edge scale α",
     .help = "Curvature above this share of white counts as an edge, and is smoothed less.",
     .domain = with_slider(reals(0.001, 10, 0.001), 0.005, 0.3), .initial = 0.1, .stage = Stage::Reconstruct,
     .applies = solves_with_map},
    {.key = keys::kSuperresBtvAlpha.name, .group = "Reconstruction", .label = "Decay α",
     .help = "How much a neighbour counts for each pixel of distance. Higher values flatten wider areas.",
     .domain = reals(0.05, 1, 0.01), .initial = 0.7, .stage = Stage::Reconstruct, .applies = solves_with_btv},
    {.key = keys::kSuperresWindow.name, .group = "Reconstruction", .label = "Window",
     .help = "The side of the square of neighbours that each pixel is drawn toward.",
     .unit = "px", .domain = integers(3, 9, 2), .initial = 5, .stage = Stage::Reconstruct,
     .applies = solves_with_btv},
    {.key = keys::kSuperresStep.name, .group = "Reconstruction", .label = "Step",
     .help = "The size of the first step; the last is a fifteenth of it. Large steps sharpen sooner, and leave grain.",
     .unit = "levels", .domain = with_slider(reals(0.1, 255, 0.1), 1, 80), .initial = 30, .stage = Stage::Reconstruct,
     .applies = solves_with_btv},
    {.key = keys::kSuperresIterations.name, .group = "Reconstruction", .label = "Iterations",
     .help = "More are sharper, until the energy levels off.",
     .domain = with_slider(integers(1, 2000), 1, 100), .initial = 20, .stage = Stage::Reconstruct},
  };
  // clang-format on
}

}  // namespace vergence
