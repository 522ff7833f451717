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
    holes = name == "bad" ? Holes::CountAsBad : Holes::Fill;
  };
  command
      .add_option_function<std::string>("--holes", choose,
                                        "Fill holes before scoring (the default), or count them as bad")
      ->type_name("fill|bad")
      ->check(CLI::IsMember({"fill", "bad"}).description(""));
}

Json json_of(const Evaluation& evaluation) {
  Json report = json_of_scores(evaluation.scores.headline());
  report["holes"] = evaluation.holes == Holes::Fill ? "fill" : "bad";
  report["truth"] = evaluation.truth->files.disparity.string();
  for (const Region& region : kRegions) {
    if (const auto& scores = evaluation.scores.*region.scores)
      report[std::string(region.key)] = json_of_scores(*scores);
  }
  return report;
}

void print_scores(const Evaluation& evaluation) {
  std::cout << "Against " << in_quotes(evaluation.truth->files.disparity) << ", with holes "
            << (evaluation.holes == Holes::Fill ? "filled" : "counted as bad") << ":\n";
  print_score_line("", [](const Metric& metric) { return std::string(metric.label); });
  for (const Region& region : kRegions) {
    const std::optional<Scores>& scores = evaluation.scores.*region.scores;
    if (!scores) continue;
    print_score_line(region.label, [&](const Metric& metric) {
      const double value = (*scores).*metric.value;
      return std::isnan(value) ? "none" : fixed_text(value, 2) + " " + std::string(metric.unit);
    });
  }
}

}  // namespace vergence
