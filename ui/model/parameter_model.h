#pragma once

#include <QUndoStack>
#include <functional>

#include "app/params/parameters.h"

namespace vergence {

/// Returns `base` with the values that `other` has for one kind of parameter, such as
/// &Parameter::is_for_matching.
Parameters with_values_of(Parameters base, const Parameters& other, bool (Parameter::*is_of_kind)() const);

/// The parameters being edited, with their undo history.
class ParameterModel : public QObject {
  Q_OBJECT

 public:
  explicit ParameterModel(Parameters parameters) : parameters_(std::move(parameters)) {}

  const Parameters& parameters() const { return parameters_; }
  QUndoStack& history() { return history_; }

  void set(const Parameter& parameter, double value);
  /// Sets a parameter that names a file. An empty path means no file.
  void set_file(const Parameter& parameter, const QString& path);
  void reset(const Parameter& parameter);
  /// Replaces all parameters as one step to undo. `what` completes the menu's "Undo …".
  void replace(const Parameters& parameters, const QString& what);
  /// Does the same with values that were found by scoring the present input.
  void replace_by_tuned(const Parameters& parameters, const QString& what);
  /// The parameters with the earlier value of each that still has its tuned one.
  Parameters without_tuning() const;
  void set_range(DisparityRange range, const QString& what);
  /// Takes the range that a new input brings. That is not a step to undo.
  void follow_range(DisparityRange range);
  /// Lets a feature adjust other parameters, in the same undo step, whenever the user sets one.
  using EditHook = std::function<void(const Parameters& before, Parameters& edited)>;
  void add_edit_hook(EditHook hook) { edit_hooks_.push_back(std::move(hook)); }

  /// The values that the latest result had for the automatic parameters, which their controls show.
  const Parameters& chosen() const { return chosen_; }
  void set_chosen(const Parameters& chosen) {
    if (std::exchange(chosen_, chosen) != chosen) emit chosen_changed();
  }

  /// The changes between these two are one step to undo.
  void begin_drag();
  void end_drag();
  bool is_dragging() const { return drag_ != 0; }

 signals:
  void changed();
  /// The user has changed the range. This comes before changed().
  void range_edited();
  void drag_ended();
  void chosen_changed();

 private:
  class Change;

  Parameters parameters_;
  Parameters chosen_;
  std::map<const Parameter*, std::pair<double, double>> tuned_;  ///< Each has its values before and after.
  std::vector<EditHook> edit_hooks_;
  QUndoStack history_;
  int drag_ = 0;
  int drag_count_ = 0;
};

}  // namespace vergence
