#include "ui/features/superres/superres_pane.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>

namespace vergence {

SuperresPane::SuperresPane(SuperresModel& model, Viewport& viewport)
    : WipePane(viewport, nullptr),
      model_(model),
      controls_(new QWidget(this)),
      camera_(new QComboBox),
      select_(new QToolButton),
      clear_(new QToolButton) {
  setObjectName("superres_pane");
  setMinimumSize(320, 240);
  add_controls();
  connect(&model, &SuperresModel::shown_changed, this, &SuperresPane::show_picture);
  connect(&model, &SuperresModel::edited, this, &SuperresPane::show_choices);
  show_choices();
}

void SuperresPane::add_controls() {
  camera_->setObjectName("superres_camera");
  camera_->setAccessibleName("Camera");
  camera_->addItems({"Left camera", "Right camera"});  // In the order of Camera.
  select_->setObjectName("select_region");
  select_->setText("Select Region");
  select_->setToolTip("Drag a rectangle, and only that is rebuilt, which is faster (R, or drag with Shift)");
  select_->setCheckable(true);
  clear_->setObjectName("clear_region");
  clear_->setText("Clear Region");
  clear_->setToolTip("Rebuild the whole frame (Shift+R)");
  connect(camera_, &QComboBox::activated, this,
          [this](int index) { model_.set_camera(static_cast<Camera>(index)); });
  connect(select_, &QToolButton::clicked, this, &SuperresPane::set_selecting);
  connect(clear_, &QToolButton::clicked, this, [this] { model_.set_region({}); });

  controls_->setCursor(Qt::ArrowCursor);
  controls_->setAutoFillBackground(true);
  controls_->setBackgroundRole(QPalette::Window);
  auto* line = new QHBoxLayout(controls_);
  line->setContentsMargins(6, 0, 4, 0);
  line->setSpacing(6);
  for (QWidget* control : std::array<QWidget*, 3>{camera_, select_, clear_}) line->addWidget(control);
  controls_->setFixedHeight(header_height());
  auto* corner = new QVBoxLayout(this);
  corner->setContentsMargins({});
  corner->addWidget(controls_, 0, Qt::AlignTop | Qt::AlignRight);
}

void SuperresPane::show_picture() {
  const SuperresPicture& picture = *model_.shown();
  const QSize size = picture.recorded->extent().size();
  if (std::exchange(frame_size_, size / picture.scale) == size / picture.scale)
    viewport().rescale_image(size);
  viewport().set_image_size(size);
  show_layer(picture.recorded, nullptr);
  compare(picture.bicubic, picture.rebuilt);
  camera_->setHidden(picture.frame->input->source()->has_one_view);
}

void SuperresPane::show_choices() {
  camera_->setCurrentIndex(static_cast<int>(model_.camera()));
  if (clear_->hasFocus()) setFocus();
  clear_->setEnabled(!model_.region().isEmpty());
  update();
}

void SuperresPane::set_selecting(bool on) {
  select_->setChecked(on);
  // So that a rectangle may begin on the wipe.
  handle().setAttribute(Qt::WA_TransparentForMouseEvents, on);
  band_.reset();
  setFocus();
  update();
}

bool SuperresPane::is_selecting() const {
  return select_->isChecked();
}

QTransform SuperresPane::frame_transform() const {
  return image_transform().scale(model_.shown()->scale, model_.shown()->scale);
}

QRect SuperresPane::frame_pixels_in(const QRectF& area) const {
  return frame_transform().inverted().mapRect(area.normalized()).toAlignedRect() & QRect({}, frame_size_);
}

void SuperresPane::select_visible_part() {
  if (layer()) select(canvas());
}

void SuperresPane::select(const QRectF& area) {
  constexpr int kLeastSide = 4;  // Less is a slip of the hand.
  const QRect region = frame_pixels_in(area);
  if (std::min(region.width(), region.height()) < kLeastSide) return;
  model_.set_region(region.size() == frame_size_ ? QRect() : region);
  move_wipe_to(frame_transform().mapRect(QRectF(region)).center().x());
}

void SuperresPane::paint_content(QPainter& painter) const {
  WipePane::paint_content(painter);
  const QRect region = band_ ? frame_pixels_in(*band_) : model_.region();
  if (!region.isEmpty()) paint_outline(painter, frame_transform().mapRect(QRectF(region)));
}

void SuperresPane::resizeEvent(QResizeEvent* event) {
  viewport().set_canvas_size(canvas().size());
  WipePane::resizeEvent(event);
}

void SuperresPane::mousePressEvent(QMouseEvent* event) {
  const bool selects = is_selecting() || event->modifiers().testFlag(Qt::ShiftModifier);
  if (!selects || !layer() || event->button() != Qt::LeftButton) return WipePane::mousePressEvent(event);
  band_ = QRectF(event->position(), event->position());
}

void SuperresPane::mouseMoveEvent(QMouseEvent* event) {
  if (band_) {
    band_->setBottomRight(event->position());
    update();
  }
  WipePane::mouseMoveEvent(event);
}

void SuperresPane::mouseReleaseEvent(QMouseEvent* event) {
  if (!band_) return WipePane::mouseReleaseEvent(event);
  select(*band_);
  set_selecting(false);
}

void SuperresPane::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) return set_selecting(false);
  WipePane::keyPressEvent(event);
}

}  // namespace vergence
