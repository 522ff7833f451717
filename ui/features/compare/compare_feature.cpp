#include "ui/features/compare/compare_feature.h"

#include <QLabel>
#include <QStatusBar>
#include <QVBoxLayout>

#include "ui/features/compare/compare_bar.h"
#include "ui/features/compare/compare_figure.h"
#include "ui/features/compare/compare_page.h"
#include "ui/features/compare/compare_pane.h"
#include "ui/features/compare/compare_table.h"
#include "ui/features/compare/scene_grid.h"
#include "ui/features/compare/snapshot_panel.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/encoding_dialog.h"

namespace vergence {
namespace {

void ask_for_snapshot(MainWindow& window, Snapshots& snapshots) {
  window.workbench().input().playhead().set_playing(false);  // The frame in sight is the one that is meant.
  const QString file = ask_for_file(window, "Snapshot from File", kMapFilter);
  if (file.isEmpty()) return;
  snapshots.read(to_path(file));
  window.workbench().show_view(kCompareView);
}

void ask_for_snapshot_folder(MainWindow& window, Snapshots& snapshots) {
  window.workbench().input().playhead().set_playing(false);
  const QString folder = ask_for_folder(window, "Snapshot from Folder");
  if (folder.isEmpty()) return;
  snapshots.read_folder(to_path(folder));
  window.workbench().show_view(kCompareView);
}

void ask_for_snapshot_encoding(MainWindow& window, Snapshots& snapshots, const Path& file,
                               DisparityFormat likely) {
  if (const auto settled = ask_for_encoding(window, "Snapshot from File", {file}, likely))
    snapshots.read(file, settled->encoding);
}

void start_sgbm(MainWindow& window, Snapshots& snapshots) {
  window.workbench().input().playhead().set_playing(false);
  snapshots.run_sgbm();
  window.workbench().show_view(kCompareView);
  window.statusBar()->showMessage("Running OpenCV's SGBM…");
}

void delete_snapshot(Banner& banner, Snapshots& snapshots) {
  const SharedSnapshot deleted = snapshots.chosen();
  if (!deleted) return;
  banner.show_hint("Deleted '" + to_qt(deleted->name) + "'.");
  banner.offer("Put It Back", [&banner, &snapshots, deleted, position = snapshots.position()] {
    banner.hide();
    snapshots.insert(position, deleted);
  });
  snapshots.remove_chosen();
}

QWidget* make_compare_note(Comparer& comparer) {
  QLabel* note = make_plain_label("compare_note");
  note->setWordWrap(true);
  note->setContentsMargins(10, 3, 10, 3);
  QObject::connect(&comparer, &Comparer::shown_changed, note, [&comparer, note] {
    note->setText(comparer.shown() ? comparer.shown()->note : QString());
  });
  return note;
}

QWidget* make_snapshot_panel(MainWindow& window, Comparer& comparer) {
  Snapshots& snapshots = comparer.snapshots();
  auto* panel = new SnapshotPanel(comparer);
  QObject::connect(panel, &SnapshotPanel::file_wanted, panel, [&] { ask_for_snapshot(window, snapshots); });
  QObject::connect(panel, &SnapshotPanel::folder_wanted, panel,
                   [&] { ask_for_snapshot_folder(window, snapshots); });
  QObject::connect(panel, &SnapshotPanel::sgbm_wanted, panel, [&] { start_sgbm(window, snapshots); });
  QObject::connect(panel, &SnapshotPanel::deletion_wanted, panel,
                   [&] { delete_snapshot(window.banner(), snapshots); });
  return panel;
}

QWidget* make_compare_page(MainWindow& window, Comparer& comparer) {
  auto* pane = new ComparePane(comparer, window.panes().viewport());
  auto* picture = new QVBoxLayout;
  picture->addWidget(pane, 1);
  picture->addWidget(make_compare_note(comparer));
  auto* page = new ComparePage(picture, make_snapshot_panel(window, comparer), new CompareTable(comparer));
  page->setFocusProxy(pane);
  return page;
}

void connect_snapshots(MainWindow& window, Snapshots& snapshots) {
  QObject::connect(&snapshots, &Snapshots::added, &window, [&window](const QString& name) {
    const bool is_in_sight = window.workbench().view_settings().view == &kCompareView;
    emit window.workbench().saved("Added '" + name + (is_in_sight ? "'." : "'. Press 0 to compare with it."));
  });
  QObject::connect(&snapshots.worker(), &Worker::failed, window.statusBar(), &QStatusBar::clearMessage);
  // Queued, so that the worker is not busy for as long as the question stands.
  QObject::connect(
      &snapshots, &Snapshots::encoding_unclear, &window,
      [&](const Path& file, DisparityFormat likely) {
        ask_for_snapshot_encoding(window, snapshots, file, likely);
      },
      Qt::QueuedConnection);
}

}  // namespace

Comparer& add_comparing(MainWindow& window) {
  auto& comparer = *new Comparer(window.workbench(), &window);
  Snapshots& snapshots = comparer.snapshots();
  window.add_page(kCompareView, make_compare_page(window, comparer));
  add_compare_controls(window.display_bar(), comparer);
  window.set_figure_source(kCompareView, [&comparer] { return compare_figure(comparer); });
  window.add_export(scene_grid_export(comparer));
  connect_snapshots(window, snapshots);
  const auto can_add = [&snapshots] { return snapshots.can_add(); };
  window.add_actions(for_matching_views(
      window.workbench(),
      {{"&Tools", "Pin Snaps&hot", shortcuts("S"), [&snapshots] { snapshots.pin(); }, can_add},
       {"&Tools", "Snapshot from F&ile…", {}, [&] { ask_for_snapshot(window, snapshots); }, can_add},
       {"&Tools", "Snapshot from Fol&der…", {}, [&] { ask_for_snapshot_folder(window, snapshots); }, can_add},
       {"&Tools", "Snapshot from &OpenCV's SGBM", {}, [&] { start_sgbm(window, snapshots); }, can_add},
       {"&Tools", ""}}));
  return comparer;
}

}  // namespace vergence
