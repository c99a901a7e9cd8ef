package dev.drover.admin.cluster;

import dev.drover.protocol.UserException;
import java.util.function.Supplier;

/** Prints one line for each daemon or host, and counts the failures. */
final class Report {
  private int failures;

  void line(String subject, String outcome) {
    System.out.printf("%-15s %s%n", subject, outcome);
  }

  /** Prints what the step returns, or why it failed. */
  void attempt(String subject, Supplier<String> step) {
    try {
      line(subject, step.get());
    } catch (UserException e) {
      failures++;
      System.err.printf("%-15s FAILED: %s%n", subject, e.getMessage());
    }
  }

  int failures() {
    return failures;
  }
}
