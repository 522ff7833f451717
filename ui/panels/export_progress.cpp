#include "ui/panels/export_progress.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace vergence {

ExportProgress::ExportProgress(FrameExporter& exporter) {
  auto* count = new QLabel;
  auto* bar = new QProgressBar;
  bar->setFixedSize(100, 10);
  bar->setTextVisible(false);
  bar->setAccessibleName("Exporting");
  auto* cancel = new QToolButton;
  cancel->setText("Cancel");
  cancel->setAccessibleName("Cancel export");
  cancel->setAutoRaise(true);

  setObjectName("export_progress");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(count);
  layout->addWidget(bar);
  layout->addWidget(cancel);
  hide();

  connect(cancel, &QToolButton::clicked, &exporter, &FrameExporter::cancel);
  connect(&exporter, &FrameExporter::progressed, this, [count, bar](int done, int total) {
    count->setText(QString("Exported %1 of %2").arg(done).arg(total));
    bar->setMaximum(total);
    bar->setValue(done);
  });
  connect(&exporter.worker(), &Worker::busy_changed, this,
          [this, &exporter] { setVisible(exporter.worker().is_busy()); });
}

}  // namespace vergence
