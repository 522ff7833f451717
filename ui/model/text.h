#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

namespace vergence {

inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline std::filesystem::path to_path(const QString& text) {
  return text.toStdString();
}

/// Tooltips guess whether they are markup, so make them markup, with the text escaped. They also wrap then.
inline QString tooltip_of(const QString& text) {
  return "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

}  // namespace vergence
