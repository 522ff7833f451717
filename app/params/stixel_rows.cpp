#include "app/params/rows.h"
#include "gpu/runtime/limits.h"
#include "gpu/stixels/stixels.h"

namespace vergence {
namespace {

bool has_given_ground(const Parameters& p) {
  return p.is(choices::kStixelsGroundGiven);
}

}  // namespace

std::vector<Parameter> stixel_rows() {
  // clang-format off
  return {
    {.key = keys::kStixelsGround.name, .group = "Ground", .label = "Plane",
     .help = "Fitted to the disparity map, or given by the three values below.",
     .domain = one_of({choices::kStixelsGroundFitted, choices::kStixelsGroundGiven}), .initial = 0, .stage = Stage::Ground},
    {.key = keys::kStixelsHeight.name, .group = "Ground", .label = "Camera height",
     .help = "Above the ground.",
     .unit = "m", .domain = with_slider(reals(0.01, 100, 0.01), 0.02, 5), .initial = 1.65,
     .stage = Stage::Ground, .applies = has_given_ground},
    {.key = keys::kStixelsPitch.name, .group = "Ground", .label = "Pitch",
     .help = "Positive when the camera looks down.",
     .unit = "°", .domain = with_slider(reals(-80, 80, 0.05), -20, 65), .initial = 0,
     .stage = Stage::Ground, .applies = has_given_ground},
    {.key = keys::kStixelsRoll.name, .group = "Ground", .label = "Roll",
     .help = "Positive when the ground is nearer on the right.",
     .unit = "°", .domain = with_slider(reals(-45, 45, 0.05), -20, 20), .initial = 0,
     .stage = Stage::Ground, .applies = has_given_ground},

    {.key = keys::kStixelsWidth.name, .group = "Stixels", .label = "Width",
     .help = "Wider stixels are steadier and fewer, and miss thin objects.",
     .unit = "px", .domain = with_slider(integers(1, kMaxStixelWidth), 1, 32), .initial = 5,
     .stage = Stage::Stixels},
    {.key = keys::kStixelsMargin.name, .group = "Stixels", .label = "Left margin",
     .help = "Columns left out, where the right camera sees nothing.",
     .unit = "px", .domain = with_slider(integers(0, kMaxSide), 0, 256), .initial = 0,
     .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsReduce.name, .group = "Stixels", .label = "Row value",
     .help = "How a row's disparities become one; the median keeps depth edges apart.",
     .domain = one_of({choices::kStixelsReduceMean, choices::kStixelsReduceMedian}), .initial = 0, .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsDataWeight.name, .group = "Stixels", .label = "Data weight",
     .help = "Higher finds smaller obstacles, and more false ones.",
     .unit = "×", .domain = with_slider(reals(0.01, 4, 0.01), 0.01, 1), .initial = 0.2,
     .stage = Stage::Stixels},
    {.key = keys::kStixelsPlainContrast.name, .group = "Stixels", .label = "Plain below",
     .help = "An area with less contrast is plain, and is sky if it is open to the top. Raise it for a noisy or cloudy sky. 0 is off.",
     .unit = "%", .domain = with_slider(reals(0, 100, 0.5), 0, 20), .initial = 6, .stage = Stage::Stixels},
    {.key = keys::kStixelsGuessWeight.name, .group = "Stixels", .label = "Guess weight",
     .help = "How much a plain, inconsistent or doubtful pixel counts beside a measured one.",
     .unit = "×", .domain = reals(0.05, 1, 0.05), .initial = 0.4, .stage = Stage::Stixels},
    {.key = keys::kStixelsBlindHeight.name, .group = "Stixels", .label = "Blind height",
     .help = "The free space ends where the ground is not seen for as long as would hide an object this tall. 0 is off.",
     .unit = "m", .domain = with_slider(reals(0, 10, 0.05), 0, 2), .initial = 0.2, .stage = Stage::Stixels},
    {.key = keys::kStixelsObjectSigma.name, .group = "Stixels", .label = "Object σ",
     .help = "The noise expected on objects. Lower splits slanted ones into more pieces.",
     .unit = "px", .domain = reals(0.2, 8, 0.05), .initial = 1, .stage = Stage::Stixels},
    {.key = keys::kStixelsGroundSigma.name, .group = "Stixels", .label = "Ground σ",
     .help = "The noise expected on the ground. Lower turns kerbs and bumps into objects.",
     .unit = "px", .domain = reals(0.2, 8, 0.05), .initial = 2, .stage = Stage::Stixels},
    {.key = keys::kStixelsSkySigma.name, .group = "Stixels", .label = "Sky σ",
     .help = "The noise expected in the sky. Higher takes far things for sky.",
     .unit = "px", .domain = reals(0.05, 4, 0.05), .initial = 0.1, .stage = Stage::Stixels},
    {.key = keys::kStixelsPOut.name, .group = "Stixels", .label = "Outlier rate",
     .help = "The share of wrong rows expected on ground and objects. Higher bridges more noise.",
     .domain = reals(0.01, 0.99, 0.01), .initial = 0.15, .stage = Stage::Stixels},
    {.key = keys::kStixelsPOutSky.name, .group = "Stixels", .label = "Sky outlier rate",
     .help = "The share of wrong rows expected in the sky.",
     .domain = reals(0.01, 0.99, 0.01), .initial = 0.4, .stage = Stage::Stixels},
    {.key = keys::kStixelsThickness.name, .group = "Stixels", .label = "Thickness",
     .help = "How deep an object may be, which widens σ for near ones.",
     .unit = "m", .domain = reals(0, 3, 0.05), .initial = 0, .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsHeightSigma.name, .group = "Stixels", .label = "Height σ",
     .help = "The uncertainty of the camera's height, which widens the near ground's σ.",
     .unit = "m", .domain = reals(0, 0.5, 0.01), .initial = 0, .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsPitchSigma.name, .group = "Stixels", .label = "Pitch σ",
     .help = "The uncertainty of the pitch, which widens the ground's σ.",
     .unit = "°", .domain = reals(0, 3, 0.05), .initial = 0, .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsPInvalidGround.name, .group = "Stixels", .label = "Holes in ground",
     .help = "In a map with holes, the share of ground rows expected to be invalid.",
     .domain = reals(0.01, 0.99, 0.01), .initial = 0.25, .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsPInvalidObject.name, .group = "Stixels", .label = "Holes in objects",
     .help = "In a map with holes, the share of object rows expected to be invalid.",
     .domain = reals(0.01, 0.99, 0.01), .initial = 0.2, .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsPInvalidSky.name, .group = "Stixels", .label = "Holes in sky",
     .help = "In a map with holes, the share of sky rows expected to be invalid.",
     .domain = reals(0.01, 0.99, 0.01), .initial = 0.4, .stage = Stage::Stixels, .rare = true},
    {.key = keys::kStixelsBaseReach.name, .group = "Stixels", .label = "Base reach",
     .help = "How far an object's base may move to where the ground has its disparity. 0 is off.",
     .unit = "rows", .domain = with_slider(integers(0, 1000), 0, 100), .initial = 30,
     .stage = Stage::Stixels},

    {.key = keys::kStixelsEpsilon.name, .group = "Stixel priors", .label = "Standing within",
     .help = "An object this near the ground's disparity stands on it.",
     .unit = "px", .domain = reals(0.25, 10, 0.25), .initial = 3, .stage = Stage::Stixels},
    {.key = keys::kStixelsDepthGap.name, .group = "Stixel priors", .label = "Depth gap",
     .help = "Two objects above each other are one, unless they are this far apart or one is half as far again.",
     .unit = "m", .domain = with_slider(reals(0.01, 100, 0.01), 0.1, 20), .initial = 10.2,
     .stage = Stage::Stixels},
    {.key = keys::kStixelsPGround.name, .group = "Stixel priors", .label = "Ground next",
     .help = "The chance that ground, and not an object, follows a segment.",
     .domain = reals(0.01, 0.99, 0.01), .initial = 0.3, .stage = Stage::Stixels},
    {.key = keys::kStixelsPOrder.name, .group = "Stixel priors", .label = "Overhanging",
     .help = "The chance that an object is nearer than the one below it.",
     .domain = reals(0.01, 0.99, 0.01), .initial = 0.2, .stage = Stage::Stixels},
    {.key = keys::kStixelsPFloat.name, .group = "Stixel priors", .label = "Floating",
     .help = "The chance that an object hangs above the ground.",
     .domain = reals(0.01, 0.49, 0.01), .initial = 0.1, .stage = Stage::Stixels},
    {.key = keys::kStixelsPSunk.name, .group = "Stixel priors", .label = "Sunk",
     .help = "The chance that an object begins behind the ground, as beyond a crest.",
     .domain = reals(0.01, 0.49, 0.01), .initial = 0.04, .stage = Stage::Stixels},
  };
  // clang-format on
}

}  // namespace vergence
