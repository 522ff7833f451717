#include "app/sequence/sequence_pipeline.h"

#include <chrono>

#include "app/core/failure.h"
#include "app/stages/stage_names.h"
#include "app/stages/transfer.h"

namespace vergence {
namespace {

Findings notices_on_sequence(const MatchResult& result, const Extras& extras) {
  const SequenceFacts& facts = result.sequence;
  Findings notices;
  if (!facts.is_first && result.parameters.is_on(keys::kTemporalFrames) && facts.steadied_by == 0) {
    notices.push_back(
        result.pair->geometry
            ? Finding{"not_steadied",
                      "Where the camera's motion is lost, as at a cut, a frame is not steadied."}
            : Finding{"not_steadied",
                      "Without a calibration, a frame is steadied only while the camera stands still.",
                      Severity::Warning, result.pair->why_no_metres.remedies});
  }
  const bool has_rate = result.parameters.is_on(keys::kObjectsRate);
  if (extras.obstacles && !extras.still && facts.motion && !facts.time_s && !has_rate)
    notices.push_back({"no_frame_rate",
                       "The frames have no time stamps, so objects have no speed.",
                       Severity::Warning,
                       {{"rate"}}});
  if (extras.obstacles && facts.time_s && has_rate)
    notices.push_back(
        {"rate_unused", "The frames have time stamps, which count in place of the given frame rate."});
  return notices;
}

/// The device's maps go, unless they were wanted.
SharedResult finished(MatchResult result, const SharedPair& pair, const Extras& extras) {
  result.pair = pair;
  if (!extras.stays_on_device) result.on_device = nullptr;
  if (!extras.confidence) result.confidence.release();
  result.total_ms = total_time_of(result.stages);
  return std::make_shared<const MatchResult>(std::move(result));
}

/// What to ask of the matcher, so that the filter and the stixels can follow.
Extras extras_before_filter(Extras extras, const Parameters& parameters) {
  extras.confidence |= parameters.refines();
  extras.stixels = false;
  extras.keeps_device_maps = true;
  return extras;
}

Extras extras_of_matcher(const Extras& extras, const Parameters& parameters) {
  if (earlier_frames_needed(parameters, extras) == 0) return extras;
  Extras wanted = extras_before_filter(extras, parameters);
  // Without the filter, the stixels are among the matcher's own cached stages.
  const bool is_filtered = parameters.is_on(keys::kTemporalFrames);
  wanted.stixels = extras.stixels && !is_filtered;
  wanted.depth = extras.depth && !is_filtered;
  return wanted;
}

}  // namespace

SharedStart start_match(FramesInFlight& in_flight, const SharedPair& pair, const Parameters& parameters,
                        const Extras& extras) {
  return in_flight.start(pair, parameters, extras_of_matcher(extras, parameters));
}

void SequencePipeline::restart() {
  history_.clear();
  input_.reset();
  count_ = 0;
  last_ = {};
}

SharedResult SequencePipeline::match(const SharedInput& input, const Frame& frame, const Request& request) {
  const Source& source = *input->source();
  if (input_.lock() != input || (!source.is_live && !source.is_sequence)) restart();
  input_ = input;
  const Moment moment{frame.pair, frame.time_s, request.parameters.range(), frame.started};
  if (source.is_live) return match_next(moment, request, frame.time_s && frame.time_s == last_.time_s);
  if (!source.is_sequence) return match_next(moment, request);
  const auto fetch = [weak = input_, policy = request.range_policy](size_t index) {
    Moment earlier;
    failure_of([&, owner = weak.lock()] {
      const Frame read = owner->frame(index);
      const std::optional<RangeEstimate> own = owner->range_for(read, policy);
      earlier = {read.pair, read.time_s, own ? std::optional(own->range) : std::nullopt};
    });
    return earlier;
  };
  return match_moment(frame.index, moment, fetch, request);
}

SharedResult SequencePipeline::match_next(const Moment& moment, const Request& request, bool replaces_last) {
  if (count_ == 0 || !(replaces_last || moment.pair->id == last_.pair->id)) ++count_;
  last_ = moment;
  return match_moment(
      count_ - 1, moment, [](size_t) { return Moment(); }, request);
}

SharedResult SequencePipeline::match_single(const Moment& moment, const Parameters& parameters,
                                            const Extras& extras) {
  const Extras wanted = extras_of_matcher(extras, parameters);
  if (SharedResult ahead = take_started(moment.started, device_, *moment.pair, parameters, wanted))
    return ahead;
  return pipeline_.match(wanted.keeps_device_maps ? also_on_device(device_, moment.pair) : moment.pair,
                         parameters, wanted);
}

SharedResult SequencePipeline::match_moment(size_t number, const Moment& moment, const History::Fetch& fetch,
                                            const Request& request) {
  const Parameters& parameters = request.parameters;
  const Extras& extras = request.extras;
  if (earlier_frames_needed(parameters, extras) == 0) return match_single(moment, parameters, extras);
  history_.set_parameters(parameters, request.range_policy != RangePolicy::Fixed);
  history_.set_present(number, moment, fetch);

  const bool is_filtered = parameters.is_on(keys::kTemporalFrames);
  MatchResult result = *match_single(moment, parameters, extras);
  result.sequence = {number, moment.time_s, number == 0};
  const auto follow_camera = [&] {
    const size_t first =
        number - std::min<size_t>(number, std::max(1, parameters.integer(keys::kTemporalFrames)));
    if (first < number && !(history_.is_up_to_date(first, {}) && history_.is_up_to_date(number - 1, {}))) {
      timed(result, stages::kEarlierFrames, [&] {
        for (size_t earlier = first; earlier < number; ++earlier) history_.frame(earlier);
      });
    }
    timed(result, stages::kMotion, [&] {
      history_.take_maps(number, result);
      if (result.stixels) history_.take_stixels(number, result.stixels);
      const std::optional<cv::Affine3d> motion = history_.motion(number);
      if (moment.pair->geometry) result.sequence.motion = motion;
    });
  };
  if (is_filtered) {
    follow_camera();
    add_steady_map(result, extras);
  }
  if (request.on_delay && number > 0 && !history_.is_up_to_date(number - 1, extras)) {
    const SharedResult maps = finished(result, moment.pair, extras);
    if (!request.on_delay(maps)) return nullptr;
  }
  if (!is_filtered) follow_camera();
  add_facts(result, extras);
  // The next frame may come on another thread, whose stream would not wait for this one's.
  if (!extras.stays_on_device) device_.wait();
  return finished(std::move(result), moment.pair, extras);
}

void SequencePipeline::timed(MatchResult& result, const std::string& stage,
                             const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  result.stages.push_back({stage, elapsed.count()});
}

void SequencePipeline::put_steady_map(MatchResult& result, const DisparityMap& steady, const Extras& extras) {
  const DeviceMaps& raw = *result.on_device;
  DeviceMaps maps{steady.shared(), raw.outliers.shared(), raw.confidence.shared(), {}};
  if (extras.margin) maps.margin = widen_margins(device_, raw.margin, raw.disparity, steady);
  if (!extras.stays_on_device) result.disparity = download(steady);
  if (!extras.stays_on_device && extras.margin) result.margin = download(maps.margin);
  result.on_device = std::make_shared<const DeviceMaps>(std::move(maps));
}

void SequencePipeline::add_steady_map(MatchResult& result, const Extras& extras) {
  const size_t number = result.sequence.number;
  timed(result, stages::kTemporal, [&] { put_steady_map(result, history_.steady_map(number), extras); });
  result.sequence.steadied_by = static_cast<int>(history_.voters(number).size());
  result.map_stages.push_back(stages::kTemporal);
  for (PixelProbe& probe : result.probes) {
    probe.values.push_back({stages::kTemporal, result.disparity(probe.pixel)});
    probe.earlier = history_.explain(number, probe.pixel);
  }
  if (extras.stixels) result.stixels = history_.stixels(number, &result.stages);
}

void SequencePipeline::add_facts(MatchResult& result, const Extras& extras) {
  SequenceFacts& facts = result.sequence;
  if (extras.flicker)
    timed(result, stages::kFlicker, [&] { facts.flicker = history_.flicker(facts.number); });
  if (extras.obstacles && result.pair->geometry) {
    timed(result, stages::kObjects, [&] { facts.obstacles = history_.obstacles(facts.number).obstacles(); });
    if (extras.still) facts.still = history_.still_pixels(facts.number);
  }
  add_new(result.notices, notices_on_sequence(result, extras));
}

SharedResult SequencePipeline::complete(const MatchResult& result, const Extras& extras) {
  const bool is_steadied = result.sequence.steadied_by > 0;
  MatchResult again = *pipeline_.match(
      result.pair, result.parameters, is_steadied ? extras_before_filter(extras, result.parameters) : extras);
  again.sequence = result.sequence;
  if (is_steadied) {
    put_steady_map(
        again, result.on_device ? result.on_device->disparity.shared() : upload(device_, result.disparity),
        extras);
    if (extras.stixels) pipeline_.add_stixels(again);
  }
  return finished(std::move(again), result.pair, extras);
}

}  // namespace vergence
