#include "app/superres/super_resolver.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <opencv2/core.hpp>
#include <optional>

#include "app/core/numbers.h"
#include "app/io/image_file.h"
#include "app/stages/transfer.h"
#include "app/superres/clip_choices.h"
#include "app/superres/neighbourhood.h"
#include "gpu/runtime/limits.h"
#include "gpu/superres/solver.h"

namespace vergence {
namespace {

using SolveClock = std::chrono::steady_clock;

/// This margin is rebuilt around a region and then cut off, since the model knows nothing beyond its own
/// border.
constexpr int kRegionMargin = 8;
constexpr double kReportIntervalMs = 50;

double milliseconds_since(SolveClock::time_point start) {
  return std::chrono::duration<double, std::milli>(SolveClock::now() - start).count();
}

cv::Rect region_within(cv::Rect region, cv::Size size) {
  const cv::Rect inside = region.empty() ? cv::Rect({}, size) : region & cv::Rect({}, size);
  if (inside.empty())
    throw Error(fmt::format("The region lies outside the frame, which is {}.", size_text(size)));
  return inside;
}

cv::Rect with_region_margin(cv::Rect region, cv::Size size) {
  return (region - cv::Point(kRegionMargin, kRegionMargin) + cv::Size(2 * kRegionMargin, 2 * kRegionMargin)) &
         cv::Rect({}, size);
}

void check_room_for_solve(Device& device, const Image<float>& reference, size_t frames, const Parameters& p) {
  const int scale = p.integer(keys::kSuperresScale);
  const cv::Size size(reference.width() * scale, reference.height() * scale);
  const std::string advice = "; use a smaller scale, or a region.";
  const std::string problem = size_problem(size.width, size.height);
  if (!problem.empty()) throw Error(fmt::format("The result would be too large: {}{}", problem, advice));
  const size_t samples = frames * reference.width() * reference.height();
  if (samples > INT32_MAX) throw Error("The frames hold too many pixels; use a smaller radius, or a region.");

  // While samples are gathered, the frames, their positions and their mismatch are held too.
  const size_t sample_bytes = 2 * samples * (sizeof(Sample) + reference.channels() * sizeof(float));
  const size_t images = p.is(choices::kSuperresMethodMap) ? kMapImages : kBtvImages;
  const size_t needed = sample_bytes + images * reference.bytes() * scale * scale;
  if (needed <= device.memory().capacity()) return;
  throw Error(fmt::format("A result of {} needs {} MiB, and the {} has {}{}", size_text(size),
                          (needed >> 20) + 1, device.name(), device.memory().capacity() >> 20, advice));
}

Image<float> solve_with(Device& device, const Samples& samples, Image<float> start, const Parameters& p,
                        const EstimateObserver& observe) {
  const float psf_sigma = p.real(keys::kSuperresPsfSigma);
  const float lambda = p.real(keys::kSuperresLambda);
  const int iterations = p.integer(keys::kSuperresIterations);
  if (p.is(choices::kSuperresMethodMap))
    return solve_map(device, samples, std::move(start),
                     {psf_sigma, lambda, p.real(keys::kSuperresAlpha), iterations}, observe);
  return solve_btv(device, samples, std::move(start),
                   {psf_sigma, lambda, p.real(keys::kSuperresBtvAlpha), p.integer(keys::kSuperresWindow),
                    p.real(keys::kSuperresStep), iterations},
                   observe);
}

cv::Mat download_part(Device& device, const Image<float>& image, cv::Rect part, int channels) {
  return download(interleave_part(device, image, pixel_area(part), channels)).cv::Mat::reshape(channels);
}

GivenChoices given_choices(const Parameters& p) {
  GivenChoices given{.scale = p.integer(keys::kSuperresScale)};
  if (!p.is_automatic(keys::kSuperresMotion))
    given.motion = static_cast<MotionModel>(p.integer(keys::kSuperresMotion));
  if (!p.is_automatic(keys::kSuperresRadius)) given.radius = p.integer(keys::kSuperresRadius);
  if (!p.is_automatic(keys::kSuperresTolerance)) given.tolerance = p.value(keys::kSuperresTolerance);
  return given;
}

/// Gives the parameters with the choice's value for each that is automatic. `reach` is how far the frames in
/// use extend, which the ends of the clip may keep below the choice's radius.
Parameters filled_in(Parameters p, const ClipChoice& choice, size_t reach) {
  const auto fill = [&p](const Parameter& parameter, double value) {
    if (p.is_automatic(parameter)) p.set(parameter, value);
  };
  fill(keys::kSuperresMotion, static_cast<int>(choice.motion));
  fill(keys::kSuperresRadius, static_cast<double>(std::min(choice.radius, reach)));
  fill(keys::kSuperresTolerance, choice.tolerance);
  fill(keys::kSuperresPsfSigma, choice.psf_sigma);
  fill(keys::kSuperresLambda, choice.lambda);
  return p;
}

}  // namespace

struct SuperResolver::Cache {
  Neighbourhood frames;
  std::tuple<decltype(frames.version()), cv::Rect, int, float> samples_key{};
  Samples samples{};
  std::optional<std::pair<uint64_t, GivenChoices>> choice_key{};
  ClipChoice choice{};

