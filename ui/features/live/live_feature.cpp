#include "ui/features/live/live_feature.h"

#include <QDateTime>
#include <QHBoxLayout>
#include <QPushButton>

#include "ui/features/live/live_dialog.h"
#include "ui/model/text.h"
#include "ui/panels/steady_switch.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/file_dialogs.h"

namespace vergence {
namespace {

void toggle_recording(QWidget& window, LiveModel& live) {
  if (live.is_recording()) return live.stop_recording();
  const QString parent = ask_for_folder(window, "Where to Make the Recording's Folder", "save");
  if (!parent.isEmpty())
    live.start_recording(
        to_path(parent + "/recording-" + QDateTime::currentDateTime().toString("yyyyMMdd-hhmmss")));
}

QWidget* make_live_strip(MainWindow& window, LiveModel& live) {
  auto* strip = new QWidget;
  auto* line = new QHBoxLayout(strip);
  line->setContentsMargins(10, 3, 6, 3);
  QLabel* status = make_plain_label("live_status");
  status->setMinimumWidth(1);
  line->addWidget(new QLabel("<b>Live</b>"));
  line->addWidget(status, 1);
  line->addWidget(make_steady_switch(window.workbench(), "live_steady"));
  const auto add_button = [&](const QString& text, const std::function<void()>& run) {
    auto* button = new QPushButton(text);
    button->setObjectName("live_" + text.toLower());
    QObject::connect(button, &QPushButton::clicked, &live, run);
    line->addWidget(button);
    return button;
  };
  QPushButton* freeze = add_button("Freeze", [&live] { live.set_frozen(!live.is_frozen()); });
  QPushButton* record = add_button("Record", [&] { toggle_recording(window, live); });
  add_button("Disconnect", [&live] { live.release_cameras(); });
  QObject::connect(&live, &LiveModel::changed, strip, [=, &live] {
    strip->setVisible(live.is_connected());
    status->setText(live.status());
    freeze->setText(live.is_frozen() ? "Resume" : "Freeze");
    record->setText(live.is_recording() ? "Stop Recording" : "Record…");
    for (QPushButton* button : {freeze, record}) button->setEnabled(live.is_shown());
  });
  strip->hide();
  return strip;
}

/// The window's own banner would go as soon as a slider moved.
Banner* make_trouble_banner(LiveModel& live) {
  auto* banner = new Banner;
  banner->setObjectName("live_trouble");
  QObject::connect(&live, &LiveModel::changed, banner, [banner, &live, said = QString()]() mutable {
    if (std::exchange(said, live.trouble()) == live.trouble()) return;
    said.isEmpty() ? banner->hide() : banner->show_warning(said + " Vergence keeps trying.");
  });
  return banner;
}

}  // namespace

LiveModel& add_live_cameras(MainWindow& window) {
  auto& live = *new LiveModel(window.workbench(), &window);
  window.add_notice(make_trouble_banner(live));
  window.add_strip(make_live_strip(window, live));
  QObject::connect(&live, &LiveModel::changed, &window, &MainWindow::refresh_actions);

  const auto ask = [&] {
    if (const std::optional<LiveRequest> request = ask_for_cameras(window)) live.connect_to(*request);
  };
  const auto is_shown = [&live] { return live.is_shown(); };
  const QString menu = "&File/Li&ve Cameras";
  window.add_actions({
      {menu, "&Connect to Cameras…", shortcuts("Ctrl+Shift+K"), ask},
      {menu, "&Freeze", shortcuts("Z"), [&live] { live.set_frozen(!live.is_frozen()); }, is_shown,
       [&live] { return live.is_frozen(); }},
      {menu,
       "&Record…",
       {},
       [&] { toggle_recording(window, live); },
       is_shown,
       [&live] { return live.is_recording(); }},
      {menu, "&Disconnect", {}, [&live] { live.release_cameras(); }, [&live] { return live.is_connected(); }},
  });
  return live;
}

}  // namespace vergence
