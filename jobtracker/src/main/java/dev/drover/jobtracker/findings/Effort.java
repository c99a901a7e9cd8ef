package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.protocol.message.AttemptDetail;

/**
 * An attempt's figures, read once. The rules make many passes, and one over 100,000 nested messages
 * is spent waiting for memory.
 */
record Effort(
    AttemptDetail attempt,
    String worker,
    boolean succeeded,
    boolean running,
    boolean unsplittable,
    long inputBytes,
    long shuffleBytes,
    long workMillis) {

  static Effort of(AttemptDetail attempt) {
    return new Effort(
        attempt,
        attempt.getWorkerId(),
        Attempts.succeeded(attempt),
        Attempts.isRunning(attempt),
        attempt.getSplitUnsplittable(),
        Attempts.inputBytes(attempt),
        attempt.getStatus().getShuffle().getBytes(),
        Attempts.workMillis(attempt));
  }
}
