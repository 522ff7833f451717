#include "ui/features/tune/score_kinds.h"

#include "ui/model/score_text.h"
#include "ui/model/text.h"

namespace vergence {

QString ScoreKind::text(double value) const {
  return std::isnan(value) ? "–"
                           : (QString::number(value, 'f', key == kPlaneScore ? 3 : 2) + " " + unit).trimmed();
}

const std::vector<ScoreKind>& score_kinds() {
  static const std::vector<ScoreKind> all = [] {
    std::vector<ScoreKind> kinds;
    kinds.reserve(kMetrics.size() + 4);
    for (const Metric& metric : kMetrics) {
      const QString label = metric.value == &Scores::mean_error ? "mean error" : to_qt(metric.label);
      kinds.push_back({Criterion{std::string(metric.key), metric.more_is_better}, label, to_qt(metric.unit),
                       to_qt(metric.help), true});
    }
    kinds.push_back({Criterion{std::string(kProxyScore)}, "proxy", "",
                     "A guess at the error that needs no truth: how badly the two views agree with the map"});
    kinds.push_back({Criterion{std::string(kFlickerScore)}, "flicker", "%", kFlickerHelp});
    kinds.push_back({Criterion{std::string(kPlaneScore)}, "plane RMS", "px",
                     "How far the valid pixels of the outlined flat surface lie from a plane"});
    kinds.push_back({Criterion{std::string(kTimeScore)}, "time", "ms", "The time of a whole match"});
    return kinds;
  }();
  return all;
}

const ScoreKind& score_kind(std::string_view key) {
  return *std::ranges::find(score_kinds(), key, &ScoreKind::key);
}

}  // namespace vergence
