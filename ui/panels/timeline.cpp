#include "ui/panels/timeline.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>

#include "ui/model/text.h"
#include "ui/panels/frame_slider.h"
#include "ui/panels/steady_switch.h"
#include "ui/widgets/basic_widgets.h"

namespace vergence {

Timeline::Timeline(Workbench& workbench)
    : input_(workbench.input()),
      play_(new TransportButton("play", TransportButton::Symbol::Play)),
      loop_(new QCheckBox("Loop")),
      number_(new QLabel),
      name_(make_plain_label("frame_name")) {
  Playhead& playhead = input_.playhead();
  auto* previous = new TransportButton("previous_frame", TransportButton::Symbol::Previous);
  auto* next = new TransportButton("next_frame", TransportButton::Symbol::Next);
  previous->setAutoRepeat(true);
  next->setAutoRepeat(true);
  loop_->setObjectName("loop");
  loop_->setToolTip("Start again after the last frame (L)");
  loop_->setFocusPolicy(Qt::TabFocus);
  number_->setObjectName("frame_number");
  number_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  number_->setToolTip("On the command line, frames count from 0");

  setObjectName("timeline");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(6, 3, 6, 1);
  layout->setSpacing(0);
  for (QWidget* button : {previous, play_, next}) layout->addWidget(button);
  for (QWidget* part : std::array<QWidget*, 5>{new FrameSlider(playhead), number_, name_, loop_,
                                               make_steady_switch(workbench, "steady")}) {
    layout->addSpacing(10);
    layout->addWidget(part);
  }

  connect(previous, &QToolButton::clicked, this, [&playhead] { playhead.step(true); });
  connect(next, &QToolButton::clicked, this, [&playhead] { playhead.step(false); });
  connect(play_, &QToolButton::clicked, this, [&playhead] { playhead.set_playing(!playhead.is_playing()); });
  connect(loop_, &QCheckBox::clicked, &playhead, &Playhead::set_looping);
  connect(&playhead, &Playhead::changed, this, &Timeline::show_playhead);
  connect(&input_, &InputModel::opened, this, [this] { name_->setFixedWidth(0); });
  // The labels answer a step at once, but in playback they keep to the picture.
  connect(&input_, &InputModel::frame_changed, this, [this, &playhead] {
    if (!playhead.is_playing()) show_frame(*input_.frame());
  });
  connect(&workbench, &Workbench::frame_shown, this, [this, &playhead](const SharedFrame& frame) {
    if (playhead.is_playing() || frame == input_.frame()) show_frame(*frame);
  });
  show_playhead();
}

void Timeline::show_playhead() {
  const Playhead& playhead = input_.playhead();
  setHidden(playhead.count() < 2);
  play_->set_symbol(playhead.is_playing() ? TransportButton::Symbol::Pause : TransportButton::Symbol::Play);
  loop_->setChecked(playhead.is_looping());
}

void Timeline::show_frame(const OpenFrame& frame) {
  constexpr int kWidestName = 200;
  const QString last = QString::number(frame.input->size());
  const QString name = to_qt(frame.name);
  // The labels never shrink, or the slider would move under the pointer.
  number_->setFixedWidth(fontMetrics().horizontalAdvance(last + " of " + last) + 4);
  name_->setFixedWidth(std::clamp(fontMetrics().horizontalAdvance(name) + 4, name_->width(), kWidestName));
  number_->setText(QString::number(frame.index + 1) + " of " + last);
  name_->setText(fontMetrics().elidedText(name, Qt::ElideMiddle, kWidestName));
  name_->setToolTip(tooltip_of(name));
}

}  // namespace vergence
