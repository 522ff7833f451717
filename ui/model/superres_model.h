#pragma once

#include "ui/model/input_model.h"
#include "ui/model/matcher.h"
#include "ui/model/parameter_model.h"
#include "ui/model/superres_picture.h"

namespace vergence {

/// What super-resolution is asked for, and the latest picture of it.
class SuperresModel : public QObject {
  Q_OBJECT

 public:
  SuperresModel(InputModel& input, const ParameterModel& model, Matcher& matcher);
  ~SuperresModel() override { painter_.drop_waiting(); }

  /// As the window names them, which is after any swap.
  Camera camera() const { return camera_; }
  void set_camera(Camera camera);
  /// In the frame's pixels; empty means all.
  QRect region() const { return region_; }
  void set_region(const QRect& region);

  /// That of the present frame, which must exist.
  SuperresRequest request() const;
  /// The result of the present request, or null if it has not been solved to the end.
  SharedSuperres finished() const;
  /// Solves the present request, unless that has been done.
  void solve();
  void forget_result() { finished_.reset(); }

  /// Null until the first frame.
  const SharedSuperresPicture& shown() const { return shown_; }
  const Worker& worker() const { return painter_; }

 signals:
  /// The camera or the region.
  void edited();
  void shown_changed();

 private:
  void adopt(const SharedSuperres& result);
  void paint(const SuperresRequest& request, const SharedSuperres& result);

  InputModel& input_;
  const ParameterModel& model_;
  Matcher& matcher_;
  Camera camera_ = Camera::Left;
  QRect region_;
  SuperresRequest painted_;
  SharedSuperres finished_;
  SharedSuperresPicture shown_;
  SuperresPresenter presenter_;  // On the painter's thread only.
  Worker painter_;
};

}  // namespace vergence
