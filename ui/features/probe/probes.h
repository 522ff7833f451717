#pragma once

#include "ui/model/workbench.h"

namespace vergence {

struct Probe {
  QPoint pixel;
  int pin = 0;  ///< Its number, from 1; 0 for the one that the next click moves.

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
  /// Null if there is none.
  const Probe* current() const { return probes_.empty() ? nullptr : &probes_.at(current_); }
  bool is_active() const { return is_active_; }
  /// Whether the current one is pinned, or could be.
  bool can_toggle_pin() const { return current() != nullptr && (current()->pin != 0 || free_pin() != 0); }

  void set_active(bool is_active);
  /// Selects a pinned probe within `reach` pixels, or else puts the loose one there.
  void probe(QPoint pixel, int reach = 0);
  void select(size_t index);
  void move_current(QPoint pixel);
  /// A probe that is unpinned takes the place of the loose one.
  void toggle_pin();
  void remove_current();
  void clear();

 signals:
  void changed();

 private:
  /// 0 if all are taken.
  int free_pin() const;
  void make_loose(QPoint pixel);
  void announce();

  Workbench& workbench_;
  std::vector<Probe> probes_;  ///< The loose one is last.
  size_t current_ = 0;
  bool is_active_ = false;
};

}  // namespace vergence
