#pragma once

#include <QWidget>

#include "app/tune/tuner.h"

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace vergence {

class InputModel;

/// The form that says what auto-tune searches, on which frames, and for how long.
class TuneOptions : public QWidget {
  Q_OBJECT

 public:
  explicit TuneOptions(InputModel& input);

  /// Lists the parameters that can be searched, with the usual ones ticked unless the user has said
  /// otherwise.
  void follow(const Parameters& parameters);

  bool uses_all_frames() const;
  /// Returns the request without its scenes. Its score is empty for the automatic choice.
  TuneRequest request(const Parameters& start) const;

 signals:
  void edited();

 private:
  std::vector<std::string> ticked_keys(const Parameters& parameters) const;

  InputModel& input_;
  QComboBox* scope_;
  QComboBox* score_;
  QSpinBox* seconds_;
  QSpinBox* seed_;
  std::map<std::string, QCheckBox*> boxes_;
  std::map<std::string, bool> ticked_by_user_;
};

}  // namespace vergence
