#include "tests/support/suite.h"

#include <QCoreApplication>
#include <QProcess>

namespace vergence::test {

std::map<QString, SuiteFactory>& suites() {
  static std::map<QString, SuiteFactory> all;
  return all;
}

int run_suites(QStringList arguments) {
  if (arguments.size() > 1 && !arguments[1].startsWith('-')) {
    const QString wanted = arguments.takeAt(1);
    if (!suites().contains(wanted)) qFatal("There is no suite '%s'.", qPrintable(wanted));
    return QTest::qExec(suites().at(wanted)().get(), arguments) == 0 ? 0 : 1;
  }
  // A process for each, because after one suite has skipped itself, Qt Test silently runs no other.
  int failures = 0;
  for (const auto& suite : suites()) {
    failures += QProcess::execute(QCoreApplication::applicationFilePath(),
                                  QStringList(suite.first) + arguments.mid(1)) == 0
                    ? 0
                    : 1;
  }
  return failures == 0 ? 0 : 1;
}

QString error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    QString text = error.what();
    for (const Remedy& remedy : error.remedies) {
      text += QString::fromStdString(" --" + remedy.setting);
      for (const std::string& value : remedy.values) text += QString::fromStdString(" " + value);
    }
    return text;
  }
  return "no error";
}

}  // namespace vergence::test
