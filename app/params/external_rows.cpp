// The parameters of the matchers that are not ours: OpenCV's, in its own units, and a user's network.
#include "app/params/rows.h"

namespace vergence {
namespace {

// clang-format off
bool uses_opencv(const Parameters& p) { return p.has_opencv_matcher(); }
bool uses_opencv_sgbm(const Parameters& p) { return p.is(choices::kMatcherOpencvSgbm); }
bool uses_opencv_bm(const Parameters& p) { return p.is(choices::kMatcherOpencvBm); }
bool normalises_response(const Parameters& p) { return uses_opencv_bm(p) && !p.is(choices::kOpencvPreFilterTypeXsobel); }
bool removes_opencv_speckles(const Parameters& p) { return uses_opencv(p) && p.is_on(keys::kOpencvSpeckleWindowSize); }
bool uses_network(const Parameters& p) { return p.is(choices::kMatcherNetwork); }
bool uses_onnx(const Parameters& p) { return uses_network(p) && !p.text(keys::kNetworkFile).ends_with(".py"); }
// clang-format on

Domain one_named(std::vector<std::string> names) {
  const auto last = static_cast<double>(names.size() - 1);
  return {Domain::Kind::Choice, 0, last, 1, 0, last, std::move(names)};
}

}  // namespace

std::vector<Parameter> external_rows() {
  // clang-format off
  return {
    {.key = keys::kOpencvMode.name, .group = "OpenCV", .label = "Mode",
     .help = "SGBM's paths: five for sgbm, eight for hh, three for sgbm-3way, which is the quickest, and four for hh4.",
     .domain = one_named({"sgbm", "hh", "sgbm-3way", "hh4"}), .initial = 2, .stage = Stage::Cost, .applies = uses_opencv_sgbm},
    {.key = keys::kOpencvColor.name, .group = "OpenCV", .label = "Compare colours",
     .help = "Gives SGBM three channels in place of grey. The penalties should then be three times as high.",
     .domain = on_or_off(), .initial = 0, .stage = Stage::Cost, .applies = uses_opencv_sgbm},
    {.key = keys::kOpencvBlockSize.name, .group = "OpenCV", .label = "Block size",
     .help = "A larger window is steadier, and fattens objects. BM and ROS need at least 5.",
     .unit = "px", .domain = with_slider(integers(1, 255, 2), 1, 31), .initial = 5, .stage = Stage::Cost, .applies = uses_opencv},
    {.key = keys::kOpencvP1.name, .group = "OpenCV", .label = "P1",
     .help = "The penalty for a step of one disparity; usually 8 times the block's area.",
     .domain = with_slider(integers(0, 32000), 0, 2000), .initial = 200, .stage = Stage::Cost, .applies = uses_opencv_sgbm},
    {.key = keys::kOpencvP2.name, .group = "OpenCV", .label = "P2",
     .help = "The penalty for a larger step; usually 32 times the block's area. OpenCV raises it to at least P1 + 1.",
     .domain = with_slider(integers(0, 32000), 0, 4000), .initial = 800, .stage = Stage::Cost, .applies = uses_opencv_sgbm},
    {.key = keys::kOpencvPreFilterType.name, .group = "OpenCV", .label = "Prefilter",
     .help = "What BM compares: the grey levels less their local mean, or their slope along the row.",
     .domain = one_named({"normalized-response", "xsobel"}), .initial = 1, .stage = Stage::Cost, .applies = uses_opencv_bm},
    {.key = keys::kOpencvPreFilterSize.name, .group = "OpenCV", .label = "Prefilter size",
     .help = "The window of that local mean.",
     .unit = "px", .domain = with_slider(integers(5, 255, 2), 5, 63), .initial = 9, .stage = Stage::Cost, .applies = normalises_response},
    {.key = keys::kOpencvPreFilterCap.name, .group = "OpenCV", .label = "Prefilter cap",
     .help = "The prefiltered values are cut off here. BM needs at least 1, and SGBM takes anything below 15 for 15.",
     .domain = with_slider(integers(0, 63), 1, 63), .initial = 15, .stage = Stage::Cost, .applies = uses_opencv},
    {.key = keys::kOpencvTextureThreshold.name, .group = "OpenCV", .label = "Least texture",
     .help = "A block whose prefiltered values add up to less becomes a hole.",
     .domain = with_slider(integers(0, 100000), 0, 10000), .initial = 10, .stage = Stage::Cost, .applies = uses_opencv_bm},
    {.key = keys::kOpencvUniquenessRatio.name, .group = "OpenCV", .label = "Uniqueness",
     .help = "A match that does not beat the second best by this much becomes a hole.",
     .unit = "%", .domain = with_slider(integers(0, 99), 0, 50), .initial = 0, .stage = Stage::Cost, .applies = uses_opencv},
    {.key = keys::kOpencvDisp12MaxDiff.name, .group = "OpenCV", .label = "Left-right limit",
     .help = "A pixel on which the two views differ by more becomes a hole. With −1 BM does not check; SGBM takes anything below 1 for 1.",
     .unit = "px", .domain = with_slider(integers(-1, 2048), -1, 16), .initial = 1, .stage = Stage::Cost, .applies = uses_opencv},
    {.key = keys::kOpencvSpeckleWindowSize.name, .group = "OpenCV", .label = "Speckle size",
     .help = "A patch of at most so many pixels becomes a hole. 0 is off.",
     .unit = "px", .domain = with_slider(integers(0, 100000), 0, 1000), .initial = 0, .stage = Stage::Cost, .applies = uses_opencv},
    {.key = keys::kOpencvSpeckleRange.name, .group = "OpenCV", .label = "Speckle range",
     .help = "Neighbours that differ by no more belong to one patch. SGBM counts pixels, and BM sixteenths of one.",
     .domain = with_slider(integers(0, 2000), 0, 31), .initial = 2, .stage = Stage::Cost, .applies = removes_opencv_speckles},

    {.key = keys::kNetworkFile.name, .group = "Your network", .label = "File",
     .help = "An .onnx file, or a .py file with match(left, right). A saved file that names one does not run it unasked.",
     .domain = a_file(), .initial = 0, .stage = Stage::Cost, .applies = uses_network},
    {.key = keys::kNetworkValues.name, .group = "Your network", .label = "Values",
     .help = "The range of the values that it takes.",
     .domain = or_automatic(one_named({"auto", "0-255", "0-1", "-1-1", "imagenet"})), .initial = 0, .stage = Stage::Cost, .applies = uses_onnx},
    {.key = keys::kNetworkChannels.name, .group = "Your network", .label = "Channels",
     .help = "The order of its colours, which no test can tell.",
     .domain = one_named({"rgb", "bgr"}), .initial = 0, .stage = Stage::Cost, .applies = uses_onnx},
    {.key = keys::kNetworkLayout.name, .group = "Your network", .label = "Layout",
     .help = "Whether the channels come before the rows and columns, or after them.",
     .domain = or_automatic(one_named({"auto", "nchw", "nhwc"})), .initial = 0, .stage = Stage::Cost, .applies = uses_onnx},
    {.key = keys::kNetworkOrder.name, .group = "Your network", .label = "First view",
     .help = "The view that its first input takes. Auto goes by the inputs' names, and else takes the left.",
     .domain = or_automatic(one_named({"auto", "left", "right"})), .initial = 0, .stage = Stage::Cost, .applies = uses_onnx},
    {.key = keys::kNetworkOutput.name, .group = "Your network", .label = "Output",
     .help = "The number of the output that is the disparity, from 0.",
     .domain = or_automatic(with_slider(integers(0, 99), 0, 7)), .initial = kAutomatic, .stage = Stage::Cost, .applies = uses_onnx},
    {.key = keys::kNetworkSign.name, .group = "Your network", .label = "Sign",
     .help = "Some networks give the flow to the right view, which is the negative disparity.",
     .domain = or_automatic(one_named({"auto", "positive", "negative"})), .initial = 0, .stage = Stage::Cost, .applies = uses_network},
    {.key = keys::kNetworkMultiple.name, .group = "Your network", .label = "Size multiple",
     .help = "The views are padded to a multiple of this, unless the size is fixed. Auto is 32 for most ONNX files, and 1 for a script.",
     .unit = "px", .domain = or_automatic(with_slider(integers(1, 512), 1, 64)), .initial = kAutomatic, .stage = Stage::Cost, .applies = uses_network},
    {.key = keys::kNetworkFit.name, .group = "Your network", .label = "Fit",
     .help = "For a fixed size, views are padded, after shrinking if they are too large; or they are stretched to it.",
     .domain = one_named({"pad", "stretch"}), .initial = 0, .stage = Stage::Cost, .applies = uses_onnx},
    {.key = keys::kNetworkCheck.name, .group = "Your network", .label = "Left-right check",
     .help = "Runs it on the mirrored pair too, for an outlier map. The disparity stays as it is.",
     .domain = on_or_off(), .initial = 0, .stage = Stage::Layout, .applies = uses_network},
    {.key = keys::kNetworkTimeout.name, .group = "Your network", .label = "Time limit",
     .help = "If loading or a frame takes longer, it is taken to hang, and is stopped.",
     .unit = "s", .domain = with_slider(integers(1, 86400), 1, 600), .initial = 120, .stage = Stage::Layout, .applies = uses_network},
  };
  // clang-format on
}

}  // namespace vergence
