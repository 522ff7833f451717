#include "ui/panels/unit_question.h"

#include "ui/widgets/banner.h"

namespace vergence {

QWidget* make_unit_question(InputModel& input) {
  auto* line = new Banner;
  line->setObjectName("unit_question");
  // It asks again only when the number changes, so that it stays dismissed while a sequence plays.
  const auto follow = [line, &input, asked = std::optional<double>()]() mutable {
    const std::optional<double> baseline = input.frame()->pair->unitless_baseline;
    if (std::exchange(asked, baseline) == baseline) return;
    if (!baseline) return line->hide();
    line->show_warning(
        QString("Distances need the unit of the baseline, which is %1.").arg(*baseline, 0, 'g', 5));
    for (const LengthUnit& unit : kLengthUnits) {
      line->offer(unit.name, [&input, unit] {
        input.edit_options([&](InputOptions& options) { options.camera.metres_per_unit = unit.metres; });
      });
    }
  };
  QObject::connect(&input, &InputModel::frame_changed, line, follow);
  return line;
}

}  // namespace vergence
