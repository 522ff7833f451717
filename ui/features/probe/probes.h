#pragma once

#include "ui/model/workbench.h"

namespace vergence {

struct Probe {
  QPoint pixel;
  int pin = 0;  ///< Pins are numbered from 1. The unpinned probe, which the next click moves, has 0.

  QColor color() const;
  QString label() const { return pin == 0 ? QString() : QString::number(pin); }
};

/// The probed pixels. While they are active, the workbench explains them in every result.
class Probes : public QObject {
  Q_OBJECT

 public:
  static constexpr int kMostPins = 6;

  Probes(Workbench& workbench, QObject* parent);

  const std::vector<Probe>& all() const { return probes_; }
  /// The selected probe, or null if there is none.
  const Probe* current() const { return probes_.empty() ? nullptr : &probes_.at(current_); }
  bool is_active() const { return is_active_; }
  /// Whether the current probe is pinned, or a pin is free for it.
  bool can_toggle_pin() const { return current() != nullptr && (current()->pin != 0 || free_pin() != 0); }

  void set_active(bool is_active);
  /// Selects a pinned probe within `reach` pixels, or else moves the unpinned probe there.
  void probe(QPoint pixel, int reach = 0);
  void select(size_t index);
  void move_current(QPoint pixel);
  /// Pins or unpins the current probe. Only one probe is unpinned, so it replaces any other.
  void toggle_pin();
  void remove_current();
  void clear();

 signals:
  void changed();

 private:
  /// Returns the lowest number that is not in use, or 0 if all are taken.
  int free_pin() const;
  void move_unpinned(QPoint pixel);
  void announce();

  Workbench& workbench_;
  std::vector<Probe> probes_;  ///< The unpinned probe comes last.
  size_t current_ = 0;
  bool is_active_ = false;
};

}  // namespace vergence
