#pragma once

#include <QFrame>
#include <functional>

class QHBoxLayout;
class QLabel;

namespace vergence {

/// One message over the images, until it is dismissed or replaced.
class Banner : public QFrame {
  Q_OBJECT

 public:
  Banner();

  void show_error(const QString& sentence);
  void show_warning(const QString& sentence);
  void show_hint(const QString& sentence);
  /// Adds a button to the present message. Its object name is its text.
  void offer(const QString& text, const std::function<void()>& run);
  /// The present message, which is empty while the banner is hidden.
  QString text() const;

 signals:
  void dismissed();

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void show_message(const QString& sentence, QColor accent);

  QLabel* label_;
  QHBoxLayout* offers_;
  QColor accent_;
};

}  // namespace vergence
