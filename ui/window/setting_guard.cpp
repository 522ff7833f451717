#include "ui/window/setting_guard.h"

#include "app/params/presets.h"

namespace vergence {

void keep_settings_from_leaking(Workbench& workbench, Banner& banner) {
  const auto follow = [&workbench, &banner, last = std::optional<std::vector<Path>>()]() mutable {
    const std::vector<Path>& paths = workbench.input().request().paths;
    // What the command line set is meant for the first input.
    if (std::exchange(last, paths).value_or(paths) == paths || workbench.input().is_as_saved()) return;
    ParameterModel& model = workbench.model();
    const Parameters before = model.parameters();
    const Parameters general = with_values_of(model.without_tuning(), {}, &Parameter::is_for_one_input);
    if (general == before) {
      if (is_edited_preset(before))
        emit workbench.saved("Your edited settings stay. A click on a quality resets them.");
      return;
    }
    model.replace(general, "Reset for a New Input");
    // The input's own notices come first, and a change of its range would hide the banner.
    QTimer::singleShot(0, &banner, [&banner, &model, before, general] {
      Parameters present = model.parameters();
      present.set_range(general.range());
      if (present != general) return;
      banner.show_hint(
          (banner.text() + " What was tuned or outlined for the last input has been reset.").trimmed());
      banner.offer("Keep It", [&model, before] {
        Parameters kept = before;
        kept.set_range(model.parameters().range());
        model.replace(kept, "Keep Settings");
      });
    });
  };
  QObject::connect(&workbench.input(), &InputModel::opened, &banner, follow);
}

}  // namespace vergence
