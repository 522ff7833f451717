#include "ui/features/compare/snapshot_panel.h"

#include <QHeaderView>
#include <QPushButton>
#include <QShortcut>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "ui/model/score_text.h"
#include "ui/model/text.h"
#include "ui/widgets/plain_list.h"

namespace vergence {
namespace {

class ReadOnlyColumn : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QWidget* createEditor(QWidget* /*parent*/, const QStyleOptionViewItem& /*option*/,
                        const QModelIndex& /*index*/) const override {
    return nullptr;
  }
};

QString pinned_score_text(const Snapshot& snapshot, const Metric& metric) {
  return snapshot.scores ? to_qt(metric.label) + " " + score_text(metric, *snapshot.scores) : QString();
}

QString snapshot_tooltip(const Snapshot& snapshot) {
  QStringList lines = {to_qt(snapshot.name), "Frame " + to_qt(snapshot.frame.name)};
  if (!snapshot.origin.empty()) lines << to_qt(snapshot.origin);
  if (snapshot.scores) {
    lines << "When it was taken:";
    for (const Metric& metric : kMetrics) lines << pinned_score_text(snapshot, metric);
  }
  return tooltip_of(lines.join('\n'));
}

}  // namespace

SnapshotPanel::SnapshotPanel(Comparer& comparer)
    : comparer_(comparer), snapshots_(comparer.snapshots()), list_(new QTreeWidget) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  auto* above = new QHBoxLayout;
  auto* below = new QHBoxLayout;
  layout->addLayout(above);
  adding_ = {add_button(*above, "pin_snapshot", "Pin", "Keep the result to compare with (S)",
                        [this] { snapshots_.pin(); }),
             add_button(*above, "read_snapshot", "File…", "Compare with another tool's disparity file",
                        [this] { emit file_wanted(); }),
             add_button(*above, "read_snapshot_folder", "Folder…",
                        "Compare with another tool's maps of all frames", [this] { emit folder_wanted(); }),
             add_button(*above, "run_sgbm", "SGBM", "Compare with OpenCV's StereoSGBM, over the same range",
                        [this] { emit sgbm_wanted(); })};
  layout->addWidget(list_);
  layout->addLayout(below);
  go_back_ =
      add_button(*below, "go_back", "Go Back", "Return to this snapshot's parameters; Ctrl+Z undoes that",
                 [this] { snapshots_.go_back(); });
  editing_ = {add_button(*below, "rename_snapshot", "Rename", "Rename this snapshot (F2)",
                         [this] { list_->editItem(list_->currentItem()); }),
              add_button(*below, "delete_snapshot", "Delete", "Delete this snapshot (Del)",
                         [this] { emit deletion_wanted(); })};
  set_up_list();
  connect(&snapshots_, &Snapshots::changed, this, &SnapshotPanel::show_list);
  connect(&comparer, &Comparer::shown_changed, this, &SnapshotPanel::show_state);
  show_state();
}

QPushButton* SnapshotPanel::add_button(QBoxLayout& line, const char* name, const QString& text,
                                       const QString& help, const std::function<void()>& run) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setMinimumWidth(fontMetrics().horizontalAdvance("Folder…") + 12);
  button->setToolTip(tooltip_of(help));
  button->setAccessibleDescription(help);
  connect(button, &QPushButton::clicked, this, run);
  line.addWidget(button);
  return button;
}

void SnapshotPanel::set_up_list() {
  set_up_plain_list(*list_, "snapshots", "Snapshots", 2);
  list_->setItemDelegateForColumn(1, new ReadOnlyColumn(list_));
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  list_->setMinimumHeight(3 * fontMetrics().height());
  connect(list_, &QTreeWidget::currentItemChanged, this,
          [this](QTreeWidgetItem* item) { snapshots_.choose(list_->indexOfTopLevelItem(item)); });
  connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
    snapshots_.rename(list_->indexOfTopLevelItem(item), item->text(0));
  });
  connect(new QShortcut(QKeySequence::Delete, list_, nullptr, nullptr, Qt::WidgetShortcut),
          &QShortcut::activated, this, &SnapshotPanel::deletion_wanted);
}

void SnapshotPanel::show_list() {
  const QSignalBlocker quiet(list_);
  const auto count = static_cast<int>(snapshots_.all().size());
  set_row_count(*list_, count);
  for (int row = 0; row < count; ++row) {
    QTreeWidgetItem* item = list_->topLevelItem(row);
    const Snapshot& snapshot = *snapshots_.all()[row];
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setText(0, to_qt(snapshot.name));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    for (const int column : {0, 1}) item->setToolTip(column, snapshot_tooltip(snapshot));
  }
  list_->setCurrentItem(list_->topLevelItem(static_cast<int>(snapshots_.position())));
  show_state();
}

void SnapshotPanel::show_state() {
  const SharedSnapshot chosen = snapshots_.chosen();
  for (QPushButton* button : adding_) button->setEnabled(snapshots_.can_add());
  for (QPushButton* button : editing_) button->setEnabled(chosen != nullptr);
  go_back_->setEnabled(chosen && chosen->parameters);

  const QSignalBlocker quiet(list_);
  const SharedComparePicture& picture = comparer_.shown();
  for (int row = 0; row < list_->topLevelItemCount(); ++row) {
    const Snapshot& snapshot = *snapshots_.all()[row];
    const bool is_here =
        !picture || snapshot.belongs_to(picture->fingerprint, picture->live->result->pair->size());
    list_->topLevelItem(row)->setText(1, !snapshot.folder.empty() ? "every frame"
                                         : is_here             ? pinned_score_text(snapshot, kMetrics.front())
                                         : snapshot.parameters ? "every frame"
                                                               : "another frame");
  }
}

}  // namespace vergence
