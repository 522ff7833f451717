// The library's words for findings.
#include "app/library/notices.h"

#include <algorithm>

#include "app/core/words.h"

namespace vergence {
namespace {

std::string member_for(const Notice::Remedy& remedy) {
  static const std::map<std::string, std::string> kMembers = {{"swap", "ViewOptions::swap = true"},
                                                              {"no-swap", "ViewOptions::swap = false"},
                                                              {"vertical", "ViewOptions::vertical = true"},
                                                              {"no-check", "set_input_check(false)"},
                                                              {"calib", "ViewOptions::calibration"},
                                                              {"focal", "ViewOptions::focal and baseline"},
                                                              {"baseline-unit", "ViewOptions::baseline_unit"},
                                                              {"rectify", "ViewOptions::rectify"},
                                                              {"bayer", "ViewOptions::bayer"},
                                                              {"shift", "ViewOptions::shift"},
                                                              {"layout", "layout"},
                                                              {"camera", "ClipOptions::camera"},
                                                              {"device", "device"},
                                                              {"network", "set_network's file"},
                                                              {"python", "set_network's python"},
                                                              {"rate", "the parameter objects.rate"}};
  const auto member = kMembers.find(remedy.setting);
  if (member == kMembers.end()) return {};
  std::vector<std::string> values = remedy.values;
  for (std::string& value : values) {
    if (remedy.setting != "shift") value.insert(0, "\"").append("\"");
  }
  return values.empty() ? member->second : member->second + " = " + alternatives_text(values);
}

}  // namespace

std::string Notice::text() const {
  return text(member_for);
}

std::string Notice::text(const std::function<std::string(const Remedy&)>& word) const {
  Finding finding{id, message};
  for (const auto& [setting, values, purpose] : remedies)
    finding.remedies.push_back({setting, values, purpose});
  return finding.worded([&](const vergence::Remedy& remedy) {
    return word({remedy.setting, remedy.values, remedy.purpose});
  });
}

std::vector<Notice> library::notices_of(const Findings& findings) {
  std::vector<Notice> notices;
  for (const Finding& finding : findings) {
    Notice& notice = notices.emplace_back(Notice{finding.id, name_of(finding.severity), finding.message, {}});
    for (const auto& [setting, values, purpose] : finding.remedies)
      notice.remedies.push_back({setting, values, purpose});
  }
  return notices;
}

std::vector<std::string> library::texts_of(const std::vector<Notice>& notices) {
  std::vector<std::string> texts(notices.size());
  std::ranges::transform(notices, texts.begin(), [](const Notice& notice) { return notice.text(); });
  return texts;
}

}  // namespace vergence
