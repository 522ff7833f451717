#include "ui/panels/score_panel.h"

#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QResizeEvent>
#include <QToolButton>
#include <span>

#include "app/stages/stage_names.h"
#include "ui/model/pixel_text.h"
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
  for (const auto group : {QPalette::Active, QPalette::Inactive}) {
    if (change.amount != 0) colors.setColor(group, QPalette::WindowText, change.is_better ? better : worse);
  }
  label.setPalette(colors);
}

}  // namespace

ScorePanel::ScorePanel(Workbench& workbench)
    : workbench_(workbench),
      source_(make_score_label("truth_source")),
      verdict_(make_score_label("verdict")),
      holes_(new QCheckBox("Count holes as bad")),
      show_all_(new QToolButton),
      time_(make_score_label("score_time")),
      heading_(make_heading()),
      table_(make_table()) {
  show_all_->setObjectName("all_scores");
  show_all_->setText("All Scores");
  show_all_->setCheckable(true);
  time_->setToolTip("The time of a whole match");
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(0, 2, 6, 2);
  layout->setSpacing(0);
  layout->addWidget(heading_, 0, 0, 1, 3);
  layout->addWidget(table_, 1, 0);
  layout->addWidget(time_, 1, 1, Qt::AlignBottom);
  layout->addWidget(show_all_, 1, 2, Qt::AlignBottom);
  layout->setColumnStretch(0, 1);
  time_->setFixedSize(fontMetrics().horizontalAdvance("88888 ms") + 12, show_all_->sizeHint().height());

  connect(show_all_, &QToolButton::toggled, this, &ScorePanel::refresh);
  connect(&workbench, &Workbench::stale_changed, this, &ScorePanel::refresh);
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
  grid->setContentsMargins(10, 0, 4, 0);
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
      // Fixed widths, so that no column moves during a drag.
      cell.change->setFixedWidth(cell.change->fontMetrics().horizontalAdvance("▼100.00"));
      cell.value->setFixedWidth(fontMetrics().horizontalAdvance("100.00 px"));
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

void ScorePanel::resizeEvent(QResizeEvent* event) {
  if (event->size().width() != event->oldSize().width()) refresh();
}

std::vector<size_t> ScorePanel::chosen_columns(const Presentation& shown) const {
  const bool is_sparse = usual_metric(*shown.evaluation).key == "d1";
  const std::array by_importance = {is_sparse ? &Scores::d1 : &Scores::bad_1,
                                    &Scores::mean_error,
                                    &Scores::density,
                                    &Scores::bad_2,
                                    is_sparse ? &Scores::bad_1 : &Scores::d1,
                                    &Scores::bad_half,
                                    &Scores::rms,
                                    &Scores::bad_3,
                                    &Scores::bad_4};
  const Cell& cell = rows_.front().cells.front();
  const int name_width = fontMetrics().horizontalAdvance("density") + 8;
  const bool shows_all = show_all_->isChecked();
  const int room = width() - show_all_->sizeHint().width() -
                   (shows_all ? rows_.front().label->sizeHint().width() + 28 : time_->width());
  const int fitting = room / (cell.value->width() + 8 + (shows_all ? 0 : name_width + cell.change->width()));
  std::vector<size_t> columns;
  for (const auto score : std::span(by_importance).first(std::clamp(fitting, 1, shows_all ? 9 : 4)))
    columns.push_back(std::ranges::find(kMetrics, score, &Metric::value) - kMetrics.begin());
  std::ranges::sort(columns);
  return columns;
}

/// All scores make a table, and a few make one line.
void ScorePanel::arrange(const std::vector<size_t>& columns) {
  const bool shows_all = show_all_->isChecked();
  if (std::exchange(arranged_, {shows_all, columns}) == std::pair(shows_all, columns)) return;
  auto* grid = static_cast<QGridLayout*>(table_->layout());
  for (int x = 0; x < std::ssize(kMetrics); ++x) {
    headers_[x]->setVisible(std::ranges::count(columns, x) > 0);
    grid->addWidget(headers_[x], shows_all ? 0 : 1, 3 * x + (shows_all ? 2 : 1));
    for (int y = 0; y < std::ssize(kRegions); ++y) {
      const Cell& cell = rows_[y].cells[x];
      grid->addWidget(cell.value, shows_all ? 2 * y + 1 : 1, 3 * x + 2);
      grid->addWidget(cell.change, shows_all ? 2 * y + 2 : 1, 3 * x + (shows_all ? 2 : 3),
                      shows_all ? Qt::AlignRight : Qt::AlignLeft);
      cell.change->setAlignment((shows_all ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
      grid->addWidget(rows_[y].label, 2 * y + 1, 0);
    }
  }
  grid->setColumnStretch(3 * std::ssize(kMetrics) + 1, 1);
}

void ScorePanel::refresh() {
  const SharedPresentation& shown = workbench_.shown();
  const bool has_scores = shown && shown->evaluation;
  const bool shows_all = show_all_->isChecked();
  for (QWidget* part : std::array<QWidget*, 2>{table_, show_all_}) part->setVisible(has_scores);
  heading_->setVisible(has_scores && shows_all);
  time_->setVisible(has_scores && !shows_all);
  if (!has_scores) return setFixedHeight(0);
  table_->setEnabled(!workbench_.shows_preview() && !workbench_.is_stale());
  const std::vector<size_t> columns = chosen_columns(*shown);
  arrange(columns);
  show_summary(*shown);
  const ScoreSheet& now = shown->evaluation->scores;
  const ScoreSheet before = shown->previous_scores.value_or(ScoreSheet());
  for (size_t y = 0; y < kRegions.size(); ++y) {
    const bool is_headline =
        (now.*kRegions[y].scores).has_value() && &*(now.*kRegions[y].scores) == &now.headline();
    show_row(rows_[y], shows_all || is_headline ? now.*kRegions[y].scores : std::nullopt,
             before.*kRegions[y].scores, columns);
  }
  table_->layout()->activate();
  layout()->activate();
  setFixedHeight(layout()->sizeHint().height());
}

void ScorePanel::show_summary(const Presentation& shown) {
  const TruthFiles& files = shown.evaluation->truth->files;
  QStringList paths;
  for (const Path& path : files.paths()) paths << to_qt(path.string());
  // With its folder, since KITTI names the truth like the image.
  source_->setText("against " +
                   to_qt((files.disparity.parent_path().filename() / files.disparity.filename()).string()));
  source_->setToolTip(tooltip_of(paths.join('\n')));
  double whole_ms = 0;
  for (const StageTime& stage : shown.result->stages) {
    if (!stage.cached) stage_ms_[stage.name] = total_time_of({stage});
    whole_ms += stage.name == stages::kEarlierFrames ? 0 : stage_ms_[stage.name];
  }
  time_->setText(milliseconds_text(whole_ms));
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
                          const std::optional<Scores>& before, const std::vector<size_t>& columns) {
  row.label->setVisible(now && show_all_->isChecked());
  for (size_t x = 0; x < kMetrics.size(); ++x) {
    const Cell& cell = row.cells[x];
    cell.value->setVisible(now && std::ranges::count(columns, x) > 0);
    cell.change->setVisible(now && std::ranges::count(columns, x) > 0);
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
