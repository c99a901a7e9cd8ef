package dev.drover.admin.doctor;

import dev.drover.protocol.UserException;

/** Prints the outcome of each check as it comes. */
final class Checklist {
  private int problems;

  void ok(String topic, String text) {
    print("ok", topic, text);
  }

  /** For what may well be intended. */
  void warning(String topic, String text) {
    print("warning", topic, text);
  }

  void problem(String topic, String text) {
    problems++;
    print("PROBLEM", topic, text);
  }

  /** Runs a check, and takes a {@link UserException} for its outcome. */
  void attempt(String topic, Runnable check) {
    try {
      check.run();
    } catch (UserException e) {
      problem(topic, String.valueOf(e.getMessage()));
    }
  }

  int problems() {
    return problems;
  }

  private static void print(String verdict, String topic, String text) {
    System.out.printf("%-8s %-9s %s%n", verdict, topic, text);
  }
}
