#pragma once

#include "app/input/read_ahead.h"
#include "ui/model/playhead.h"
#include "ui/work/worker.h"

namespace vergence {

inline const QString kNeedsTwoViews = "This needs two views, and the input has only one.";

/// The open input and its present frame. All reading is on other threads, and what fails changes nothing.
class InputModel : public QObject {
  Q_OBJECT

 public:
  explicit InputModel(RangePolicy policy);
  ~InputModel() override;

  /// Opens an input. If only the user can pair it, layout_unclear() is emitted instead.
  void open(OpenRequest request);
  /// Opens cameras that have begun to send. Their request has no paths.
  void open_live(const SharedSource& cameras, const InputOptions& options);
  /// Reads the present frame anew, which for cameras gives their newest.
  void refresh_frame();
  /// Reads the cameras' newest pair for the next refresh_frame, and leaves the present frame as it is.
  void read_next_live_frame();
  /// The frame that is to follow the present one, if that has been read.
  OpenFrame* next_frame() { return next_ && frame_ && next_->input == frame_->input ? &*next_ : nullptr; }
  /// Takes an input that was read elsewhere, as a project's is.
  void adopt_input(const OpenRequest& request, const OpenedInput& input, RangePolicy policy,
                   GivenTruths truths = {}, bool is_as_saved = false);
  /// Whether the input came from a project, whose choices are to be left alone.
  bool is_as_saved() const { return is_as_saved_; }
  /// Sets whether requests from now on are taken as two views or as one camera's frames.
  void set_expectation(Expect expect) { expect_ = expect; }
  /// Reads the same source again, with another camera or other corrections. `notices` are said once that has
  /// worked.
  void edit_options(const std::function<void(InputOptions&)>& edit, const Findings& notices = {});
  void swap_views();

  /// Replaces the present frame's truth and mask. If their encoding is unclear, truth_unclear() is emitted
  /// instead.
  void open_truth(const TruthFiles& files);
  void open_mask(const Path& path);
  void close_truth() { replace_truth(nullptr); }

  /// Estimates the present frame's disparity range, and emits range_found().
  void find_range();
  /// From now until the next input, frames bring no range of their own.
  void keep_range() { range_policy_ = RangePolicy::Fixed; }
  RangePolicy range_policy() const { return range_policy_; }

  /// The present frame, or null until something has been opened.
  const SharedFrame& frame() const { return frame_; }
  bool has_one_view() const { return frame_ && frame_->input->source()->has_one_view; }
  /// Whether its frames follow one another in time.
  bool is_over_time() const {
    return is_live() || (frame_ && frame_->input->source()->is_sequence && frame_->input->size() > 1);
  }
  bool is_live() const { return frame_ && frame_->input->source()->is_live; }
  /// What was opened, with the options that were last asked for and have not failed.
  const OpenRequest& request() const { return request_; }
  const GivenTruths& given_truths() const { return given_truths_; }
  Playhead& playhead() { return playhead_; }
  const Worker& worker() const { return reader_; }

 signals:
  void opened();
  /// The options have changed. This comes before the frame that was read with them, or after they have
  /// failed.
  void options_changed();
  void frame_changed();
  void next_frame_read();
  void truth_changed();
  void range_found(vergence::DisparityRange range);
  void layout_unclear(const vergence::LayoutQuestion& question);
  /// The files can be opened once the user has given a scale, or has confirmed the format.
  void truth_unclear(const vergence::TruthFiles& files, vergence::DisparityFormat likely);
  void noticed(const QString& sentence, const vergence::Remedies& remedies = {});
  void failed(const QString& sentence, const vergence::Remedies& remedies = {});

 private:
  void adopt_options(const OpenFrame& frame, const Findings& notices);
  void adopt_frame(OpenFrame frame, Findings notices = {});
  void hold_next_frame(const OpenFrame& frame);
  void replace_truth(const SharedTruth& truth);
  void retire_read_ahead();
  void fetch();
  /// An early frame becomes the next one, unless its turn has come meanwhile.
  void fetch_frame(size_t index, bool is_early);
  void say(const Findings& notices);

  RangePolicy policy_on_opening_;
  RangePolicy range_policy_;
  OpenRequest request_;
  SharedFrame frame_;
  std::optional<OpenFrame> next_;
  GivenTruths given_truths_;
  Playhead playhead_;
  std::shared_ptr<ReadAhead> read_ahead_;
  Expect expect_ = Expect::StereoOrSingle;
  bool is_as_saved_ = false;
  bool is_fetching_ = false;
  int edits_under_way_ = 0;
  Worker reader_;
};

}  // namespace vergence
