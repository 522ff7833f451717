// Small controls that the tuning tools share.
#pragma once

#include <QComboBox>

class QLabel;

namespace vergence {

class InputModel;

/// Makes a label of plain text that wraps. show_note() hides it while its text is empty.
QLabel* make_note(const QString& name);
void show_note(QLabel& note, const QString& text);

/// Makes a combo box whose long entries do not widen the dock.
QComboBox* make_narrow_menu(const QString& name, const QString& accessible_name);

/// Offers the scores that the present frame allows.
QComboBox* make_score_menu(const QString& name, InputModel& input, bool is_for_sweep);
/// The key of the chosen score, which is empty for the automatic choice.
std::string chosen_score(const QComboBox& menu);

inline const QString kProxyNote =
    "The score is a proxy, which guesses at the error from how well the two views agree. Trust your eyes "
    "too.";
inline const QString kNoTruthNote = "There is no ground truth. " + kProxyNote;

}  // namespace vergence
