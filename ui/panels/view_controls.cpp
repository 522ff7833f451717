#include "ui/panels/view_controls.h"

namespace vergence {

void follow_view_settings(Workbench& workbench, QWidget& control,
                          const std::function<void(ViewSettings)>& show) {
  const auto follow = [&workbench, &control, show] {
    const QSignalBlocker quiet(control);
    show(workbench.view_settings());
  };
  follow();
  QObject::connect(&workbench, &Workbench::view_settings_changed, &control, follow);
}

void show_only_with(Workbench& workbench, const View& view, QWidget& widget) {
  follow_view_settings(workbench, widget, [&view, &widget](const ViewSettings& settings) {
    widget.setVisible(settings.view == &view);
  });
}

QCheckBox* make_view_switch(Workbench& workbench, const char* name, const QString& text,
                            const ViewField<bool>& field) {
  auto* box = new QCheckBox(text);
  box->setObjectName(name);
  QObject::connect(box, &QCheckBox::toggled, box, [&workbench, field](bool on) {
    workbench.edit_view_settings([&](ViewSettings& view) { field(view) = on; });
  });
  follow_view_settings(workbench, *box, [box, field](ViewSettings view) { box->setChecked(field(view)); });
  return box;
}

QSlider* make_percent_slider(Workbench& workbench, const char* name, const ViewField<float>& field, int least,
                             int most) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName(name);
  slider->setRange(least, most);
  QObject::connect(slider, &QSlider::valueChanged, slider, [&workbench, field](int percent) {
    workbench.edit_view_settings(
        [&](ViewSettings& view) { field(view) = static_cast<float>(percent) / 100; });
  });
  follow_view_settings(workbench, *slider,
                       [slider, field](ViewSettings view) { slider->setValue(qRound(100 * field(view))); });
  return slider;
}

}  // namespace vergence
