#include "ui/features/tune/tune_feature.h"

#include <QDockWidget>
#include <QMenu>
#include <QTabWidget>

#include "ui/features/tune/auto_tune_page.h"
#include "ui/features/tune/frames_page.h"
#include "ui/features/tune/sweep_page.h"
#include "ui/model/text.h"
#include "ui/panels/parameter_panel.h"
#include "ui/panels/parameter_row.h"

namespace vergence {
namespace {

using ShowToolPage = std::function<void(ToolPage*)>;

void offer_sweep_on(ParameterRow& row, SweepPage& page, const Parameters& present, const ShowToolPage& show) {
  row.setContextMenuPolicy(Qt::CustomContextMenu);
  QObject::connect(&row, &QWidget::customContextMenuRequested, &page,
                   [&row, &page, &present, show](QPoint place) {
                     auto* menu = new QMenu(&row);
                     menu->setAttribute(Qt::WA_DeleteOnClose);
                     const auto add = [&](const std::string& text, bool as_second) {
                       menu->addAction(to_qt(text), &page, [&row, &page, show, as_second] {
                         show(&page);
                         page.sweep(row.parameter(), as_second);
                       });
                     };
                     add("Sweep " + row.parameter().label, false);
                     const Parameter* first = page.first_parameter();
                     if (first != nullptr && first != &row.parameter() && present.applies(*first))
                       add("Sweep " + first->label + " and " + row.parameter().label, true);
                     menu->popup(row.mapToGlobal(place));
                   });
}

}  // namespace

void add_tuning(MainWindow& window, Snapshots& snapshots) {
  Workbench& workbench = window.workbench();
  auto* tune = new AutoTunePage(workbench);
  auto* sweep = new SweepPage(workbench);
  auto* frames = new FramesPage(workbench, snapshots);
  auto* tabs = new QTabWidget;
  tabs->setDocumentMode(true);
  tabs->addTab(tune, "Auto-tune");
  tabs->addTab(sweep, "Sweep");
  tabs->addTab(frames, "Frames");
  tabs->setMinimumWidth(tabs->fontMetrics().horizontalAdvance('n') * 40);
  QDockWidget* dock = window.add_dock("Tuning", tabs, Qt::LeftDockWidgetArea);
  dock->hide();

  const auto show = [dock, tabs](ToolPage* page) {
    dock->show();
    dock->raise();
    tabs->setCurrentWidget(page);
    page->setFocus(Qt::ShortcutFocusReason);  // So that Space presses its button, and does not play.
  };
  for (ToolPage* page : std::array<ToolPage*, 3>{tune, sweep, frames})
    QObject::connect(&window, &MainWindow::closed, &page->job(), &DeviceJob::cancel);
  for (ParameterRow* row : window.parameter_panel().rows()) {
    if (row->parameter().is_for_matching() && !row->parameter().is_file())
      offer_sweep_on(*row, *sweep, workbench.model().parameters(), show);
  }

  const auto score_frames = [show, frames] {
    show(frames);
    frames->start_if_needed();
  };
  window.add_actions(for_matching_views(
      workbench, {{"&Tools", "Auto-&tune…", shortcuts("Ctrl+T"), [show, tune] { show(tune); }},
                  {"&Tools", "S&weep…", shortcuts("Ctrl+Shift+T"), [show, sweep] { show(sweep); }},
                  {"&Tools", "Score All &Frames", shortcuts("Ctrl+Shift+L"), score_frames},
                  {"&Tools", ""}}));
}

}  // namespace vergence
