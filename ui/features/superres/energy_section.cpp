#include "ui/features/superres/energy_section.h"

#include <QLabel>

#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/line_plot.h"

namespace vergence {

EnergySection::EnergySection(const SuperresModel& model)
    : Section("Result"),
      plot_(new LinePlot),
      notices_(make_plain_label("superres_notices")),
      chosen_(make_plain_label("superres_chosen")) {
  plot_->setObjectName("energy");
  plot_->setAccessibleName("Energy of each iteration");
  plot_->setToolTip(
      tooltip_of("How badly the result explains the frames, plus its roughness. Once it is level, more "
                 "iterations change little."));
  plot_->setFixedHeight(9 * fontMetrics().height());
  notices_->setWordWrap(true);
  notices_->setContentsMargins(0, 6, 8, 0);
  chosen_->setWordWrap(true);
  chosen_->setContentsMargins(0, 0, 8, 6);
  add(chosen_);
  add(plot_);
  add(notices_);
  connect(&model, &SuperresModel::shown_changed, this, [this, &model] { show_picture(*model.shown()); });
}

void EnergySection::show_picture(const SuperresPicture& picture) {
  LinePlot::Axis iterations{"iteration", true};
  QPolygonF energies;
  QStringList notices;
  if (const Source& source = *picture.frame->input->source(); source.size() == 1) {
    notices << "There is only this one frame, so it is deblurred and gains no detail from others.";
  } else if (!source.is_sequence) {
    notices << "These scenes are not a sequence, so this frame is used alone.";
  }
  if (picture.result) {
    iterations.includes = {picture.result->request.parameters.value(keys::kSuperresIterations)};
    for (const double energy : picture.result->energies)
      energies << QPointF(static_cast<double>(energies.size()), energy);
    notices << messages_of(picture.result->notices);
    chosen_->setText(to_qt(chosen_text(*picture.result)));
  }
  plot_->show_curves({{energies}}, iterations, {});
  notices_->setText(notices.join('\n'));
}

}  // namespace vergence
