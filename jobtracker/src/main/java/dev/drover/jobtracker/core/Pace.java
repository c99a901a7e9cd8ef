package dev.drover.jobtracker.core;

/** How long a stage's successful attempts took, as the measure of a slow one. */
final class Pace {
  private int samples;
  private double millis;
  private double inputBytes;

  void add(long attemptMillis, long attemptInputBytes) {
    samples++;
    millis += attemptMillis;
    inputBytes += attemptInputBytes;
  }

  boolean isKnown() {
    return samples > 0;
  }

  /** The mean, and more in proportion for a larger input than the mean. */
  double expectedMillis(long attemptInputBytes) {
    double mean = millis / samples;
    return inputBytes > 0 ? mean * Math.max(1, attemptInputBytes / (inputBytes / samples)) : mean;
  }
}
