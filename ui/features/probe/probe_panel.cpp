#include "ui/features/probe/probe_panel.h"

#include <QEvent>
#include <QHeaderView>
#include <QPainter>
#include <QVBoxLayout>

#include "app/probe/verdict.h"
#include "ui/model/pixel_text.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/plain_list.h"

namespace vergence {
namespace {

QIcon dot_icon(QColor color) {
  QPixmap dot(32, 32);
  dot.fill(Qt::transparent);
  QPainter painter(&dot);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(QColor(0, 0, 0, 170), 2));
  painter.setBrush(color);
  painter.drawEllipse(5, 5, 22, 22);
  painter.end();
  QIcon icon(dot);
  icon.addPixmap(dot, QIcon::Selected);  // Or it would be tinted.
  return icon;
}

QSpinBox* make_coordinate_box(const QString& axis) {
  auto* box = new QSpinBox;
  box->setObjectName("probe_" + axis);
  box->setAccessibleName("Probe's " + axis);
  box->setPrefix(axis + ' ');
  box->setKeyboardTracking(false);
  return box;
}

QToolButton* make_probe_button(const QString& text, const QString& tip) {
  auto* button = new QToolButton;
  button->setObjectName(text.toLower() + "_probe");
  button->setText(text);
  button->setToolTip(tip);
  return button;
}

}  // namespace

ProbePanel::ProbePanel(Workbench& workbench, Probes& probes)
    : workbench_(workbench),
      probes_(probes),
      x_(make_coordinate_box("x")),
      y_(make_coordinate_box("y")),
      pin_(make_probe_button(
          "Pin",
          QString("Keep this probe when you click elsewhere, up to %1 (Shift+P)").arg(Probes::kMostPins))),
      remove_(make_probe_button("Remove", "Remove this probe")),
      list_(new QTreeWidget),
      hint_(new QLabel),
      details_(new ProbeDetails) {
  set_up_plain_list(*list_, "probes", "Probes", 4);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  list_->hide();
  connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
    if (item != nullptr) probes_.select(list_->indexOfTopLevelItem(item));
  });
  hint_->setObjectName("probe_hint");
  hint_->setWordWrap(true);
  hint_->setAlignment(Qt::AlignCenter);

  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(8, 4, 8, 2);
  column->addLayout(make_place_line());
  column->addWidget(list_);
  column->addWidget(hint_, 1);
  column->addWidget(details_, 1);
  QScrollArea* scroll = make_scroll_column(content);
  scroll->setMinimumWidth(21 * fontMetrics().height());
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(scroll);

  connect(&workbench, &Workbench::shown_changed, this, &ProbePanel::refresh);
  connect(&probes, &Probes::changed, this, &ProbePanel::refresh);
  details_->hide();
}

QLayout* ProbePanel::make_place_line() {
  auto* line = new QHBoxLayout;
  for (QSpinBox* box : {x_, y_}) {
    connect(box, &QSpinBox::valueChanged, this, [this] { probes_.move_current({x_->value(), y_->value()}); });
    line->addWidget(box, 1);
  }
  pin_->setCheckable(true);
  connect(pin_, &QToolButton::clicked, &probes_, &Probes::toggle_pin);
  connect(remove_, &QToolButton::clicked, &probes_, &Probes::remove_current);
  line->addWidget(pin_);
  line->addWidget(remove_);
  return line;
}

void ProbePanel::changeEvent(QEvent* event) {
  // Queued, since the details get their palette after this panel.
  if (event->type() == QEvent::PaletteChange)
    QMetaObject::invokeMethod(this, &ProbePanel::refresh, Qt::QueuedConnection);
  QWidget::changeEvent(event);
}

void ProbePanel::refresh() {
  if (!probes_.is_active() || !workbench_.shown()) return;
  const Presentation& shown = *workbench_.shown();
  const Probe* current = probes_.current();
  pin_->setEnabled(probes_.can_toggle_pin());
  pin_->setChecked(current != nullptr && current->pin != 0);
  remove_->setEnabled(current != nullptr);
  show_place(shown);
  show_list(shown);

  const std::optional<Reading> reading =
      current != nullptr ? read_probe(shown, current->pixel) : std::nullopt;
  const cv::Size size = shown.result->pair->size();
  const bool is_awaited = current != nullptr && QRect(0, 0, size.width, size.height).contains(current->pixel);
  if (reading) details_->show_reading(*reading, shown);
  // The last pixel's details stay, greyed, until the new ones come; else each click would flash.
  details_->setEnabled(reading.has_value());
  details_->setVisible(reading || (is_awaited && !details_->isHidden()));
  hint_->setVisible(details_->isHidden());
  hint_->setText(current == nullptr ? "Click a pixel, or press P, to see why it has its disparity."
                 : is_awaited       ? "Waiting for the next result."
                                    : "This probe lies outside the frame.");
}

void ProbePanel::show_place(const Presentation& shown) {
  const QPoint pixel = probes_.current() != nullptr ? probes_.current()->pixel : QPoint();
  const auto set = [](QSpinBox& box, int value, int count) {
    const QSignalBlocker quiet(box);
    // Setting either anew would wipe out what is being typed.
    if (box.maximum() != count - 1) box.setMaximum(count - 1);
    if (box.value() != value) box.setValue(value);
  };
  set(*x_, pixel.x(), shown.result->disparity.cols);
  set(*y_, pixel.y(), shown.result->disparity.rows);
}

void ProbePanel::show_list(const Presentation& shown) {
  const std::vector<Probe>& all = probes_.all();
  const auto count = static_cast<int>(all.size());
  const QSignalBlocker quiet(list_);
  set_row_count(*list_, count);
  for (int row = 0; row < count; ++row) {
    const Probe& probe = all[row];
    QTreeWidgetItem* item = list_->topLevelItem(row);
    const std::optional<Reading> reading = read_probe(shown, probe.pixel);
    item->setIcon(0, dot_icon(probe.color()));
    item->setText(0, probe.label());
    item->setText(1, QString("%1, %2 ").arg(probe.pixel.x()).arg(probe.pixel.y()));
    item->setText(2, reading ? pixels_text(reading->disparity) : "");
    item->setText(3, reading ? to_qt(outcome_text(*reading)) : "");
    if (&probe == probes_.current()) list_->setCurrentItem(item);
  }
  list_->setVisible(count > 1);
  list_->setFixedHeight(std::max(0, count * list_->sizeHintForRow(0)) + 2 * list_->frameWidth());
}

}  // namespace vergence
