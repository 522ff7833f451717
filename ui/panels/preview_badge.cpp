#include "ui/panels/preview_badge.h"

#include <QLabel>

namespace vergence {

QWidget* make_preview_badge(Workbench& workbench) {
  auto* badge = new QLabel;
  badge->setObjectName("preview_badge");
  badge->setStyleSheet(
      "background: #f5c451; color: #1c1c1e; border-radius: 5px; margin: 6px; padding: 5px 10px");
  badge->setAttribute(Qt::WA_TransparentForMouseEvents);
  badge->setMinimumWidth(1);
  badge->hide();
  const auto follow = [&workbench, badge] {
    badge->setVisible(workbench.shows_preview());
    if (badge->isHidden()) return;
    badge->setText(QString("<b>Preview</b> at 1/%1 size. The full result follows.")
                       .arg(workbench.shown()->result->reduction));
  };
  QObject::connect(&workbench, &Workbench::shown_changed, badge, follow);
  QObject::connect(&workbench, &Workbench::view_settings_changed, badge, follow);
  return badge;
}

}  // namespace vergence
