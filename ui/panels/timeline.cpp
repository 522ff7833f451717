#include "ui/panels/timeline.h"

#include <QHBoxLayout>
#include <QLabel>

#include "ui/model/text.h"
#include "ui/panels/frame_slider.h"

namespace vergence {

Timeline::Timeline(InputModel& input)
    : input_(input),
      play_(new TransportButton("play", TransportButton::Symbol::Play)),
      loop_(new QToolButton),
      number_(new QLabel),
      name_(new QLabel) {
  Playhead& playhead = input.playhead();
  auto* previous = new TransportButton("previous_frame", TransportButton::Symbol::Previous);
  auto* next = new TransportButton("next_frame", TransportButton::Symbol::Next);
  previous->setAutoRepeat(true);
  next->setAutoRepeat(true);
  loop_->setObjectName("loop");
  loop_->setText("Loop");
  loop_->setToolTip("Start again after the last frame (L)");
  loop_->setCheckable(true);
  loop_->setAutoRaise(true);
  loop_->setFocusPolicy(Qt::TabFocus);
  number_->setObjectName("frame_number");
  number_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  number_->setToolTip("Frames count from 0, as --frame does");
  name_->setObjectName("frame_name");
  name_->setTextFormat(Qt::PlainText);

  setObjectName("timeline");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(6, 3, 6, 1);
  layout->setSpacing(0);
  for (QWidget* button : {previous, play_, next}) layout->addWidget(button);
  for (QWidget* part : std::array<QWidget*, 4>{new FrameSlider(playhead), number_, name_, loop_}) {
    layout->addSpacing(10);
    layout->addWidget(part);
  }

  connect(previous, &QToolButton::clicked, this, [&playhead] { playhead.step(true); });
  connect(next, &QToolButton::clicked, this, [&playhead] { playhead.step(false); });
  connect(play_, &QToolButton::clicked, this, [&playhead] { playhead.set_playing(!playhead.is_playing()); });
  connect(loop_, &QToolButton::clicked, &playhead, &Playhead::set_looping);
  connect(&playhead, &Playhead::changed, this, &Timeline::show_playhead);
  connect(&input, &InputModel::opened, this, [this] { name_->setFixedWidth(0); });
  connect(&input, &InputModel::frame_changed, this, &Timeline::show_frame);
  show_playhead();
}

void Timeline::show_playhead() {
  const Playhead& playhead = input_.playhead();
  setHidden(playhead.count() < 2);
  play_->set_symbol(playhead.is_playing() ? TransportButton::Symbol::Pause : TransportButton::Symbol::Play);
  loop_->setChecked(playhead.is_looping());
}

void Timeline::show_frame() {
  constexpr int kWidestName = 200;
  const OpenFrame& frame = *input_.frame();
  const QString last = QString::number(frame.input->size() - 1);
  const QString name = to_qt(frame.name);
  // The labels never shrink, or the slider would move under the pointer.
  number_->setFixedWidth(fontMetrics().horizontalAdvance(last + " / " + last) + 4);
  name_->setFixedWidth(std::clamp(fontMetrics().horizontalAdvance(name) + 4, name_->width(), kWidestName));
  number_->setText(QString::number(frame.index) + " / " + last);
  name_->setText(fontMetrics().elidedText(name, Qt::ElideMiddle, kWidestName));
  name_->setToolTip(tooltip_of(name));
}

}  // namespace vergence
