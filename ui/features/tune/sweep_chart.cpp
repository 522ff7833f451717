#include "ui/features/tune/sweep_chart.h"

#include "ui/features/tune/conditions.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// The two ends of a value's cell, half-way to its neighbours.
std::pair<double, double> cell_edges(const std::vector<double>& values, size_t step) {
  const double value = values[step];
  if (values.size() == 1) return {value - 0.5, value + 0.5};
  const double before = step > 0 ? values[step - 1] : 2 * value - values[1];
  const double after = step + 1 < values.size() ? values[step + 1] : 2 * value - before;
  return {(before + value) / 2, (value + after) / 2};
}

QString sweep_axis_title(const SweepAxis& axis) {
  const Parameter& parameter = *axis.parameter;
  return to_qt(parameter.label + (parameter.unit.empty() ? "" : " (" + parameter.unit + ")"));
}

}  // namespace

SweepChart::SweepChart(const Sweep& sweep, const ScoreKind& kind, const QRectF& bounds, const QFont& font)
    : sweep_(sweep), kind_(kind), font_(font), metrics_(font), bounds_(bounds) {
  const double line = metrics_.height();
  axes_.area = bounds.adjusted(0, 1.6 * line, -line / 2, -2 * line - 4);
  const double rows = axes_.area.height() / (2 * line);
  scale_scores(rows);
  axes_.y = is_map() ? scale_of(sweep.axes[1], rows) : scores_;
  axes_.area.setLeft(axes_.y.label_width(metrics_) + 6);
  if (is_map()) axes_.area.setRight(bounds.right() - scores_.label_width(metrics_) - std::ceil(1.6 * line));
  axes_.x = scale_of(sweep.axes[0], axes_.area.width() / (2.4 * line));
  axes_.x_title = sweep_axis_title(sweep.axes[0]);
  axes_.y_title = is_map() ? sweep_axis_title(sweep.axes[1]) : kind.title();
}

Scale SweepChart::scale_of(const SweepAxis& axis, double most_ticks) {
  const std::vector<double>& values = axis.values;
  Scale scale = Scale::with_ticks(cell_edges(values, 0).first, cell_edges(values, values.size() - 1).second,
                                  most_ticks, axis.parameter->domain.kind == Domain::Kind::Real ? 0 : 1);
  if (axis.is_numeric() && static_cast<double>(values.size()) > most_ticks) return scale;
  scale.ticks.clear();
  for (const double value : values) {
    const bool crowds = !scale.ticks.empty() && axis.is_numeric() &&
                        scale.share(value) - scale.share(scale.ticks.back().value) < 0.6 / most_ticks;
    if (!crowds) scale.ticks.push_back({value, value_label(*axis.parameter, value)});
  }
  return scale;
}

void SweepChart::scale_scores(double most_ticks) {
  std::vector<double> scores;
  for (size_t point = 0; point < sweep_.points.size(); ++point) {
    const double score = sweep_.score_at(point, kind_);
    if (std::isfinite(score)) scores.push_back(score);
  }
  if (scores.empty()) return;
  std::ranges::sort(scores, [this](double a, double b) { return kind_.is_better(a, b); });
  // A few very bad settings would leave one colour, or one flat line, for all the good ones.
  const double typical = scores[scores.size() * 3 / 4];
  const double spread = std::abs(typical - scores.front());
  clips_worst_ = spread > 0 && std::abs(scores.back() - scores.front()) > (is_map() ? 2 : 5) * spread;
  const double worst = !clips_worst_ ? scores.back() : is_map() ? typical : 2 * typical - scores.front();
  const auto [low, high] = std::minmax(scores.front(), worst);
  const double margin = high - low < 0.01 ? 0.01 : is_map() ? 0 : (high - low) * 0.07;
  scores_ = Scale::with_ticks(low - margin, high + margin, most_ticks);
}

QPointF SweepChart::position_of(size_t point) const {
  const double y = is_map() ? sweep_.value_on(1, point) : sweep_.score_at(point, kind_);
  return to_widget(sweep_.value_on(0, point), std::isfinite(y)
                                                  ? std::clamp(y, std::min(axes_.y.low, axes_.y.high),
                                                               std::max(axes_.y.low, axes_.y.high))
                                                  : (axes_.y.low + axes_.y.high) / 2);
}

QRectF SweepChart::cell_of(size_t point) const {
  const auto [left, right] = cell_edges(sweep_.axes[0].values, sweep_.step_on(0, point));
  const auto [bottom, top] = is_map() ? cell_edges(sweep_.axes[1].values, sweep_.step_on(1, point))
                                      : std::pair(axes_.y.low, axes_.y.high);
  return {to_widget(left, top), to_widget(right, bottom)};
}

std::optional<size_t> SweepChart::point_at(QPointF position) const {
  for (size_t point = 0; point < sweep_.points.size(); ++point) {
    if (cell_of(point).contains(position)) return point;
  }
  return std::nullopt;
}

}  // namespace vergence
