#include "ui/features/cloud/cloud_pane.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/model/pane_header.h"
#include "ui/widgets/look.h"

namespace vergence {
namespace {

constexpr const char* kNoPoints = "This result has no points to show.";

}  // namespace

CloudPane::CloudPane(Workbench& workbench, Viewport& panes) : workbench_(workbench), panes_(panes) {
  setAccessibleName("3D view");
  setAccessibleDescription(
      "Arrows orbit, and pan with Shift. Enter measures to the middle, and Delete clears the ruler.");
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setCursor(Qt::CrossCursor);
  workbench.watch(renderer_.worker());
  connect(&workbench, &Workbench::shown_changed, this, &CloudPane::follow_result);
  connect(&workbench, &Workbench::matched, this,
          [this](const SharedFrame& frame, const SharedResult& result) {
            if (!result->sequence.still.empty()) renderer_.fuse(drive_, frame->input, result);
          });
  connect(&renderer_, &CloudRenderer::drawn, this, &CloudPane::changed);
  connect(this, &CloudPane::changed, this, qOverload<>(&QWidget::update));
  connect(&viewport_, &Viewport::moved, this, &CloudPane::redraw);
  connect(&viewport_, &Viewport::fitted, this, [this] {
    wanted_.orbit = {};
    ++wanted_.framing_number;
  });
}

void CloudPane::look_from(float yaw, float pitch, double zoom) {
  wanted_.orbit = {yaw, pitch};
  viewport_.zoom_about_centre(zoom);
}

FigureMaker CloudPane::figure_maker() const {
  const double aspect = isVisible() ? 1.0 * height() / width() : 0.6;
  // The drawer keeps its first framing, so that the cloud of a video holds still.
  return [request = wanted_, aspect,
          drawer = std::make_shared<CloudDrawer>()](const FigureSubject& subject) mutable {
    request.show(*subject.shown);
    if (request.drive && !request.result->sequence.still.empty())
      request.drive->take(subject.frame.input, *request.result);
    request.size = QSize(subject.width, std::max(1, qRound(subject.width * aspect)));
    const CloudPicture picture = drawer->draw(request);
    const Layer layer{.title = "3D",
                      .levels = {picture.splats.image},
                      .color_bar = picture.color_bar,
                      .placeholder = picture.point_count == 0 ? kNoPoints : ""};
    return std::vector{std::make_shared<const Layer>(layer)};
  };
}

void CloudPane::follow_result() {
  const SharedResult before = wanted_.result;
  wanted_.show(*workbench_.shown());
  const bool shows_drive = workbench_.view_settings().cloud.shows_drive &&
                           workbench_.input().is_over_time() && wanted_.result->pair->geometry;
  const bool was_drive = std::exchange(wanted_.drive, shows_drive ? drive_ : nullptr) != nullptr;
  const SharedInput& input = workbench_.shown_frame()->input;
  const StereoPair& pair = *wanted_.result->pair;
  const bool is_same_scene = std::exchange(input_, input).lock() == input &&
                             before->pair->geometry == pair.geometry && before->pair->size() == pair.size() &&
                             (before->pair->id == pair.id || workbench_.input().is_over_time()) &&
                             was_drive == shows_drive;
  if (is_same_scene) return redraw();
  ruler_.clear();
  viewport_.fit();
  // From behind and above, so that the way that the camera came is in sight.
  if (shows_drive) look_from(0.25F, 0.6F, 0.25);
}

void CloudPane::redraw() {
  if (!isVisible() || !wanted_.result || size().isEmpty()) return;
  wanted_.orbit.zoom = static_cast<float>(viewport_.zoom());
  wanted_.size = size() * devicePixelRatioF();
  renderer_.request(wanted_);
}

void CloudPane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), kCanvasColor);
  if (!picture()) return;
  if (picture()->point_count == 0) {
    painter.setPen(kCanvasTextColor);
    return painter.drawText(rect(), Qt::AlignCenter, kNoPoints);
  }
  painter.drawImage(rect(), picture()->splats.image);
  ruler_.paint(painter, *picture(), size());
  if (picture()->color_bar) {
    const int height = pane_header_height(fontMetrics());
    paint_pane_header(painter, {width() - 326, this->height() - height - 6, 320, height},
                      {.title = {}, .levels = {}, .color_bar = picture()->color_bar},
                      QPalette(kCanvasColor, kCanvasColor));
  }
  if (shows_crosshair_) paint_marker(painter, {rect().center(), Qt::white, {}, true}, {}, false);
  paint_tag(painter, {6, 6},
            shows_crosshair_ ? "Arrows orbit · Shift+arrows pan · Enter measures · F resets"
                             : "Drag orbits · Shift+drag pans · Wheel zooms · F resets",
            {190, 190, 196});
}

