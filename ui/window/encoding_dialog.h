#pragma once

#include <QWidget>

#include "app/io/ground_truth.h"

namespace vergence {

/// Asks for what the truth's file does not say: its scale, or whether it is Sintel's. Empty if cancelled.
std::optional<TruthFiles> ask_for_encoding(QWidget& window, const QString& title, TruthFiles files,
                                           DisparityFormat likely);

}  // namespace vergence
