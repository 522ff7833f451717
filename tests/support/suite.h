#pragma once

#include <QTest>
#include <functional>
#include <map>
#include <memory>

#include "gpu/runtime/error.h"

namespace vergence::test {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

std::map<QString, SuiteFactory>& suites();

/// Runs the suite that the first argument names, or else all; the other arguments are Qt Test's.
int run_suites(QStringList arguments);

/// The sentence of the Error that `work` throws, followed by its remedies as flags; or "no error".
QString error_of(const std::function<void()>& work);

/// Empty if `text` contains `part`.
template <class Part>
QString complaint_unless_in(const QString& text, const Part& part) {
  return text.contains(part) ? QString() : "got: " + text;
}

}  // namespace vergence::test

/// Registers a test class under its file's name, which is also its name in CTest.
#define VERGENCE_SUITE(Class, name) \
  const bool k##Class##Registered = ::vergence::test::suites().emplace(name, std::make_unique<Class>).second

#define VERIFY_CONTAINS(text, part)                                              \
  do {                                                                           \
    const QString complaint = ::vergence::test::complaint_unless_in(text, part); \
    QVERIFY2(complaint.isEmpty(), qPrintable(complaint));                        \
  } while (false)
