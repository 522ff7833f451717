#include "ui/window/export_entries.h"

#include <QFile>
#include <QMessageBox>

#include "app/io/image_file.h"
#include "app/jobs/safeguards.h"
#include "app/params/parameter_file.h"
#include "ui/model/layers.h"
#include "ui/model/text.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/window/main_window.h"

namespace vergence {
namespace {

/// A parameters.json with the same content is that of an earlier export, and nothing is lost with it.
bool may_write_parameters(QWidget& window, const Path& folder, Workbench& workbench) {
  const StereoPair& pair = *workbench.input().frame()->pair;
  QFile present(to_qt((folder / kSharedParametersName).string()));
  if (!present.exists() || workbench.settings().range_policy != RangePolicy::Fixed) return true;
  const std::string ours = encode_parameters(workbench.model().parameters(), pair.corrections, pair.camera);
  return (present.open(QFile::ReadOnly) && present.read(std::ssize(ours) + 1).toStdString() == ours) ||
         QMessageBox::question(&window, "Export",
                               "This folder already has another parameters.json. Replace it?") ==
             QMessageBox::Yes;
}

FrameExport frames_job(const ExportChoice& choice, std::pair<size_t, size_t> frames,
                       const Workbench& workbench) {
  // The settings of what is shown carry the steady colour range.
  return {.first = frames.first,
          .last = frames.second,
          .target = choice.target,
          .ending = choice.ending,
          .view = workbench.shown()->settings,
          .width = choice.width,
          .accepts_faults = choice.accepts_faults};
}

Drawing figure_of_shown(MainWindow& window, const View& view) {
  Workbench& workbench = window.workbench();
  const SharedPresentation shown = workbench.is_matching() ? workbench.shown() : nullptr;
  ViewSettings settings = shown ? shown->settings : ViewSettings();
  if (std::exchange(settings.view, &view) != &view) settings.stage.clear();
  return
      [maker = window.figure_maker(view), frame = shown ? workbench.shown_frame() : workbench.input().frame(),
       result = shown ? shown->result : nullptr, settings, &workbench,
       policy = workbench.input().range_policy()](int width, const auto& should_stop) {
        Presenter presenter;
        Extras extras = settings.extras();
        extras.obstacles = extras.obstacles && frame->pair->geometry;
        return draw_figure(
            maker, presenter,
            {*frame, result ? workbench.completed(*frame, result, extras, policy, should_stop) : nullptr,
             settings},
            width);
      };
}

const View& view_of(const MainWindow& window, const ExportKind& kind) {
  const auto found = std::ranges::find_if(window.views(), [&kind](const View* view) {
    return view->export_kind == &kind || (kind.needs_stixels() && view->extras.stixels);
  });
  return found != window.views().end() ? **found : kDisparityView;
}

Drawing preview_of(MainWindow& window, const ExportKind& kind) {
  const bool is_right = &kind == &exports::kRectifiedRight;
  if (!is_right && &kind != &exports::kRectifiedLeft) return figure_of_shown(window, view_of(window, kind));
  return [is_right, pair = window.workbench().shown()->result->pair](int width, const auto&) {
    return compose_figure({input_layer(pair, is_right)}, width);
  };
}

QString why_nothing_is_shown(Workbench& workbench) {
  if (workbench.is_matching()) return workbench.shown() ? "" : "There is no result yet.";
  return workbench.input().has_one_view() ? kNeedsTwoViews : "This belongs to the other views.";
}

ExportEntry entry_of_kind(MainWindow& window, const ExportKind& kind) {
  Workbench& workbench = window.workbench();
  const auto obstacle = [&] {
    const QString reason = why_nothing_is_shown(workbench);
    return reason.isEmpty() ? workbench.shown()->export_obstacle(kind) : reason;
  };
  const auto run = [&](const ExportChoice& choice) {
    if (!choice.frames) return workbench.export_shown({&kind, choice.target});
    FrameExport job = frames_job(choice, *choice.frames, workbench);
    job.kind = &kind;
    if (may_write_parameters(window, job.target, workbench)) workbench.export_frames(job);
  };
  const auto size = [&] {
    const cv::Size pixels = workbench.shown()->result->pair->size();
    return kind.has_pixels() ? QSize(pixels.width, pixels.height) : QSize();
  };
  return {.title = kind.title,
          .usual_name = kind.usual_name,
          .filters = name_filters(kind.formats),
          .suffix = &kind == &exports::kDisparity ? "" : "." + to_qt(kind.name()),
          .obstacle = obstacle,
          .preview = [&] { return preview_of(window, kind); },
          .run = run,
          .view = &view_of(window, kind),
          .size = size};
}

void save_figure(MainWindow& window, const View& view, const ExportChoice& choice) {
  Workbench& workbench = window.workbench();
  workbench.frame_exporter().start(
      1, [draw = figure_of_shown(window, view), choice, frame = workbench.input().frame(),
          settings = workbench.settings()](const FrameExporter::Progress&) {
        check_outputs({choice.target}, files_in_use(*frame, settings));
        write_file(choice.target, encode_image(choice.target, to_bgr(draw(choice.width, {}))));
        return FrameExporter::Outcome{to_qt("Saved " + in_quotes(choice.target) + "."), true};
      });
}

ExportEntry entry_of_figure(MainWindow& window) {
  Workbench& workbench = window.workbench();
  const View& view = *workbench.view_settings().view;
  const auto obstacle = [&workbench] {
    if (!workbench.is_matching()) return QString();
    return workbench.shown() ? workbench.shown()->export_obstacle(exports::kDisparity)
                             : why_nothing_is_shown(workbench);
  };
  const auto run = [&](const ExportChoice& choice) {
    if (!choice.frames) return save_figure(window, view, choice);
    FrameExport job = frames_job(choice, *choice.frames, workbench);
    job.figure = window.figure_maker(view);
    workbench.export_frames(job);
  };
  return {.title = "Picture of This View",
          .usual_name = view.name,
          .filters = {"PNG (*.png)"},
          .suffix = QString(".%1-view").arg(view.name),
          .has_range = workbench.is_matching(),
          .has_video = true,
          .usual_width = std::max(720, workbench.input().frame()->pair->size().width),
          .obstacle = obstacle,
          .preview = [&] { return figure_of_shown(window, view); },
          .run = run,
          .view = &view};
}

}  // namespace

std::vector<ExportEntry> export_entries(MainWindow& window) {
  std::vector<ExportEntry> entries;
  for (const ExportKind* kind : export_kinds()) entries.push_back(entry_of_kind(window, *kind));
  entries.insert(entries.end(), window.feature_exports().begin(), window.feature_exports().end());
  entries.push_back(entry_of_figure(window));
  return entries;
}

}  // namespace vergence
