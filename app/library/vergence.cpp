#include "app/library/vergence.h"

#include <fmt/format.h>

#include "app/core/image_size.h"
#include "app/jobs/open.h"
#include "app/pipeline/pipeline.h"

#include "app/core/failure.h"
#include "app/jobs/safeguards.h"

namespace vergence {
namespace {

/// Keeps the exceptions of our own layers, and of OpenCV, out of the interface.
template <class Work>
auto with_plain_errors(const Work& work) {
  try {
    return work();
  } catch (const std::exception& failure) {
    throw std::runtime_error(failure_text(failure));
  }
}

cv::Mat image_over(const PixelRows& rows, const std::string& view) {
  const auto refuse = [&](const std::string& cause) {
    throw Error("Cannot use the " + view + " view: " + cause + ".");
  };
  if (const std::string problem = size_problem(rows.width, rows.height); !problem.empty()) refuse(problem);
  if (rows.data == nullptr) refuse("it has no pixels");
  if (rows.channels != 1 && rows.channels != 3) refuse("it must have 1 or 3 channels");
  if (rows.stride != 0 && rows.stride < static_cast<size_t>(rows.width) * rows.channels)
    refuse("its stride is shorter than a row");
  return {rows.height, rows.width, CV_8UC(rows.channels), const_cast<uint8_t*>(rows.data), rows.stride};
}

}  // namespace

struct StereoMatcher::State {
  explicit State(DeviceChoice choice) : device({.choice = choice}) {}

  InputOptions input_options() const {
    InputOptions options = settings.saved;
    options.corrections.check = options.corrections.check && checks_input;
    return options;
  }

  Disparities match(const SharedInput& input) {
    const OpenFrame frame = with_range(input, input->frame(0), settings.range_policy);
    notices = frame.all_notices();
    if (const std::string saved = saved_options_notice(settings.saved); !saved.empty())
      notices.push_back(saved);
    if (const std::optional<Finding> fault = unsettled_fault(frame, settings))
      throw Error(fmt::format(
          "{} Correct the views, or call set_input_check(false) to match them as they are.", fault->message));
    const SharedResult result = pipeline.match(frame.pair, frame.with_own_range(settings.parameters));
    const cv::Mat1f& map = result->disparity;
    const cv::Mat1b& classes = result->outliers;
    return {map.cols, map.rows, {map.begin(), map.end()}, {classes.begin(), classes.end()}};
  }

  Device device;
  Pipeline pipeline{device};
  Settings settings;
  bool checks_input = true;
  std::vector<std::string> notices;
};

void Disparities::save(const std::filesystem::path& file) const {
  with_plain_errors([&] {
    if (width < 1 || height < 1 || values.size() != static_cast<size_t>(width) * height)
      fail_to_write(file, "the values do not fill the width and height");
    write_file(file, encode_disparity(file, cv::Mat1f(values).reshape(1, height)));
  });
}

StereoMatcher::StereoMatcher(const std::string& device)
    : state_(with_plain_errors([&] { return std::make_unique<State>(device_choice_named(device)); })) {}

StereoMatcher::StereoMatcher(StereoMatcher&&) noexcept = default;
StereoMatcher& StereoMatcher::operator=(StereoMatcher&&) noexcept = default;
StereoMatcher::~StereoMatcher() = default;

std::string StereoMatcher::device() const {
  return state_->device.name();
}

void StereoMatcher::load_preset(const std::string& name_or_file) {
  with_plain_errors([&] { state_->settings = load_settings(name_or_file); });
}

void StereoMatcher::set(const std::string& key, const std::string& value) {
  with_plain_errors([&] { state_->settings.set(parameter_named(key), value); });
}

void StereoMatcher::set_input_check(bool is_on) {
  state_->checks_input = is_on;
}

const std::vector<std::string>& StereoMatcher::notices() const {
  return state_->notices;
}

Disparities StereoMatcher::match(const std::filesystem::path& left, const std::filesystem::path& right) {
  return with_plain_errors([&] {
    return state_->match(open_input({.paths = {left, right}, .options = state_->input_options()}));
  });
}

Disparities StereoMatcher::match(const PixelRows& left, const PixelRows& right) {
  return with_plain_errors([&] {
    const SharedPair pair = make_stereo_pair(image_over(left, "left"), image_over(right, "right"));
    return state_->match(open_input(pair, state_->input_options()));
  });
}

}  // namespace vergence
