#pragma once

#include <QWidget>

#include "app/io/ground_truth.h"

namespace vergence {

/// Asks for what a map's file does not say: its scale, or whether it is Sintel's. It returns nothing if the
/// user cancels.
std::optional<TruthFiles> ask_for_encoding(QWidget& window, const QString& title, TruthFiles files,
                                           DisparityFormat likely);

}  // namespace vergence
