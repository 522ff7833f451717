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

/// The sentence of the Error that `work` throws, or "no error".
QString error_of(const std::function<void()>& work);

}  // namespace vergence::test

/// Registers a test class under its file's name, which is also its name in CTest.
#define VERGENCE_SUITE(Class, name) \
  const bool k##Class##Registered = ::vergence::test::suites().emplace(name, std::make_unique<Class>).second

#define VERIFY_CONTAINS(text, part)                                        \
  do {                                                                     \
    const QString& whole_text = (text);                                    \
    QVERIFY2(whole_text.contains(part), qPrintable("got: " + whole_text)); \
  } while (false)
