#include "ui/window/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>

#include "ui/widgets/look.h"

namespace vergence {
namespace {

QPalette make_palette(QColor window, QColor base, QColor text) {
  QPalette palette(window, window);
  palette.setColor(QPalette::Base, base);
  palette.setColor(QPalette::AlternateBase, window);
  palette.setColor(QPalette::Highlight, {48, 124, 214});
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, {140, 140, 140});
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, {140, 140, 140});
  }
  return palette;
}

/// Fusion draws outlines darker than the window, and its close buttons in black, so on a dark window neither
/// shows.
class DarkFriendlyStyle : public QProxyStyle {
 public:
  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element == PE_PanelButtonTool && option->state.testFlag(State_On) && is_dark(option->palette))
      painter->fillRect(option->rect.adjusted(1, 1, -1, -1), QColor(48, 124, 214, 130));
    if (!is_dark(option->palette) || (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton))
      return;
    const QRectF outline = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    const double radius = element == PE_IndicatorRadioButton ? outline.width() / 2 : 1;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(option->state.testFlag(State_Enabled) ? QColor(150, 152, 158) : QColor(90, 92, 98));
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(outline, radius, radius);
    painter->restore();
  }

  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override {
    const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control != CC_Slider || slider == nullptr || !is_dark(option->palette))
      return QProxyStyle::drawComplexControl(control, option, painter, widget);
    // The groove and the handle take their grey from the buttons'.
    QStyleOptionSlider lighter = *slider;
    lighter.palette.setColor(QPalette::Button, QColor(128, 130, 136));
    QProxyStyle::drawComplexControl(control, &lighter, painter, widget);
  }

  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override {
    QProxyStyle::drawControl(element, option, painter, widget);
    // In dark colours, the present tab is hardly lighter than the others.
    if (element == CE_TabBarTabShape && option->state.testFlag(State_Selected) && is_dark(option->palette))
      painter->fillRect(option->rect.adjusted(2, option->rect.height() - 3, -2, 0),
                        option->palette.highlight());
  }

  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override {
    if (icon != SP_TitleBarCloseButton && icon != SP_DockWidgetCloseButton)
      return QProxyStyle::standardIcon(icon, option, widget);
    // This grey stands out from both themes, so the icon can outlive a change between them.
    QPixmap cross(48, 48);
    cross.fill(Qt::transparent);
    QPainter painter(&cross);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(146, 148, 154), 6, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(QList{QLine(13, 13, 35, 35), QLine(13, 35, 35, 13)});
    painter.end();
    return cross;
  }
};

}  // namespace

void set_theme(Theme theme) {
  if (dynamic_cast<DarkFriendlyStyle*>(QApplication::style()) == nullptr)
    QApplication::setStyle(new DarkFriendlyStyle);
  QSettings().setValue("theme", static_cast<int>(theme));
  if (theme == Theme::Light) {
    QApplication::setPalette(make_palette({241, 241, 243}, Qt::white, {28, 28, 30}));
  } else if (theme == Theme::Dark) {
    QApplication::setPalette(make_palette({56, 58, 63}, {38, 39, 43}, {232, 232, 235}));
  } else {
    QApplication::setPalette({});
  }
}

Theme remembered_theme() {
  return static_cast<Theme>(QSettings().value("theme").toInt());
}

}  // namespace vergence
