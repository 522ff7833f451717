// Small controls that the tuning tools share.
#pragma once

#include <QComboBox>

class QLabel;

namespace vergence {

class InputModel;

/// Plain text that wraps, and is hidden while `show_note` gives it nothing.
QLabel* make_note(const QString& name);
void show_note(QLabel& note, const QString& text);

/// A long entry does not widen the dock.
QComboBox* make_narrow_menu(const QString& name, const QString& accessible_name);

/// Offers the scores that the present frame allows.
QComboBox* make_score_menu(const QString& name, InputModel& input, bool offers_time);
/// Empty for the usual score.
std::string chosen_score(const QComboBox& menu);

inline const QString kProxyNote =
    "The score is a proxy, which guesses at the error from how well the two views agree. Trust your eyes "
    "too.";
inline const QString kNoTruthNote = "There is no ground truth. " + kProxyNote;

}  // namespace vergence
