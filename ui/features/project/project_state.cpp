#include "ui/features/project/project_state.h"

#include <span>

#include "app/compare/verdicts.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

ProjectView capture_view(const ProjectParts& parts) {
  const ViewSettings& view = parts.workbench.view_settings();
  return {.name = view.view->name,
          .panes = view.pane_count,
          .style = view.style,
          .stixels = view.features.get<StixelStyle>(),
          .holes = view.holes,
          .input_mode = kComparisonNames.at(static_cast<size_t>(view.comparison)),
          .row_guides = view.row_guides,
          .compare_mode = kCompareModes.at(static_cast<size_t>(parts.comparer.settings().mode)).key,
          .compare_score = std::string(kMetrics.at(parts.comparer.settings().rule).key),
          .snapshot = parts.comparer.snapshots().position(),
          .cloud = view.cloud};
}

/// Leaves the choice as it is, unless a row has that name.
template <class Choice, class Rows, class NameOf = std::identity>
void choose_by_name(Choice& choice, const std::string& name, const Rows& rows, NameOf name_of = {}) {
  for (size_t index = 0; index < rows.size(); ++index) {
    if (name == std::invoke(name_of, rows[index])) choice = static_cast<Choice>(index);
  }
}

QString lost_frame_text(const FrameName& frame) {
  return "The input no longer has the frame '" + to_qt(frame.name) + "'.";
}

void read_given_truth(const GivenTruth& truth, ProjectInput& read) {
  const OpenFrame& open = read.input.frame;
  const std::optional<size_t> index = truth.frame.find_in(*open.input->source());
  if (!index) return read.failures.append(lost_frame_text(truth.frame));
  try {
    const SharedPair pair = index == open.index ? open.pair : open.input->frame(*index).pair;
    read.truths[*index] = truth.files.disparity.empty() ? nullptr : read_truth(truth.files, pair->size());
  } catch (const Error& error) {
    read.failures << to_qt(error.what());
  }
}

}  // namespace

Project capture_project(const ProjectParts& parts) {
  Workbench& workbench = parts.workbench;
  const InputModel& input = workbench.input();
  const QRect region = parts.superres.region();
  Project project{.inputs = input.request().paths,
                  .source = input.request().source,
                  .options = input.request().options,
                  .frame = {input.frame()->index, input.frame()->name},
                  .parameters = workbench.model().parameters(),
                  .range_follows_frame = input.range_policy() != RangePolicy::Fixed,
                  .superres_camera = parts.superres.camera(),
                  .superres_region = {region.x(), region.y(), region.width(), region.height()},
                  .view = capture_view(parts),
                  .snapshots = parts.comparer.snapshots().all()};
  if (input.is_live()) project.live_cameras = input.frame()->input->source()->layout;
  for (const auto& [index, truth] : input.given_truths()) {
    project.truths.push_back(
        {{index, input.frame()->input->source()->describe(index).name}, truth ? truth->files : TruthFiles()});
  }
  return project;
}

ProjectInput read_project_input(const Project& project) {
  for (const Path& path : project.inputs) {
    std::error_code error;
    if (!std::filesystem::exists(path, error)) throw Error("Its input " + in_quotes(path) + " is missing.");
  }
  const SharedSource source = open_any_source(project.inputs, project.source);
  const std::optional<size_t> index = project.frame.find_in(*source);
  const OpenRequest request{project.inputs, project.source, project.options, index.value_or(0)};
  ProjectInput read{request, open_leniently(source, request, RangePolicy::Fixed), {}, {}};
  if (!index) read.failures << lost_frame_text(project.frame);
  if (const auto failure = std::exchange(read.input.failure, {})) read.failures << to_qt(failure->message);
  for (const GivenTruth& truth : project.truths) read_given_truth(truth, read);
  read.failures.removeDuplicates();
  return read;
}

void show_view(const ProjectParts& parts, const ProjectView& saved) {
  CompareSettings settings = parts.comparer.settings();
  choose_by_name(settings.mode, saved.compare_mode, kCompareModes, &CompareModeName::key);
  choose_by_name(settings.rule, saved.compare_score, std::span(kMetrics).first(kWrongRules.size()),
                 &Metric::key);
  parts.comparer.set_settings(settings);
  parts.workbench.edit_view_settings([&](ViewSettings& view) {
    if (const View* named = find_view(parts.views, saved.name)) view.view = named;
    choose_by_name(view.comparison, saved.input_mode, kComparisonNames);
    view.pane_count = saved.panes;
    view.style = saved.style;
    view.features.edit<StixelStyle>() = saved.stixels;
    view.cloud = saved.cloud;
    view.holes = saved.holes;
    view.row_guides = saved.row_guides;
  });
}

void show_project(const ProjectParts& parts, const Project& project, const ProjectInput& input,
                  const std::vector<SharedSnapshot>& kept) {
  Workbench& workbench = parts.workbench;
  workbench.input().adopt_input(input.request, input.input,
                                project.range_follows_frame ? RangePolicy::Default : RangePolicy::Fixed,
                                input.truths, true);
  workbench.model().follow_range(project.parameters.range());
  workbench.model().replace(project.parameters, "Open Project");
  if (!workbench.input().has_one_view()) parts.superres.set_camera(project.superres_camera);
  const cv::Rect region = project.superres_region & cv::Rect({}, input.input.frame.pair->size());
  parts.superres.set_region({region.x, region.y, region.width, region.height});
  std::vector<SharedSnapshot> snapshots = project.snapshots;
  snapshots.insert(snapshots.end(), kept.begin(), kept.end());
  parts.comparer.snapshots().replace_all(snapshots, project.view.snapshot);
  show_view(parts, project.view);
}

}  // namespace vergence
