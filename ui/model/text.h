#pragma once

#include <QStringList>
#include <filesystem>
#include <string_view>
#include <vector>

#include "app/core/finding.h"

namespace vergence {

inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QStringList to_qt_list(const std::vector<std::string>& texts) {
  QStringList list;
  for (const std::string& text : texts) list << to_qt(text);
  return list;
}

inline QStringList messages_of(const Findings& findings) {
  QStringList list;
  for (const Finding& finding : findings) list << to_qt(finding.message);
  return list;
}

inline std::filesystem::path to_path(const QString& text) {
  return text.toStdString();
}

inline std::vector<std::filesystem::path> to_paths(const QStringList& texts) {
  std::vector<std::filesystem::path> paths;
  for (const QString& text : texts) paths.push_back(to_path(text));
  return paths;
}

/// Tooltips guess whether they are markup, so make them markup, with the text escaped. They also wrap then.
inline QString tooltip_of(const QString& text) {
  return "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

/// Escapes a text for a menu or a button, where an ampersand would mark a key and a tab would start the
/// shortcut's column.
inline QString without_mnemonic(QString text) {
  return text.replace('&', "&&").replace('\t', ' ');
}

}  // namespace vergence
