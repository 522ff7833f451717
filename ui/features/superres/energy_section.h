#pragma once

#include "ui/features/superres/superres_model.h"
#include "ui/widgets/section.h"

class QLabel;

namespace vergence {

class LinePlot;

/// Plots the energy of each iteration, and says which frames were left out.
class EnergySection : public Section {
  Q_OBJECT

 public:
  explicit EnergySection(const SuperresModel& model);

 private:
  void show_picture(const SuperresPicture& picture);

  LinePlot* plot_;
  QLabel* notices_;
  QLabel* chosen_;
};

}  // namespace vergence
