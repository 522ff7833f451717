#include "ui/features/live/live_dialog.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

#include <algorithm>

#include "app/source/address.h"
#include "app/source/packed_views.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

QComboBox* make_address_box(const QString& name) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setEditable(true);
  box->setCompleter(nullptr);
  box->setMinimumWidth(320);
  for (const QString& device : QDir("/dev").entryList({"video*"}, QDir::System))
    box->addItem("/dev/" + device);
  box->setCurrentText(to_qt(public_address(QSettings().value("live/" + name).toString().toStdString())));
  box->lineEdit()->setPlaceholderText("/dev/video0, or rtsp://…");
  return box;
}

QLineEdit* make_mode_box(const QString& name, const QString& example) {
  auto* box = new QLineEdit(QSettings().value("live/" + name).toString());
  box->setObjectName(name);
  box->setPlaceholderText("the device's own, or such as " + example);
  return box;
}

std::string remembered_address(const QComboBox& box) {
  std::string address = box.currentText().trimmed().toStdString();
  QSettings().setValue("live/" + box.objectName(), to_qt(public_address(address)));
  return address;
}

std::string remembered_mode(const QLineEdit& box) {
  QSettings().setValue("live/" + box.objectName(), box.text());
  return box.text().trimmed().toStdString();
}

}  // namespace

std::optional<LiveRequest> ask_for_cameras(QWidget& window) {
  QDialog dialog(&window);
  dialog.setWindowTitle("Connect to Cameras");
  auto* views = new QComboBox;
  views->setObjectName("live_views");
  views->addItem("One camera, as its pictures show");
  for (const Packing packing : kPackingsOfOnePicture)
    views->addItem("One camera, " + to_qt(packing_name(packing)));
  views->addItem("Two cameras");
  // The setting counts from the first packing.
  views->setCurrentIndex(std::clamp(QSettings().value("live/views", -1).toInt() + 1, 0, views->count() - 1));
  QComboBox* first = make_address_box("first_camera");
  QComboBox* second = make_address_box("second_camera");
  QLineEdit* size = make_mode_box("size", "1280x480");
  QLineEdit* rate = make_mode_box("rate", "30");
  QLineEdit* format = make_mode_box("format", "MJPG");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Ok)->setText("Connect");

  auto* form = new QFormLayout(&dialog);
  form->addRow("&Views", views);
  form->addRow("&Camera", first);
  form->addRow("&Right camera", second);
  form->addRow("&Size", size);
  form->addRow("Frames &a second", rate);
  form->addRow("&Pixel format", format);
  form->addRow(buttons);
  const auto has_two = [views] { return views->currentIndex() == views->count() - 1; };
  const auto follow = [&] {
    second->setEnabled(has_two());
    for (QLineEdit* mode : {size, rate, format}) mode->setEnabled(!first->currentText().contains("://"));
    buttons->button(QDialogButtonBox::Ok)
        ->setEnabled(!first->currentText().isEmpty() && !(has_two() && second->currentText().isEmpty()));
  };
  for (QComboBox* box : {views, first, second})
    QObject::connect(box, &QComboBox::currentTextChanged, &dialog, follow);
  follow();
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  first->setFocus();
  if (dialog.exec() != QDialog::Accepted) return std::nullopt;

  QSettings().setValue("live/views", views->currentIndex() - 1);
  LiveRequest request{.addresses = {remembered_address(*first)},
                      .mode = {remembered_mode(*size), remembered_mode(*rate), remembered_mode(*format)}};
  if (has_two()) {
    request.addresses.push_back(remembered_address(*second));
  } else if (views->currentIndex() > 0) {
    request.packing = kPackingsOfOnePicture.at(views->currentIndex() - 1);
  }
  return request;
}

}  // namespace vergence
