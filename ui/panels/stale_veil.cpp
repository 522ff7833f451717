#include "ui/panels/stale_veil.h"

#include <QLabel>

namespace vergence {

QWidget* make_stale_veil(Workbench& workbench) {
  auto* veil = new QLabel;
  veil->setObjectName("stale_veil");
  veil->setStyleSheet("background: rgba(36, 37, 40, 120)");
  veil->setAttribute(Qt::WA_TransparentForMouseEvents);
  veil->hide();
  QObject::connect(&workbench, &Workbench::stale_changed, veil,
                   [&workbench, veil] { veil->setVisible(workbench.is_stale()); });
  return veil;
}

}  // namespace vergence
