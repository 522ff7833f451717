#include "ui/features/cloud/cloud_feature.h"

#include <QLabel>
#include <QVBoxLayout>

#include "app/io/files.h"
#include "app/jobs/safeguards.h"
#include "ui/features/cloud/cloud_controls.h"
#include "ui/model/pane_header.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

QWidget* make_cloud_header(CloudPane& pane) {
  auto* ruler = new QLabel;
  ruler->setObjectName("ruler");
  ruler->setMinimumWidth(1);
  auto* count = new QLabel;
  count->setObjectName("point_count");
  QObject::connect(&pane, &CloudPane::changed, ruler, [&pane, ruler, count] {
    if (!pane.picture()) return;
    ruler->setText(pane.ruler().text(*pane.picture()));
    count->setText(QString("%L1 points").arg(pane.picture()->point_count));
  });

  auto* header = new QWidget;
  header->setFixedHeight(pane_header_height(header->fontMetrics()));
  auto* line = new QHBoxLayout(header);
  line->setContentsMargins(10, 0, 10, 0);
  line->setSpacing(10);
  line->addWidget(new QLabel("<b>3D</b>"));
  line->addWidget(ruler, 1);
  line->addWidget(count);
  return header;
}

void ask_for_what_cloud_shows(const ViewSettings& settings, Extras& extras) {
  if (settings.cloud.shows_drive) extras = extras_for_drive(true);
  extras.confidence = settings.cloud.coloring == CloudColoring::Confidence;
}

ExportEntry entry_of_drive(MainWindow& window, CloudPane& pane) {
  Workbench& workbench = window.workbench();
  const auto obstacle = [&]() -> QString {
    const bool is_shown =
        workbench.view_settings().view == &kCloudView && pane.picture() && pane.picture()->fused_frames >= 3;
    return is_shown ? "" : "Tick Drive in the 3D view, and play the sequence.";
  };
  const auto preview = [&]() -> Drawing {
    return [picture = pane.picture()](int, const auto&) { return picture->splats.image; };
  };
  const auto run = [&](const ExportChoice& choice) {
    workbench.frame_exporter().start(
        1, [drive = pane.drive(), file = choice.target, frame = workbench.input().frame(),
            settings = workbench.settings()](const FrameExporter::Progress&) {
          check_exports({{&exports::kCloud, file}}, files_in_use(*frame, settings));
          write_file(file, drive->encode());
          return FrameExporter::Outcome{to_qt("Saved " + in_quotes(file) + "."), true};
        });
  };
  return {.title = "Drive as One Cloud",
          .usual_name = "scene",
          .filters = {"PLY (*.ply)"},
          .has_range = false,
          .obstacle = obstacle,
          .preview = preview,
          .run = run};
}

}  // namespace

const View kCloudView{.name = "3d",
                      .title = "3D",
                      .render = render_disparity_view,
                      .add_extras = ask_for_what_cloud_shows,
                      .export_kind = &exports::kCloud,
                      .can_show_stage = true,
                      .has_own_page = true,
                      .shows_image = false};

void add_cloud_view(MainWindow& window) {
  auto* pane = new CloudPane(window.workbench(), window.panes().viewport());
  auto* page = new QWidget;
  page->setFocusProxy(pane);
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(make_cloud_header(*pane));
  layout->addWidget(pane, 1);
  window.add_page(kCloudView, page, &pane->viewport());
  add_cloud_controls(window.display_bar(), kCloudView, window.workbench(), *pane);
  window.add_export(entry_of_drive(window, *pane));
  window.set_figure_source(kCloudView, [pane] { return pane->figure_maker(); });
}

}  // namespace vergence
