#pragma once

#include <QLayout>

namespace vergence {

/// Sets widgets from left to right, and starts a new line where the next would not fit.
class FlowLayout : public QLayout {
 public:
  using QLayout::QLayout;
  ~FlowLayout() override { qDeleteAll(items_); }

  void addItem(QLayoutItem* item) override { items_.append(item); }
  int count() const override { return static_cast<int>(items_.size()); }
  QLayoutItem* itemAt(int index) const override { return items_.value(index); }
  QLayoutItem* takeAt(int index) override { return index < count() ? items_.takeAt(index) : nullptr; }
  Qt::Orientations expandingDirections() const override { return {}; }
  QSize sizeHint() const override { return {}; }
  bool hasHeightForWidth() const override { return true; }
  int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
  void setGeometry(const QRect& area) override;

 private:
  /// Returns the height that the lines take, and only moves the widgets if it is told to.
  int arrange(const QRect& area, bool moves) const;

  QList<QLayoutItem*> items_;
};

}  // namespace vergence
