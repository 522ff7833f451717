#pragma once

#include <QFrame>

class QLabel;

namespace vergence {

/// One message above the images, until it is dismissed or replaced.
class Banner : public QFrame {
  Q_OBJECT

 public:
  Banner();

  void show_error(const QString& sentence);
  void show_hint(const QString& sentence);
  /// Empty while nothing is shown.
  QString text() const;

 private:
  void show_message(const QString& sentence, QColor background, QColor foreground);

  QLabel* label_;
};

}  // namespace vergence
