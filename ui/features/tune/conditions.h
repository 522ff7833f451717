#pragma once

#include "app/evaluate/holes.h"
#include "app/params/parameters.h"
#include "ui/model/opening.h"

namespace vergence {

class Workbench;

/// What scores were measured under, to tell when they are out of date.
struct Conditions {
  Parameters parameters;
  SharedFrame frame;
  Holes holes = Holes::Fill;
  RangePolicy range_policy = RangePolicy::Fixed;  ///< Of the other frames.
};

/// There must be a frame.
Conditions conditions_of(Workbench& workbench);

/// Names what differs, whichever the frame.
QStringList changes_between(const Conditions& before, const Conditions& now);

/// "Out of date: P1 and P2 have changed.", or nothing if the list is empty.
QString out_of_date_text(QStringList changes);

/// "Penalties: P2", since a label such as "Type" says little away from its group.
QString full_label(const Parameter& parameter);
/// A switch reads "on" or "off".
QString value_label(const Parameter& parameter, double value);

}  // namespace vergence
