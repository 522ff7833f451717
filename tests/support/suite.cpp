#include "tests/support/suite.h"

namespace vergence::test {

std::map<QString, SuiteFactory>& suites() {
  static std::map<QString, SuiteFactory> all;
  return all;
}

int run_suites(QStringList arguments) {
  const bool names_one = arguments.size() > 1 && !arguments[1].startsWith('-');
  const QString wanted = names_one ? arguments.takeAt(1) : QString();
  if (names_one && !suites().contains(wanted)) qFatal("There is no suite '%s'.", qPrintable(wanted));
  int failures = 0;
  for (const auto& [name, make] : suites()) {
    if (!names_one || name == wanted) failures += QTest::qExec(make().get(), arguments);
  }
  return failures == 0 ? 0 : 1;
}

QString error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace vergence::test
