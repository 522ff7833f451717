#include "ui/features/probe/probes.h"

namespace vergence {

QColor Probe::color() const {
  // None is green, which is the truth's.
  static constexpr std::array<QRgb, Probes::kMostPins + 1> kColors = {0xffffff, 0xff6ec7, 0xffd23c, 0x50dcff,
                                                                      0xff8c3c, 0xb496ff, 0xff5a5a};
  return kColors.at(pin);
}

Probes::Probes(Workbench& workbench, QObject* parent) : QObject(parent), workbench_(workbench) {
  connect(&workbench.input(), &InputModel::opened, this, &Probes::clear);
}

void Probes::set_active(bool is_active) {
  if (std::exchange(is_active_, is_active) != is_active) announce();
}

void Probes::probe(QPoint pixel, int reach) {
  const auto near = std::ranges::find_if(probes_, [&](const Probe& probe) {
    const QPoint way = probe.pixel - pixel;
    return probe.pin != 0 && QPoint::dotProduct(way, way) <= reach * reach;
  });
  if (near != probes_.end()) return select(near - probes_.begin());
  move_unpinned(pixel);
}

void Probes::move_unpinned(QPoint pixel) {
  std::erase_if(probes_, [](const Probe& probe) { return probe.pin == 0; });
  probes_.push_back({pixel});
  select(probes_.size() - 1);
}

void Probes::select(size_t index) {
  current_ = index;
  announce();
}

void Probes::move_current(QPoint pixel) {
  if (probes_.empty()) return move_unpinned(pixel);
  probes_.at(current_).pixel = pixel;
  announce();
}

int Probes::free_pin() const {
  for (int pin = 1; pin <= kMostPins; ++pin) {
    if (std::ranges::count(probes_, pin, &Probe::pin) == 0) return pin;
  }
  return 0;
}

void Probes::toggle_pin() {
  if (!can_toggle_pin()) return;
  Probe& probe = probes_.at(current_);
  probe.pin = probe.pin == 0 ? free_pin() : 0;
  if (probe.pin == 0) return move_unpinned(probe.pixel);
  announce();
}

void Probes::remove_current() {
  if (probes_.empty()) return;
  probes_.erase(probes_.begin() + static_cast<ptrdiff_t>(current_));
  select(current_ == 0 ? 0 : current_ - 1);
}

void Probes::clear() {
  probes_.clear();
  select(0);
}

void Probes::announce() {
  std::vector<cv::Point> pixels;
  for (const Probe& probe : probes_) {
    if (is_active_) pixels.emplace_back(probe.pixel.x(), probe.pixel.y());
  }
  workbench_.set_probes(std::move(pixels));
  emit changed();
}

}  // namespace vergence
