#include "ui/panels/findings_strip.h"

#include <QVBoxLayout>

#include "ui/model/text.h"
#include "ui/panels/remedy_buttons.h"
#include "ui/widgets/banner.h"

namespace vergence {

FindingsStrip::FindingsStrip(InputChecker& checker, std::function<void()> show_camera_dialog)
    : checker_(checker), show_camera_dialog_(std::move(show_camera_dialog)) {
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins({});
  lines->setSpacing(0);
  setAccessibleName("Input check");
  connect(&checker, &InputChecker::findings_changed, this, &FindingsStrip::refresh);
  refresh();
}

void FindingsStrip::refresh() {
  for (Banner* line : findChildren<Banner*>()) {
    line->setParent(nullptr);
    line->deleteLater();  // This may be inside a click on one of its buttons.
  }
  const Findings findings = checker_.findings();
  for (const Finding& finding : findings) {
    auto* line = new Banner;
    line->setObjectName(to_qt(finding.id));
    layout()->addWidget(line);
    line->show_warning(to_qt(finding.message));
    offer_remedies(*line, finding.remedies, checker_, show_camera_dialog_);
    connect(line, &Banner::dismissed, this, [this, id = finding.id] { checker_.dismiss(id); });
  }
  setHidden(findings.empty());
}

}  // namespace vergence
