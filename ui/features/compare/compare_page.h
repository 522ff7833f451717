#pragma once

#include <QWidget>

class QBoxLayout;

namespace vergence {

/// Puts the snapshots and their table beside the picture, or under it when the page is narrow.
class ComparePage : public QWidget {
 public:
  ComparePage(QLayout* picture, QWidget* snapshots, QWidget* table);

  QSize minimumSizeHint() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QLayout* picture_;
  QWidget* snapshots_;
  QWidget* table_;
  QBoxLayout* whole_;
  QBoxLayout* details_;
};

}  // namespace vergence
