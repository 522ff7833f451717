#include "ui/panels/score_panel.h"

#include <QEvent>
#include <QGridLayout>
#include <QLabel>

#include "ui/model/score_text.h"
#include "ui/model/text.h"
#include "ui/panels/view_controls.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/look.h"

namespace vergence {
namespace {

QLabel* make_score_label(const QString& name, Qt::Alignment alignment = Qt::AlignLeft) {
  QLabel* label = make_plain_label(name);
  label->setAlignment(alignment | Qt::AlignVCenter);
  return label;
}

void color_by_change(QLabel& label, const ScoreChange& change, const QPalette& theme) {
  const QColor better = is_dark(theme) ? QColor(110, 214, 140) : QColor(16, 118, 56);
  const QColor worse = is_dark(theme) ? QColor(255, 138, 128) : QColor(190, 36, 28);
  QPalette colors;
  if (change.amount != 0) colors.setColor(QPalette::WindowText, change.is_better ? better : worse);
  label.setPalette(colors);
}

}  // namespace

ScorePanel::ScorePanel(Workbench& workbench)
    : workbench_(workbench),
      source_(make_score_label("truth_source")),
      verdict_(make_score_label("verdict")),
      holes_(new QCheckBox("Count holes as bad")),
      heading_(make_heading()),
      table_(make_table()) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(table_);
  auto* rule = new QFrame;
  rule->setFrameShape(QFrame::HLine);
  rule->setForegroundRole(QPalette::Mid);
  rule->setFixedHeight(1);
  layout->addWidget(rule);
  connect(&workbench, &Workbench::shown_changed, this, &ScorePanel::refresh);
  refresh();
}

QWidget* ScorePanel::make_heading() {
  auto* title = new QLabel("Scores");
  title->setFont(bold_font(title->font()));
  source_->setMinimumWidth(1);  // A long name must not widen the window.
  verdict_->setMinimumWidth(1);
  holes_->setObjectName("holes_are_bad");
  holes_->setToolTip(tooltip_of(
      "Middlebury counts a pixel without a disparity as wrong. KITTI first fills it from the background."));
  connect(holes_, &QCheckBox::toggled, this, [this](bool on) {
    workbench_.edit_view_settings(
        [&](ViewSettings& view) { view.holes = on ? Holes::CountAsBad : Holes::Fill; });
  });

  follow_view_settings(workbench_, *holes_, [this](const ViewSettings& view) {
    holes_->setChecked(view.holes == Holes::CountAsBad);
  });
  auto* heading = new QWidget;
  auto* layout = new QHBoxLayout(heading);
  layout->setContentsMargins(10, 0, 10, 2);
  layout->setSpacing(10);
  layout->addWidget(title);
  layout->addWidget(source_);
  layout->addStretch();
  layout->addWidget(verdict_);
  layout->addSpacing(10);
  layout->addWidget(holes_);
  return heading;
}

QWidget* ScorePanel::make_table() {
  auto* table = new QWidget;
  table->setMinimumWidth(1);
  auto* grid = new QGridLayout(table);
  grid->setContentsMargins(10, 0, 4, 4);
  grid->setHorizontalSpacing(4);
  grid->setVerticalSpacing(2);
  for (int y = 0; y < std::ssize(kRegions); ++y) {
    rows_[y].label = new QLabel(to_qt(kRegions[y].label));
    grid->addWidget(rows_[y].label, y + 1, 0);
  }
  for (int x = 0; x < std::ssize(kMetrics); ++x) {
    const Metric& metric = kMetrics[x];
    QLabel* header = headers_[x] = make_score_label({}, Qt::AlignRight);
    header->setText(to_qt(metric.label));
    header->setToolTip(tooltip_of(to_qt(metric.help)));
    grid->addWidget(header, 0, 2 * x + 1);
    for (int y = 0; y < std::ssize(kRegions); ++y) {
      const QString name = to_qt(kRegions[y].key) + "/" + to_qt(metric.key);
      const Cell cell{make_score_label(name, Qt::AlignRight), make_score_label(name + "/change")};
      QFont small = cell.change->font();
      small.setPointSizeF(small.pointSizeF() * 0.9);
      cell.change->setFont(small);
      cell.change->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
      cell.value->setMinimumWidth(fontMetrics().horizontalAdvance("100.00 %"));
      grid->addWidget(cell.value, y + 1, 2 * x + 1);
      grid->addWidget(cell.change, y + 1, 2 * x + 2);
      rows_[y].cells[x] = cell;
    }
  }
  return table;
}

void ScorePanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) refresh();
  QWidget::changeEvent(event);
}

void ScorePanel::resizeEvent(QResizeEvent* /*event*/) {
  const bool is_narrow = width() < std::ssize(kMetrics) * fontMetrics().horizontalAdvance("10.00 % ▼10.00");
  if (std::exchange(is_narrow_, is_narrow) != is_narrow) refresh();
}

/// Beside a dock, the lesser scores give way to the changes of the others.
bool ScorePanel::shows_column(size_t x) const {
  constexpr std::array kLesser = {&Scores::bad_half, &Scores::bad_3, &Scores::bad_4, &Scores::rms};
  return !is_narrow_ || std::ranges::count(kLesser, kMetrics[x].value) == 0;
}

void ScorePanel::refresh() {
  const SharedPresentation& shown = workbench_.shown();
  const bool has_scores = shown && shown->evaluation;
  for (QWidget* part : std::array<QWidget*, 3>{table_, verdict_, holes_}) part->setVisible(has_scores);
  source_->setHidden(is_narrow_ && has_scores && (shown->previous_scores || workbench_.shows_preview()));
  table_->setEnabled(!workbench_.shows_preview());
  auto* grid = static_cast<QGridLayout*>(table_->layout());
  for (int x = 0; x < std::ssize(kMetrics); ++x) {
    headers_[x]->setVisible(shows_column(x));
    // Shares of the width, whatever the text, so that no column moves during a drag.
    grid->setColumnStretch(2 * x + 1, shows_column(x) ? 6 : 0);
    grid->setColumnStretch(2 * x + 2, shows_column(x) ? 5 : 0);
  }
  if (has_scores) {
    show_summary(*shown);
    const ScoreSheet before = shown->previous_scores.value_or(ScoreSheet());
    for (size_t y = 0; y < kRegions.size(); ++y)
      show_row(rows_[y], shown->evaluation->scores.*kRegions[y].scores, before.*kRegions[y].scores);
  } else {
    source_->setText(shown ? "No ground truth; choose File ▸ Open Ground Truth." : "");
    source_->setToolTip({});
  }
  table_->layout()->activate();
  setFixedHeight(1 + (has_scores ? table_->sizeHint().height() : 0));
}

void ScorePanel::show_summary(const Presentation& shown) {
  const TruthFiles& files = shown.evaluation->truth->files;
  QStringList paths;
  for (const Path& path : files.paths()) paths << to_qt(path.string());
  // With its folder, since KITTI names the truth like the image.
  source_->setText("against " +
                   to_qt((files.disparity.parent_path().filename() / files.disparity.filename()).string()));
  source_->setToolTip(tooltip_of(paths.join('\n')));
  if (workbench_.shows_preview()) {
    verdict_->setPalette(QPalette());
    return verdict_->setText("These scores are the preview's");
  }
  if (!shown.previous_scores) return verdict_->clear();
  const ScoreChange change(kMetrics.front(), shown.previous_scores->headline(),
                           shown.evaluation->scores.headline());
  verdict_->setText("Since the last setting, D1 is " + change.verdict_text());
  color_by_change(*verdict_, change, palette());
}

void ScorePanel::show_row(const Row& row, const std::optional<Scores>& now,
                          const std::optional<Scores>& before) {
  row.label->setVisible(now.has_value());
  for (size_t x = 0; x < kMetrics.size(); ++x) {
    const Cell& cell = row.cells[x];
    cell.value->setVisible(now && shows_column(x));
    cell.change->setVisible(now && shows_column(x));
    if (!now) continue;
    const ScoreChange change(kMetrics[x], before.value_or(*now), *now);
    cell.value->setText(score_text(kMetrics[x], *now));
    cell.change->setText(change.arrow_text());
    cell.change->setAccessibleName(change.verdict_text());
    cell.change->setToolTip(change.amount == 0 ? "" : change.verdict_text() + " than the last setting");
    color_by_change(*cell.change, change, palette());
  }
}

}  // namespace vergence
