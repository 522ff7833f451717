#include "app/training/example.h"

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "app/evaluate/holes.h"
#include "app/params/presets.h"
#include "gpu/refine/maps.h"

namespace vergence {
namespace {

/// 0 along curved edges, as rectifying leaves them.
cv::Mat1b random_valid_area(cv::Size size, Random& random) {
  const cv::Size2f whole(size);
  const cv::Point2f centre(whole.width * random.uniform(0.2F, 0.8F),
                           whole.height * random.uniform(0.2F, 0.8F));
  const cv::Size2f axes(whole.width * random.uniform(1.2F, 4), whole.height * random.uniform(1.1F, 2));
  cv::Mat1b valid = cv::Mat1b::zeros(size);
  cv::ellipse(valid, cv::RotatedRect(centre, axes, random.spread(15)), UINT8_MAX, cv::FILLED);
  return valid;
}

/// In 128ths of a pixel above the range's start, and −1 where there is none.
cv::Mat fixed_point_map(const cv::Mat1f& map, DisparityRange range) {
  constexpr double kSteps = 128;
  cv::Mat fixed;
  map.convertTo(fixed, CV_16S, kSteps, -kSteps * range.min);
  return fixed.setTo(-1, map > FLT_MAX);
}

}  // namespace

Parameters random_matcher(Random& random) {
  const DisparityRange range{0, random.one_of({48, 64, 80, 96, 128, 128})};
  if (random.chance(0.2F)) {
    Parameters classical = load_preset(random.chance(0.2F) ? "accurate" : "default").parameters;
    classical.set_range(range);
    if (random.chance(0.2F)) classical.set(keys::kFillMismatches, 0);
    return classical;
  }
  Parameters unrefined = load_preset("neural").parameters;
  unrefined.set_range(range);
  unrefined.set(keys::kRefinePasses, 0);
  if (random.chance(0.2F)) unrefined.set(keys::kCostCensusShare, 0);
  return unrefined;
}

TrainingExample match_shot(Pipeline& pipeline, const Shot& shot, Parameters parameters, Random& random) {
  const DisparityRange range{shot.least_disparity, parameters.range().count};
  parameters.set_range(range);
  parameters.set(keys::kFillLargestGuess, kGuessEverything);
  TrainingExample example{record_views(shot.light, shot.footage, random), range, {}, {}, shot.truth.clone()};
  example.truth.setTo(INFINITY, (shot.truth < range.min) | (shot.truth > range.max()));

  std::array<cv::Mat1b, 2> valid;
  if (random.chance(0.06F)) {
    for (size_t view = 0; view < 2; ++view) {
      valid[view] = random_valid_area(shot.truth.size(), random);
      example.views[view].setTo(0, valid[view] == 0);
    }
    example.truth.setTo(INFINITY, valid[0] == 0);
  }
  StereoPair pair = *make_stereo_pair(example.views[0], example.views[1]);
  pair.left.valid = valid[0];
  pair.right.valid = valid[1];
  const SharedResult result = pipeline.match(std::make_shared<const StereoPair>(pair), parameters);

  example.outliers = result->outliers.clone();
  example.outliers.setTo(int{kOccluded}, result->disparity > FLT_MAX);
  example.initial = fill_holes(result->disparity);
  example.initial.setTo(range.min, (example.initial > FLT_MAX) | (example.initial < range.min));
  example.initial.setTo(range.max(), example.initial > range.max());
  return example;
}

double wrong_share(const TrainingExample& example) {
  const cv::Mat1b counted = (example.truth > example.range.min) & (example.truth < FLT_MAX);
  const int wrong = cv::countNonZero(counted & (cv::abs(example.initial - example.truth) > 1));
  return (wrong + 1.0) / (cv::countNonZero(counted) + 1.0);
}

std::string encode_example(const TrainingExample& example) {
  nlohmann::json header = {{"__metadata__", {{"kind", "example"}, {"version", "1"}}}};
  std::string data;
  const auto add = [&](const char* name, const char* type, const std::vector<int>& shape,
                       const cv::Mat& values) {
    const size_t start = data.size();
    data.append(values.ptr<char>(), values.total() * values.elemSize());
    header[name] = {{"dtype", type}, {"shape", shape}, {"data_offsets", {start, data.size()}}};
  };
  const int rows = example.truth.rows;
  const int columns = example.truth.cols;
  cv::Mat views;
  cv::vconcat(example.views[0], example.views[1], views);
  cv::cvtColor(views, views, cv::COLOR_BGR2RGB);
  add("range", "I32", {2}, cv::Mat(cv::Vec2i(example.range.min, example.range.count)));
  add("initial", "I16", {rows, columns}, fixed_point_map(example.initial, example.range));
  add("truth", "I16", {rows, columns}, fixed_point_map(example.truth, example.range));
  add("outliers", "U8", {rows, columns}, example.outliers);
  add("views", "U8", {2, rows, columns, 3}, views);

  std::string text = header.dump();
  text.resize(round_up(static_cast<int>(text.size()), sizeof(uint64_t)), ' ');
  const uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof(length)) + text + data;
}

}  // namespace vergence
