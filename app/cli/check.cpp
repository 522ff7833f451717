#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/core/numbers.h"
#include "app/jobs/safeguards.h"

namespace vergence {
namespace {

/// The option that fixes a finding; empty if there is none.
std::string fixing_option(const Finding& finding) {
  return finding.remedies.empty() || finding.remedies[0].setting == "no-check" ? ""
                                                                               : flag_of(finding.remedies[0]);
}

struct CheckCommand {
  InputArguments input_arguments;
  ParameterOptions parameter_options;
  DeviceOptions device_options;
  bool json = false;

  void add_to(CLI::App& command) {
    input_arguments.add_to(command, true);
    parameter_options.add_to(command);
    // These are accepted so that one set of options serves check and match, but the check always runs on the
    // CPU.
    add_device_options(command, device_options);
    for (const char* name : {"--device", "--threads", "--memory"}) command.get_option(name)->group("");
  }

  void run() const {
    const Settings settings = parameter_options.load();
    OpenRequest request = input_arguments.request(settings);
    request.options.corrections.check = true;
    const OpenFrame opened = open_frame(request, settings.range_policy);
    InputReport report = check_frame(opened, opened.with_own_range(settings.parameters).range());
    if (!unsettled_fault(opened, settings))
      std::erase_if(report.findings, [](const Finding& each) { return each.severity == Severity::Error; });
    for (Finding notice : opened.all_notices()) {
      // A match corrects the offset by itself, but here it is a finding too.
      if (notice.id == "vertical_offset" && notice.remedies.empty()) {
        notice.remedies = {{"shift", {fixed_text(opened.pair->corrections.shift, 2)}}};
        report.findings.insert(report.findings.begin(), notice);
      }
      if (std::ranges::count(report.findings, notice) == 0) print_notice(notice);
    }
    const std::optional<double> offset = opened.rig->row_offset;
    if (json) {
      Json findings = Json::array();
      for (const Finding& finding : report.findings) {
        const std::string fix = fixing_option(finding);
        findings.push_back({{"id", finding.id},
                            {"severity", name_of(finding.severity)},
                            {"message", finding.message},
                            {"fix", fix.empty() ? Json() : Json(fix)}});
      }
      print_json({{"findings", findings},
                  {"vertical_offset_px", offset ? Json(*offset) : Json()},
                  {"disparity_range", json_of(report.estimate.range)},
                  {"layout", opened.input->source()->layout},
                  {"frames", opened.input->size()}});
      return;
    }
    for (const Finding& finding : report.findings) {
      const std::string fix = fixing_option(finding);
      std::cout << finding.id << ": " << finding.message << (fix.empty() ? "" : " Fix: " + fix) << '\n';
    }
    if (report.findings.empty()) std::cout << "Nothing is wrong with this pair.\n";
    if (offset) std::cout << "Vertical offset: " << fixed_text(*offset, 2) << " px\n";
    std::cout << fmt::format("Disparities: {}:{}\n", report.estimate.range.min, report.estimate.range.max());
  }
};

}  // namespace

void add_check_command(CLI::App& program) {
  add_command<CheckCommand>(program, "check", "Say what is wrong with a pair, and how to fix it",
                            "check left.png right.png --disparities 64");
}

}  // namespace vergence
