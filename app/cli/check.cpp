#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/core/numbers.h"

namespace vergence {
namespace {

std::string range_option_text(DisparityRange range) {
  return std::to_string(range.min) + ":" + std::to_string(range.max());
}

/// The option that fixes a finding, on top of the corrections that were given; empty if there is none.
std::string fixing_option(const PairFault& finding, const InputReport& report, const Corrections& given) {
  switch (finding.fix) {
    case PairFault::Fix::Swap:
      return given.swap ? "--no-swap" : "--swap";
    case PairFault::Fix::Shift:
      return "--shift " + fixed_text(given.shift + report.vertical_offset_px.value_or(0), 2);
    case PairFault::Fix::Rectify:
      return "--rectify features";
    case PairFault::Fix::Widen:
      return "--disparities " + range_option_text(report.estimate.range);
    case PairFault::Fix::Vertical:
      return "--vertical";
    case PairFault::Fix::None:
      break;
  }
  return {};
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
    // What the check before a match would mend is a finding here.
    OpenRequest request = input_arguments.request(settings);
    request.options.corrections.check = false;
    const OpenFrame opened = open_frame(request, settings.range_policy);
    const StereoPair& pair = *opened.pair;
    const InputReport report = check_frame(opened, opened.with_own_range(settings.parameters).range());
    print_notices(opened.all_notices());
    if (json) {
      Json findings = Json::array();
      for (const PairFault& finding : report.findings) {
        const std::string fix = fixing_option(finding, report, pair.corrections);
        findings.push_back(
            {{"id", finding.id}, {"message", finding.message}, {"fix", fix.empty() ? Json() : Json(fix)}});
      }
      print_json(
          {{"findings", findings},
           {"vertical_offset_px", report.vertical_offset_px ? Json(*report.vertical_offset_px) : Json()},
           {"disparity_range", json_of(report.estimate.range)},
           {"layout", opened.input->source()->layout},
           {"frames", opened.input->size()}});
      return;
    }
    for (const PairFault& finding : report.findings) {
      const std::string fix = fixing_option(finding, report, pair.corrections);
      std::cout << finding.id << ": " << finding.message << (fix.empty() ? "" : " Fix: " + fix) << '\n';
    }
    if (report.findings.empty()) std::cout << "Nothing is wrong with this pair.\n";
    if (report.vertical_offset_px)
      std::cout << "Vertical offset: " << fixed_text(*report.vertical_offset_px, 2) << " px\n";
    std::cout << "Disparities: " << range_option_text(report.estimate.range) << '\n';
  }
};

}  // namespace

void add_check_command(CLI::App& program) {
  add_command<CheckCommand>(program, "check", "Say what is wrong with a pair, and how to fix it",
                            "check left.png right.png --disparities 64");
}

}  // namespace vergence
