#include "ui/panels/findings_strip.h"

#include <QVBoxLayout>

#include "ui/model/text.h"
#include "ui/widgets/banner.h"

namespace vergence {

FindingsStrip::FindingsStrip(InputChecker& checker) : checker_(checker) {
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins({});
  lines->setSpacing(0);
  setAccessibleName("Input check");
  connect(&checker, &InputChecker::findings_changed, this, &FindingsStrip::refresh);
  refresh();
}

void FindingsStrip::refresh() {
  // In the order of PairFault::Fix.
  constexpr std::array kFixLabels = {"", "Swap", "Shift", "Rectify", "Widen", "Match Vertically"};
  for (Banner* line : findChildren<Banner*>()) {
    line->setParent(nullptr);
    line->deleteLater();  // This may be inside a click on one of its buttons.
  }
  const std::vector<PairFault> findings = checker_.findings();
  for (const PairFault& finding : findings) {
    auto* line = new Banner;
    line->setObjectName(to_qt(finding.id));
    layout()->addWidget(line);
    line->show_warning(to_qt(finding.message));
    if (finding.fix != PairFault::Fix::None) {
      line->offer(kFixLabels.at(static_cast<size_t>(finding.fix)),
                  [this, fix = finding.fix] { checker_.fix(fix); });
    }
    connect(line, &Banner::dismissed, this, [this, id = finding.id] { checker_.dismiss(id); });
  }
  setHidden(findings.empty());
}

}  // namespace vergence
