#include "app/cli/score_report.h"

#include <iomanip>

#include "app/core/numbers.h"

namespace vergence {
namespace {

Json json_of_scores(const Scores& scores) {
  Json report = Json::object();
  for (const Metric& metric : kMetrics) report[std::string(metric.key)] = scores.*metric.value;
  report["pixels"] = scores.pixels;
  return report;
}

void print_score_line(std::string_view label, const std::function<std::string(const Metric&)>& text_of) {
  std::cout << std::left << std::setw(12) << label << std::right;
  for (const Metric& metric : kMetrics) std::cout << ' ' << std::setw(9) << text_of(metric);
  std::cout << '\n';
}

}  // namespace

void add_holes_option(CLI::App& command, Holes& holes) {
  const auto choose = [&holes](const std::string& name) {
    holes = choice_named<Holes>(kHolesNames, name).value_or(holes);
  };
  command
      .add_option_function<std::string>(
          "--holes", choose, "Fill holes before scoring (the default), count them as bad, or ignore them")
      ->type_name("fill|bad|ignore")
      ->check(
          CLI::IsMember(std::vector<std::string>(kHolesNames.begin(), kHolesNames.end())).description(""));
}

Json json_of(const ScoreSheet& sheet) {
  Json report = json_of_scores(sheet.headline());
  for (const Region& region : kRegions) {
    if (const auto& scores = sheet.*region.scores) report[std::string(region.key)] = json_of_scores(*scores);
  }
  return report;
}

Json json_of(const Evaluation& evaluation) {
  Json report = json_of(evaluation.scores);
  report["holes"] = name_of(evaluation.holes);
  report["truth"] = evaluation.truth->files.disparity.string();
  return report;
}

void print_scores(const Evaluation& evaluation) {
  constexpr std::array kTreatments = {"filled", "counted as bad", "ignored"};
  std::cout << "Against " << in_quotes(evaluation.truth->files.disparity) << ", with holes "
            << kTreatments.at(static_cast<size_t>(evaluation.holes)) << ":\n";
  print_scores(evaluation.scores);
}

void print_scores(const ScoreSheet& sheet) {
  print_score_line("", [](const Metric& metric) { return std::string(metric.label); });
  for (const Region& region : kRegions) {
    const std::optional<Scores>& scores = sheet.*region.scores;
    if (!scores) continue;
    print_score_line(region.label, [&](const Metric& metric) {
      const double value = (*scores).*metric.value;
      return std::isnan(value) ? "none" : fixed_text(value, 2) + " " + std::string(metric.unit);
    });
  }
}

}  // namespace vergence
