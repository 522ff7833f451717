#pragma once

#include <QWidget>

class QBoxLayout;

namespace vergence {

/// Has the snapshots and their table beside the picture, or under it where they would leave it no room.
class ComparePage : public QWidget {
 public:
  ComparePage(QLayout* picture, QWidget* snapshots, QWidget* table);

  QSize minimumSizeHint() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QLayout* picture_;
  QWidget* snapshots_;
  QBoxLayout* whole_;
  QBoxLayout* details_;
};

}  // namespace vergence
