#include "ui/features/stixels/stixel_sidebar.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>

#include "ui/features/stixels/stixel_plot_panes.h"
#include "ui/model/pane_header.h"
#include "ui/model/text.h"
#include "ui/panels/view_controls.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/look.h"

namespace vergence {
namespace {

constexpr int kSidebarMargin = 10;

QLabel* make_plot_heading(const QString& text) {
  auto* heading = new QLabel(text);
  heading->setFont(bold_font(heading->font()));
  heading->setIndent(kSidebarMargin);
  heading->setFixedHeight(pane_header_height(heading->fontMetrics()));
  return heading;
}

QString pose_text(double value, const QString& unit) {
  // Adding zero turns −0 into 0.
  return QString::number(std::round(value * 100) / 100 + 0.0, 'f', 2).replace('-', "−") + unit;
}

}  // namespace

StixelSidebar::StixelSidebar(Workbench& workbench)
    : workbench_(workbench),
      birds_eye_(new BirdsEyePane),
      v_disparity_(new VDisparityPane),
      notices_(make_plain_label("stixel_notices")),
      ground_heading_(make_plot_heading("Ground")) {
  setObjectName("stixel_sidebar");
  birds_eye_->setObjectName("birds_eye");
  birds_eye_->setAccessibleName("Bird's-eye view");
  birds_eye_->setToolTip(tooltip_of(
      "Obstacles from above, in the overlay's colours, with arrows a second long. The free space is grey, "
      "and all but each "
      "column's lowest object are faint. The wheel zooms, a drag pans, and a double click resets."));
  birds_eye_->setMinimumHeight(120);

  // On the plot, so that a notice which comes and goes along a sequence moves nothing.
  notices_->setWordWrap(true);
  notices_->setAlignment(Qt::AlignCenter);
  notices_->setStyleSheet("color: #c8c8cc; background: rgba(36, 37, 40, 210); padding: 8px");
  auto* on_plot = new QVBoxLayout(birds_eye_);
  on_plot->setContentsMargins({});
  on_plot->addWidget(notices_, 0, Qt::AlignVCenter);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(2, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(make_plot_heading("Bird’s eye"));
  layout->addWidget(birds_eye_, 1);
  layout->addWidget(make_ground());
  layout->addLayout(make_toggles());
  layout->addLayout(make_opacity());
  setMinimumWidth(std::max(layout->minimumSize().width(), fontMetrics().horizontalAdvance('n') * 32));

  workbench.watch(job_.worker());
  connect(&workbench, &Workbench::shown_changed, this, &StixelSidebar::start_plotting);
  notices_->hide();
}

QWidget* StixelSidebar::make_ground() {
  v_disparity_->setObjectName("v_disparity");
  v_disparity_->setAccessibleName("V-disparity plot");
  v_disparity_->setToolTip(tooltip_of(
      "Each row's disparities. The dashed line is the ground in the middle of the image, and the dotted "
      "ones are the ground at its sides."));
  v_disparity_->setFixedHeight(7 * fontMetrics().height());

  auto* values = new QFormLayout;
  values->setContentsMargins(kSidebarMargin, 2, 6, 0);
  values->setSpacing(6);
  const std::array<QString, 3> names = {"Height", "Pitch", "Roll"};
  for (size_t i = 0; i < names.size(); ++i) {
    pose_[i] = new QLabel("–");
    pose_[i]->setObjectName("ground_" + names[i].toLower());
    pose_[i]->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    pose_[i]->setFixedWidth(fontMetrics().horizontalAdvance("−00.00°"));
    pose_[i]->setToolTip(
        tooltip_of(to_qt(parameter_named("stixels." + names[i].toLower().toStdString()).help)));
    values->addRow(names[i], pose_[i]);
  }
  ground_heading_->setObjectName("ground_heading");

  auto* ground = new QWidget;
  auto* grid = new QGridLayout(ground);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  grid->addWidget(make_plot_heading("V-disparity"), 0, 0);
  grid->addWidget(ground_heading_, 0, 1);
  grid->addWidget(v_disparity_, 1, 0);
  grid->addLayout(values, 1, 1);
  grid->setColumnStretch(0, 1);
  return ground;
}

QLayout* StixelSidebar::make_toggles() {
  auto* line = new QGridLayout;
  line->setContentsMargins(kSidebarMargin, 8, 6, 2);
  line->setSpacing(8);
  const auto add = [&](const QString& text, const char* name, bool StixelStyle::*member) {
    const int place = line->count();
    line->addWidget(
        make_view_switch(
            workbench_, name, text,
            [member](ViewSettings & view) -> auto& { return view.features.edit<StixelStyle>().*member; }),
        place / 2, place % 2);
  };
  add("Ground", "show_ground", &StixelStyle::ground);
  add("Sky", "show_sky", &StixelStyle::sky);
  add("Free space", "show_free_space", &StixelStyle::free_space);
  add("Movers", "show_objects", &StixelStyle::objects);
  QWidget* movers = line->itemAt(line->count() - 1)->widget();
  connect(&workbench_.input(), &InputModel::frame_changed, movers,
          [this, movers] { movers->setVisible(workbench_.input().is_over_time()); });
  return line;
}

QLayout* StixelSidebar::make_opacity() {
  QSlider* opacity = make_percent_slider(
      workbench_, "stixel_opacity",
      [](ViewSettings & view) -> auto& { return view.features.edit<StixelStyle>().opacity; });
  opacity->setAccessibleName("Opacity of the stixels");
  auto* line = new QHBoxLayout;
  line->setContentsMargins(kSidebarMargin, 2, 6, 6);
  line->setSpacing(8);
  line->addWidget(new QLabel("Opacity"));
  line->addWidget(opacity, 1);
  return line;
}

void StixelSidebar::start_plotting() {
  const SharedPresentation& shown = workbench_.shown();
  const bool has_stixels = shown->settings.view->extras.stixels && shown->result->stixels;
  if (!has_stixels && !plots_ && !job_.worker().is_busy()) return;
  job_.start([this, shown, has_stixels](const LatestJob::Ticket&) {
    return [this, shown, plots = has_stixels ? plot_stixels(*shown->result, shown->color_range) : nullptr] {
      plots_ = plots;
      show_stixels(*shown->result);
    };
  });
}

void StixelSidebar::show_stixels(const MatchResult& result) {
  birds_eye_->show_plots(plots_);
  v_disparity_->show_plots(plots_);
  const StixelWorld none;
  const StixelWorld& world = plots_ ? *result.stixels : none;

  notices_->setText(messages_of(world.notices).join("\n\n"));
  notices_->setVisible(!world.notices.empty());

  const std::optional<GroundPose> pose = world.pose();
  ground_heading_->setText(result.parameters.is(choices::kStixelsGroundGiven) ? "Given ground"
                                                                              : "Fitted ground");
  pose_[0]->setText(pose && world.is_calibrated ? pose_text(pose->height, " m") : "–");
  pose_[1]->setText(pose && world.is_calibrated ? pose_text(pose->pitch, "°") : "–");
  pose_[2]->setText(pose ? pose_text(pose->roll, "°") : "–");
}

}  // namespace vergence
