#pragma once

#include <QToolButton>

namespace vergence {

/// A player's button, drawn in the theme's text colour and sharp at any scale.
class TransportButton : public QToolButton {
  Q_OBJECT

 public:
  enum class Symbol { Play, Pause, Previous, Next };

  TransportButton(const char* name, Symbol symbol);

  void set_symbol(Symbol symbol);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Symbol symbol_ = Symbol::Play;
};

}  // namespace vergence
