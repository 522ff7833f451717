#pragma once

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace vergence::test {

struct ProgramRun {
  int status;
  QString out;
  QString error;

  QJsonObject json() const { return QJsonDocument::fromJson(out.toUtf8()).object(); }
};

/// Starts one of the programs that were built beside this test, under the emulator that runs the test, if
/// any.
inline void start_program(QProcess& process, const QString& name, QStringList words) {
  words.prepend(QCoreApplication::applicationDirPath() + "/" + name);
  if (qEnvironmentVariableIsSet("VERGENCE_TEST_EMULATOR"))
    words.prepend(qEnvironmentVariable("VERGENCE_TEST_EMULATOR"));
  process.start(words.front(), words.mid(1));
}

inline ProgramRun run_program(const QString& name, const std::vector<std::string>& arguments) {
  QStringList words;
  for (const std::string& argument : arguments) words << QString::fromStdString(argument);
  QProcess process;
  start_program(process, name, words);
  const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
  return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

}  // namespace vergence::test
