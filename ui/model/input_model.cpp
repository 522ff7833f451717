#include "ui/model/input_model.h"

#include <QThread>

#include "app/core/failure.h"
#include "ui/model/rig_memory.h"
#include "ui/model/text.h"

namespace vergence {

InputModel::InputModel(RangePolicy policy) : policy_on_opening_(policy), range_policy_(policy) {
  connect(&reader_, &Worker::failed, this, &InputModel::failed);
  connect(&playhead_, &Playhead::changed, this, &InputModel::fetch);
}

InputModel::~InputModel() {
  reader_.drop_waiting();
}

void InputModel::open(OpenRequest request) {
  request.expect = expect_;
  playhead_.set_playing(false);
  reader_.post([this, request, policy = policy_on_opening_, rigs = remembered_rigs()]() -> Worker::Delivery {
    try {
      return [this, request,
              input = open_with_known_rig(open_requested_source(request), request, policy, rigs)] {
        adopt_input(request, input, policy_on_opening_);
      };
    } catch (const Error& failure) {
      const std::optional<LayoutQuestion> question = layout_question(request, failure);
      if (!question) throw;
      return [this, question] { emit layout_unclear(*question); };
    }
  });
}

void InputModel::open_live(const SharedSource& cameras, const InputOptions& options) {
  playhead_.set_playing(false);
  reader_.post([this, cameras, options, policy = policy_on_opening_, rigs = remembered_rigs()] {
    return [this, input = open_with_known_rig(cameras, {.paths = {}, .options = options}, policy, rigs)] {
      adopt_input({}, input, policy_on_opening_);
    };
  });
}

void InputModel::refresh_frame() {
  if (is_live() && next_frame() != nullptr) return adopt_frame(*std::exchange(next_, std::nullopt));
  reader_.post([this, input = frame_->input, index = frame_->index, policy = range_policy_] {
    return [this, frame = with_range(input, input->frame(index), policy)] {
      if (frame.input == frame_->input) adopt_frame(frame);
    };
  });
}

void InputModel::read_next_live_frame() {
  reader_.post([this, input = frame_->input, policy = range_policy_] {
    return [this, frame = with_range(input, input->frame(0), policy)] { hold_next_frame(frame); };
  });
}

void InputModel::hold_next_frame(const OpenFrame& frame) {
  if (frame.input != frame_->input) return;
  next_ = frame;
  emit next_frame_read();
}

void InputModel::adopt_input(const OpenRequest& request, const OpenedInput& input, RangePolicy policy,
                             GivenTruths truths, bool is_as_saved) {
  is_as_saved_ = is_as_saved;
  const Source& source = *input.frame.input->source();
  request_ = request;
  if (source.has_one_view) request_.source = kSingleView;
  request_.options = input.frame.input->options();
  range_policy_ = policy;
  given_truths_ = std::move(truths);
  if (input.given_truth) given_truths_[input.frame.index] = input.given_truth;
  if (request_.options.camera != CameraOptions()) remember_rig(input.frame);
  frame_.reset();
  retire_read_ahead();
  playhead_.reset(source, input.frame.index, input.unreadable);
  emit opened();

  Findings notices = source.notices;
  if (!input.unreadable.empty())
    notices.push_back({"frame_skipped",
                       "A frame is skipped. " + input.unreadable.begin()->second.toStdString(),
                       Severity::Error});
  add_new(notices, input.notices);
  adopt_frame(input.frame, notices);
  if (input.failure) emit failed(to_qt(input.failure->message), input.failure->remedies);
}

void InputModel::edit_options(const std::function<void(InputOptions&)>& edit, const Findings& notices) {
  if (!frame_) return emit failed("Open a pair first.");
  if (has_one_view())
    return emit failed("Calibration and corrections need two views, and the input has only one.");
  // A focal length from the command line belongs to the size that it was first used with.
  CameraOptions& camera = request_.options.camera;
  if (camera.focal_px && !camera.typed_for) camera.typed_for = frame_->pair->camera.typed_for;
  edit(request_.options);
  ++edits_under_way_;
  reader_.post([this, source = frame_->input->source(), options = request_.options, index = frame_->index,
                policy = range_policy_, notices] {
    std::optional<OpenFrame> frame;
    const std::optional<Finding> failure = fault_of([&] {
      const auto input = std::make_shared<const Input>(source, options);
      frame = with_range(input, input->frame(index), policy);
    });
    return [this, source, frame, failure, notices] {
      --edits_under_way_;
      if (source != frame_->input->source()) return;
      if (edits_under_way_ == 0) request_.options = (frame ? *frame : *frame_).input->options();
      emit options_changed();
      if (frame) return adopt_options(*frame, notices);
      if (failure) emit failed(to_qt(failure->message), failure->remedies);
    };
  });
}

void InputModel::adopt_options(const OpenFrame& frame, const Findings& notices) {
  // Truth is the left view's, so it outlives only what leaves that view alone.
  const Corrections& before = frame_->input->options().corrections;
  const Corrections& after = frame.input->options().corrections;
  if (before.swap != after.swap || before.rectify != after.rectify ||
      frame.rig->is_resampled != frame_->rig->is_resampled ||
      frame.rig->is_exchanged != frame_->rig->is_exchanged)
    given_truths_.clear();
  retire_read_ahead();
  if (frame_->input->options().camera != frame.input->options().camera) remember_rig(frame);
  adopt_frame(frame, notices);
}

void InputModel::swap_views() {
  edit_options([](InputOptions& options) {
    options.corrections.swap = !options.corrections.swap;
    options.corrections.shift = 0 - options.corrections.shift;
    options.truth = {};
  });
}

void InputModel::adopt_frame(OpenFrame frame, Findings notices) {
  if (given_truths_.contains(frame.index)) frame.truth = given_truths_.at(frame.index);
  if (range_policy_ == RangePolicy::Fixed) frame.range.reset();
  // The input check has lines of its own for the rig's warnings.
  const auto hints_of = [](const OpenFrame& each) {
    Findings hints = each.notices;
    std::ranges::copy_if(each.rig->findings, std::back_inserter(hints),
                         [](const Finding& finding) { return finding.severity == Severity::Info; });
    if (each.range) add_new(hints, each.range->notices);
    return hints;
  };
  if (!frame_ || frame_->input != frame.input || hints_of(*frame_) != hints_of(frame))
    add_new(notices, hints_of(frame));
  frame_ = std::make_shared<const OpenFrame>(std::move(frame));
  emit frame_changed();

  say(notices);
  fetch();
}

void InputModel::retire_read_ahead() {
  next_.reset();
  // It waits for its threads as it goes, which the UI thread must not.
  if (read_ahead_) reader_.post([retired = std::move(read_ahead_)] { return [] {}; });
}

void InputModel::say(const Findings& notices) {
  Remedies remedies;
  for (const Finding& notice : notices) std::ranges::copy(notice.remedies, std::back_inserter(remedies));
  if (!notices.empty()) emit noticed(messages_of(notices).join(' '), remedies);
}

void InputModel::fetch() {
  if (is_fetching_ || !frame_ || is_live()) return;
  const size_t index = playhead_.position();
  if (frame_->index != index) {
    if (!playhead_.unreadable().contains(index)) fetch_frame(index, false);
    return;
  }
  const std::vector<size_t> upcoming = playhead_.upcoming();
  if (!playhead_.is_playing() || upcoming.empty()) return next_.reset();
  if (!next_ || next_->index != upcoming.front()) fetch_frame(upcoming.front(), true);
}

void InputModel::fetch_frame(size_t index, bool is_early) {
  is_fetching_ = true;
  std::optional<OpenFrame> known = std::exchange(next_, std::nullopt);
  if (known && known->index != index) known.reset();
  if (!read_ahead_) {
    const int spare_cores = std::clamp(QThread::idealThreadCount() / 2, 1, 4);
    read_ahead_ =
        std::make_shared<ReadAhead>(frame_->input, frame_->input->source()->reads_in_order ? 1 : spare_cores);
  }
  reader_.post([this, index, input = frame_->input, read_ahead = read_ahead_, upcoming = playhead_.upcoming(),
                policy = range_policy_, known, is_early] {
    std::optional<OpenFrame> frame = known;
    const QString failure = to_qt(failure_of([&] {
      if (!frame) frame = with_range(input, read_ahead->get(index, upcoming), policy);
    }));
    return [this, index, input, frame, failure, is_early] {
      is_fetching_ = false;
      if (input != frame_->input) return fetch();
      if (frame && is_early && index != playhead_.position()) {
        if (playhead_.is_playing()) hold_next_frame(*frame);
        return fetch();
      }
      if (frame) return adopt_frame(*frame);
      playhead_.note_unreadable(index, failure);
      emit noticed("A frame is skipped. " + failure);
    };
  });
}

void InputModel::find_range() {
  if (!frame_) return;
  reader_.post([this, frame = frame_] {
    return [this, frame, estimate = frame->input->range_for(*frame, RangePolicy::Automatic)] {
      if (frame->input != frame_->input || !estimate) return;
      emit range_found(estimate->range);
      say(estimate->notices);
    };
  });
}

void InputModel::open_truth(const TruthFiles& files) {
  if (!frame_) return emit failed("Open a pair before its ground truth.");
  if (has_one_view()) return emit failed("Ground truth needs two views, and the input has only one.");
  playhead_.set_playing(false);
  reader_.post([this, files, pair = frame_->pair]() -> Worker::Delivery {
    try {
      return [this, pair, truth = read_truth(files, pair->size())] {
        if (pair == frame_->pair) replace_truth(truth);
      };
    } catch (const UnclearEncoding& unclear) {
      return [this, files, likely = unclear.likely] { emit truth_unclear(files, likely); };
    }
  });
}

void InputModel::open_mask(const Path& path) {
  if (!frame_ || !frame_->truth) return emit failed("Open the ground truth before its mask.");
  TruthFiles files = frame_->truth->files;
  files.mask = path;
  open_truth(files);
}

void InputModel::replace_truth(const SharedTruth& truth) {
  if (!frame_) return;
  OpenFrame frame = *frame_;
  frame.truth = given_truths_[frame.index] = truth;
  frame_ = std::make_shared<const OpenFrame>(std::move(frame));
  emit truth_changed();
}

}  // namespace vergence
