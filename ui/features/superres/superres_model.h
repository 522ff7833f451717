#pragma once

#include "app/jobs/clip_loop.h"
#include "ui/features/superres/superres_picture.h"
#include "ui/model/workbench.h"
#include "ui/work/latest_job.h"

namespace vergence {

/// Holds what super-resolution is asked for, runs it, and keeps its latest picture.
class SuperresModel : public ViewTask {
  Q_OBJECT

 public:
  SuperresModel(const View& view, Workbench& workbench);

  /// The camera as the window names it, which is after any swap of the views.
  Camera camera() const { return camera_; }
  void set_camera(Camera camera);
  /// The part to rebuild, in the frame's pixels. An empty region means the whole frame.
  QRect region() const { return region_; }
  void set_region(const QRect& region);

  /// The request for the present frame. An input must be open.
  SuperresRequest request() const;
  /// The result of the present request, or null if it has not been solved to the end.
  SharedSuperres finished() const;
  /// Exports the finished result, which it waits for or computes.
  void start_export(ClipExport job);

  void start() override;
  void forget_result() override { finished_.reset(); }
  bool is_up_to_date() const override { return finished() != nullptr; }
  bool has_picture() const override { return shown_ != nullptr; }
  QString describe_pixel(QPoint pixel) const override { return describe_superres_pixel(*shown_, pixel); }
  QString timing_text() const override;

  /// The latest picture, or null until the first frame has been rendered.
  const SharedSuperresPicture& shown() const { return shown_; }
  const Worker& worker() const override { return render_job_.worker(); }

 signals:
  void shown_changed();

 private:
  void start_solving(const SuperresRequest& request, bool shows_progress);
  void adopt(const SharedSuperres& result);
  void render(const SuperresRequest& request, const SharedSuperres& result);

  Workbench& workbench_;
  InputModel& input_;
  std::atomic<bool> is_progress_queued_ = false;
  Camera camera_ = Camera::Left;
  QRect region_;
  /// The solver keeps a source's frames, so each pair of live cameras is made a source of its own.
  SharedSource live_pair_;
  SuperresRequest rendered_;
  SharedSuperres finished_;
  SharedSuperresPicture shown_;
  SuperresPresenter presenter_;  // Only the render job's thread uses it.
  LatestJob render_job_;
};

}  // namespace vergence
