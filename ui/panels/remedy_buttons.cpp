#include "ui/panels/remedy_buttons.h"

#include <map>
#include <set>

namespace vergence {

void offer_remedies(Banner& banner, const Remedies& remedies, InputChecker& checker,
                    const std::function<void()>& show_camera_dialog) {
  static const std::map<std::string, QString> kButtons = {
      {"swap", "Swap"},       {"no-swap", "Swap"},      {"shift", "Shift"},
      {"rectify", "Rectify"}, {"disparities", "Widen"}, {"vertical", "Match Vertically"}};
  static const std::set<std::string> kInCameraDialog = {"calib", "focal", "baseline-unit", "bayer",
                                                        "no-check"};
  if (remedies.empty()) return;
  if (const auto button = kButtons.find(remedies[0].setting); button != kButtons.end())
    banner.offer(button->second, [&checker, remedy = remedies[0]] { checker.apply(remedy); });
  if (std::ranges::any_of(remedies,
                          [](const Remedy& remedy) { return kInCameraDialog.contains(remedy.setting); }))
    banner.offer("Camera…", show_camera_dialog);
}

}  // namespace vergence
