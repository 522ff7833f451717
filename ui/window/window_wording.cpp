#include "ui/window/window_wording.h"

#include <QRegularExpression>

namespace vergence {

WindowWording window_wording(const QString& message) {
  // Names stand in quotes and may hold anything, so the search runs on a copy in which they are blanked out.
  static const QRegularExpression kName("(?<![\\w])'.*?'(?=[\\s.,;:)]|$)");
  // Advice is a whole sentence, or else the end of one from its last semicolon or ", so" before the flag.
  static const QRegularExpression kAdvice(
      R"((?:^|(?<=\. ))(?:(?!\. |; |, so ).)*? --[a-z].*?(?:\. |\.?$)|(?:; |, so )(?:(?!\. |; |, so ).)*?(?<= )--[a-z].*?(?=\. |\.?$))");
  static const QRegularExpression kCameraFlag("--(calib|focal|baseline|rectify|vertical|bayer|swap)");
  QString blanked = message;
  for (const QRegularExpressionMatch& name : kName.globalMatch(message))
    blanked.replace(name.capturedStart(), name.capturedLength(), QString(name.capturedLength(), '_'));

  WindowWording wording{{}, blanked.contains(kCameraFlag)};
  qsizetype kept_to = 0;
  for (const QRegularExpressionMatch& advice : kAdvice.globalMatch(blanked)) {
    wording.text += message.sliced(kept_to, advice.capturedStart() - kept_to);
    kept_to = advice.capturedEnd();
  }
  wording.text = (wording.text + message.sliced(kept_to)).trimmed();
  if (wording.text.isEmpty()) wording.text = message;
  return wording;
}

}  // namespace vergence
