#pragma once

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "app/cli/notices.h"
#include "app/cli/options.h"
#include "app/export/exports.h"
#include "app/jobs/device_notices.h"
#include "app/params/parameter_json.h"

namespace vergence {

void add_match_command(CLI::App& program);
void add_eval_command(CLI::App& program);
void add_convert_command(CLI::App& program);
void add_check_command(CLI::App& program);
void add_calibration_command(CLI::App& program);
void add_calibrate_command(CLI::App& program);
void add_plane_command(CLI::App& program);
void add_record_command(CLI::App& program);
void add_stixels_command(CLI::App& program);
void add_superres_command(CLI::App& program);
void add_batch_command(CLI::App& program);
void add_odometry_command(CLI::App& program);
void add_merge_command(CLI::App& program);
void add_tune_command(CLI::App& program);
void add_bench_command(CLI::App& program);
void add_bench_superres_command(CLI::App& bench);
void add_training_data_command(CLI::App& program);
void add_params_command(CLI::App& program);

/// Adds --size and --runs. The values that are passed in are their defaults.
void add_benchmark_options(CLI::App& command, std::vector<int>& size, int& runs);
void print_time(const std::string& name, double milliseconds);

/// Adds a subcommand with --json and an example in its help. `Command` has a `json` flag, add_to and run.
template <class Command>
void add_command(CLI::App& parent, const std::string& name, const std::string& help,
                 const std::string& example) {
  auto command = std::make_shared<Command>();
  CLI::App* options = parent.add_subcommand(name, help);
  command->add_to(*options);
  options->add_flag("--json", command->json, "Print one JSON object");
  options->footer("Example:\n  vergence-cli " + example);
  options->callback([command] { command->run(); });
}

/// Adds a flag for each kind of export: those of the stixels, or all the others.
inline void add_export_options(CLI::App& command, bool of_stixels, std::vector<Export>& files) {
  for (const ExportKind* kind : export_kinds()) {
    if (kind->needs_stixels() != of_stixels) continue;
    const auto remember = [&files, kind](const std::string& path) { files.push_back({kind, path}); };
    command.add_option_function<std::string>(kind->flag, remember, kind->help)->type_name("FILE");
  }
  command.get_option("--output")->required();
}

inline void add_cloud_options(CLI::App& command, CloudFilter& filter) {
  const auto is_distance = CLI::Range(0.0, 1e9).description("");
  command.add_flag("--cloud-clean", filter.is_clean,
                   "Drop the cloud's filled pixels, and its points between two surfaces");
  command.add_option("--cloud-near", filter.nearest_m, "Drop the cloud's nearer points")
      ->type_name("METRES")
      ->check(is_distance);
  command.add_option("--cloud-far", filter.farthest_m, "Drop the cloud's farther points")
      ->type_name("METRES")
      ->check(is_distance);
}

/// Prints the report, with all that went to standard error.
inline void print_json(Json report) {
  report["notices"] = Json::array();
  for (const Finding& notice : printed_notices()) {
    report["notices"].push_back(
        {{"id", notice.id}, {"severity", name_of(notice.severity)}, {"message", notice.worded(flag_of)}});
  }
  std::cout << report.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

inline Json json_of(DisparityRange range) {
  return Json::array({range.min, range.max()});
}

}  // namespace vergence