  /// Gives the parameters with a value for each that is automatic, and aligns the frames by them.
  Parameters choose(Device& device, const Parameters& p) {
    const GivenChoices given = given_choices(p);
    const bool is_all_given = given.motion && given.radius && given.tolerance &&
                              !p.is_automatic(keys::kSuperresPsfSigma) &&
                              !p.is_automatic(keys::kSuperresLambda);
    const std::pair key(frames.clip_version(), given);
    if (!is_all_given && key != choice_key) {
      choice = choose_by_validation(device, frames, given);
      choice_key = key;
    }
    const ClipChoice used = is_all_given ? standard_choice(given) : choice;
    frames.use(used.motion, used.radius);
    return filled_in(p, used, frames.radius());
  }

  /// `p` has no automatic values.
  const Samples& samples_for(Device& device, const Image<float>& reference, cv::Rect area,
                             const Parameters& p) {
    const int scale = p.integer(keys::kSuperresScale);
    const float tolerance = p.real(keys::kSuperresTolerance);
    const auto key = std::tuple(frames.version(), area, scale, tolerance);
    if (key != samples_key) {
      samples_key = {};
      samples = {};
      samples = gather_samples(device, reference, frames.observe(area), scale, tolerance);
      samples_key = key;
    }
    return samples;
  }
};

SuperResolver::SuperResolver(Device& device)
    : device_(device), cache_(std::make_unique<Cache>(Cache{Neighbourhood(device)})) {}

SuperResolver::~SuperResolver() = default;

SharedSuperres SuperResolver::resolve(const SuperresRequest& request, const Report& report) {
  const auto start = SolveClock::now();
  const Parameters& p = request.parameters;
  const int scale = p.integer(keys::kSuperresScale);
  Neighbourhood& frames = cache_->frames;
  device_.memory().next_round();
  const Neighbourhood::DeviceFrame& picture = frames.move_to(request);
  const int channels = picture.picture.channels();

  SuperresResult result;
  result.request = request;
  result.frame_size = picture.size();
  result.region = region_within(request.region, picture.size());
  result.gain = picture.gain;
  result.depth = picture.depth;
  result.device = device_.name();
  const cv::Rect area = with_region_margin(result.region, picture.size());
  const cv::Rect shown((result.region.tl() - area.tl()) * scale, result.region.size() * scale);
  const Image<float> reference = frames.reference_values(area);
  check_room_for_solve(device_, reference, frames.frame_count(), p);

  Image<float> bicubic = enlarge(device_, reference, scale);
  if (report) {
    result.image = result.bicubic = download_part(device_, bicubic, shown, channels);
    report(std::make_shared<const SuperresResult>(result));
  }

  result.chosen = cache_->choose(device_, p);
  result.standard = filled_in(p, {}, frames.radius());
  check_room_for_solve(device_, reference, frames.frame_count(), p);
  const Samples& samples = cache_->samples_for(device_, reference, area, result.chosen);
  result.frames_used = frames.usable_frames();
  result.notices = frames.notices();
  result.motion_ms = milliseconds_since(start);

  auto last_report = SolveClock::now();
  const auto observe = [&](const Image<float>& estimate, double energy) {
    result.energies.push_back(energy);
    if (!report || milliseconds_since(last_report) < kReportIntervalMs) return;
    result.image = download_part(device_, estimate, shown, channels);
    result.solve_ms = milliseconds_since(start) - result.motion_ms;
    report(std::make_shared<const SuperresResult>(result));
    last_report = SolveClock::now();
  };
  result.image = download_part(
      device_, solve_with(device_, samples, std::move(bicubic), result.chosen, observe), shown, channels);
  result.solve_ms = milliseconds_since(start) - result.motion_ms;
  result.is_final = true;
  return std::make_shared<const SuperresResult>(std::move(result));
}

SuperResolver::Timing SuperResolver::time_solver(const SuperresRequest& request) {
  const cv::Size size = cache_->frames.move_to(request).size();
  const cv::Rect area = with_region_margin(region_within(request.region, size), size);
  const Image<float> reference = cache_->frames.reference_values(area);
  const Parameters chosen = cache_->choose(device_, request.parameters);
  const Samples& samples = cache_->samples_for(device_, reference, area, chosen);
  Image<float> bicubic = enlarge(device_, reference, samples.scale);

  int iterations = -1;
  Backend& clock = device_.backend();
  clock.mark_time(0);
  solve_with(device_, samples, std::move(bicubic), chosen,
             [&](const Image<float>&, double) { ++iterations; });
  clock.mark_time(1);
  return {clock.milliseconds_between(0, 1), iterations};
}

std::string chosen_text(const SuperresResult& result) {
  std::vector<std::string> chosen;
  std::vector<std::string> assumed;
  for (const Parameter& parameter : parameter_table()) {
    if (!parameter.is_for_superres() || !result.request.parameters.is_automatic(parameter) ||
        !result.chosen.applies(parameter))
      continue;
    std::vector<std::string>& parts = result.chosen.agrees_on(parameter, result.standard) ? assumed : chosen;
    parts.push_back(fmt::format("{}: {}{}{}", parameter.label, result.chosen.text(parameter),
                                parameter.unit.empty() ? "" : " ", parameter.unit));
  }
  std::vector<std::string> sentences;
  if (!chosen.empty()) sentences.push_back(fmt::format("Chosen from the clip. {}.", fmt::join(chosen, ". ")));
  if (!assumed.empty())
    sentences.push_back(
        fmt::format("Assumed, since the clip shows nothing better. {}.", fmt::join(assumed, ". ")));
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace vergence
