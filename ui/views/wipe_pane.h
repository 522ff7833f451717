#pragma once

#include <QAbstractSlider>

#include "ui/views/image_pane.h"

namespace vergence {

/// Shows two layers on either side of a line that can be dragged, each labelled with its title. The pane's
/// own layer gives the header, and shows dimmed wherever they do not reach.
class WipePane : public ImagePane {
  Q_OBJECT

 public:
  WipePane(Viewport& viewport, QWidget* parent);

  /// Sets the two layers. If either is null, the pane shows only its own layer.
  void compare(SharedLayer left, SharedLayer right);
  /// The line's column in this widget. The line keeps its place while the picture moves under it.
  int wipe_x() const;
  void move_wipe_to(double x);

 protected:
  QAbstractSlider& handle() const { return *handle_; }

  void paint_content(QPainter& painter) const override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void place_handle();
  void paint_side(QPainter& painter, const Layer& layer, const QRect& side, Qt::Alignment label_at) const;

  SharedLayer left_;
  SharedLayer right_;
  QAbstractSlider* handle_;
};

}  // namespace vergence