void CloudPane::showEvent(QShowEvent* /*event*/) {
  redraw();
}

void CloudPane::resizeEvent(QResizeEvent* /*event*/) {
  redraw();
}

void CloudPane::move_view(QPointF distance, bool pans) {
  Orbit& orbit = wanted_.orbit;
  if (!pans) {
    orbit.turn(distance);
  } else if (picture() && picture()->framing) {
    // What is as far away as the pivot stays under the pointer.
    const cv::Vec3f step(static_cast<float>(distance.x()), static_cast<float>(distance.y()), 0);
    orbit.shift -=
        orbit.rotation().t() * step / (Projection(*picture()->framing, orbit, size()).focal() * orbit.zoom);
  }
  redraw();
}

std::optional<cv::Point> CloudPane::pick(QPointF position) const {
  constexpr double kReach = 8;
  if (!picture()) return std::nullopt;
  const double scale = 1.0 * picture()->request.size.width() / width();
  return picture()->pick((position * scale).toPoint(), qRound(kReach * scale));
}

void CloudPane::measure_to(QPointF position) {
  const std::optional<cv::Point> pixel = pick(position);
  if (pixel && picture()->request.result->pair->geometry) {
    ruler_.add_end(*pixel);
  } else if (ruler_.ends().size() == 2) {
    ruler_.clear();
  }
  emit changed();
}

void CloudPane::wheelEvent(QWheelEvent* event) {
  constexpr double kAngleToDouble = 4 * QWheelEvent::DefaultDeltasPerStep;
  const double before = viewport_.zoom();
  viewport_.zoom_about_centre(before * std::exp2(event->angleDelta().y() / kAngleToDouble));
  const std::optional<cv::Point> pixel = pick(event->position());
  if (!pixel) return;
  // The pivot closes in on the point under the pointer, which so stays there.
  const cv::Vec3f centre = picture()->framing.value().centre;
  const cv::Vec3f target = (picture()->point_of(*pixel).value() - centre) / centre[2];
  wanted_.orbit.shift = target + (wanted_.orbit.shift - target) * (before / viewport_.zoom());
  redraw();
}

void CloudPane::mousePressEvent(QMouseEvent* event) {
  drag_.press(event->position());
  if (std::exchange(shows_crosshair_, false)) update();
}

void CloudPane::mouseMoveEvent(QMouseEvent* event) {
  if (const std::optional<QPointF> step = drag_.move(event->position()))
    return move_view(*step,
                     event->buttons() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier));
  const std::optional<cv::Point> pixel = pick(event->position());
  panes_.point_at(pixel ? std::optional(QPoint(pixel->x, pixel->y)) : std::nullopt);
}

void CloudPane::mouseReleaseEvent(QMouseEvent* event) {
  if (drag_.release() && event->button() == Qt::LeftButton) measure_to(event->position());
}

void CloudPane::keyPressEvent(QKeyEvent* event) {
  constexpr double kStep = 20;
  const int key = event->key();
  const QPointF distance = kStep * drag_of_arrow(key);
  if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    measure_to(rect().center());
  } else if (key == Qt::Key_Delete || key == Qt::Key_Backspace) {
    ruler_.clear();
    return emit changed();
  } else if (!distance.isNull()) {
    move_view(distance, event->modifiers().testFlag(Qt::ShiftModifier));
  } else {
    return QWidget::keyPressEvent(event);
  }
  shows_crosshair_ = true;
}

void CloudPane::leaveEvent(QEvent* /*event*/) {
  panes_.point_at(std::nullopt);
}

}  // namespace vergence
