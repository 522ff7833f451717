#include "ui/model/parameter_model.h"

#include "app/external/user_network.h"
#include "app/params/presets.h"
#include "ui/model/text.h"

namespace vergence {

Parameters with_values_of(Parameters base, const Parameters& other, bool (Parameter::*is_of_kind)() const) {
  for (const Parameter& parameter : parameter_table()) {
    if ((parameter.*is_of_kind)()) base.copy(parameter, other);
  }
  return base;
}

class ParameterModel::Change : public QUndoCommand {
 public:
  Change(ParameterModel& model, Parameters after, const QString& what)
      : QUndoCommand(what),
        model_(model),
        before_(model.parameters_),
        after_(std::move(after)),
        edits_range_(before_.range() != after_.range()),
        drag_(model.drag_) {}

  void undo() override { apply(before_); }
  void redo() override { apply(after_); }
  int id() const override { return drag_ == 0 ? -1 : drag_; }

  bool mergeWith(const QUndoCommand* later) override {
    after_ = static_cast<const Change*>(later)->after_;
    setObsolete(after_ == before_);
    return true;
  }

 private:
  void apply(Parameters parameters) {
    // The range may have followed the input since, and a step that did not touch it must not bring it back.
    if (!edits_range_) parameters.set_range(model_.parameters_.range());
    model_.parameters_ = parameters;
    if (edits_range_) emit model_.range_edited();
    emit model_.changed();
  }

  ParameterModel& model_;
  Parameters before_;
  Parameters after_;
  bool edits_range_;
  int drag_;
};

void ParameterModel::set(const Parameter& parameter, double value) {
  Parameters edited = parameters_;
  edited.set(parameter, value);
  if (!edited.agrees_on(keys::kCostType, parameters_)) suit_to_cost(edited);
  // BM cannot run with SGBM's window.
  if (!edited.agrees_on(keys::kMatcher, parameters_) && edited.has_opencv_matcher()) {
    const Parameters suited = preset_named(edited.text(keys::kMatcher)).parameters(edited.range());
    for (const Parameter& row : parameter_table()) {
      if (row.key.starts_with("opencv.")) edited.copy(row, suited);
    }
  }
  for (const EditHook& hook : edit_hooks_) hook(parameters_, edited);
  replace(edited, to_qt(parameter.label));
}

void ParameterModel::set_file(const Parameter& parameter, const QString& path) {
  Parameters edited = parameters_;
  edited.set_text(parameter, path.toStdString());
  if (parameter.key == keys::kNetworkFile.name && !path.isEmpty()) {
    edited.set_text(keys::kMatcher, choices::kMatcherNetwork.name);
    allow_network(path.toStdString());
    // It may be the very file that was refused.
    if (edited == parameters_) return emit changed();
  }
  replace(edited, to_qt(parameter.label));
}

void ParameterModel::reset(const Parameter& parameter) {
  if (parameter.is_file()) return set_file(parameter, {});
  set(parameter, parameter.initial);
}

void ParameterModel::replace(const Parameters& parameters, const QString& what) {
  if (parameters != parameters_) history_.push(new Change(*this, parameters, what));
}

void ParameterModel::replace_by_tuned(const Parameters& parameters, const QString& what) {
  const Parameters untuned = without_tuning();
  for (const Parameter& row : parameter_table()) {
    if (!row.is_for_range() && !parameters.agrees_on(row, parameters_))
      tuned_[&row] = {untuned.value(row), parameters.value(row)};
  }
  replace(parameters, what);
}

Parameters ParameterModel::without_tuning() const {
  Parameters untuned = parameters_;
  for (const auto& [row, values] : tuned_) {
    if (untuned.value(*row) == values.second) untuned.set(*row, values.first);
  }
  return untuned;
}

void ParameterModel::set_range(DisparityRange range, const QString& what) {
  Parameters edited = parameters_;
  edited.set_range(range);
  replace(edited, what);
}

void ParameterModel::follow_range(DisparityRange range) {
  parameters_.set_range(range);
  emit changed();
}

void ParameterModel::begin_drag() {
  drag_ = ++drag_count_;
}

void ParameterModel::end_drag() {
  drag_ = 0;
  emit drag_ended();
}

}  // namespace vergence
