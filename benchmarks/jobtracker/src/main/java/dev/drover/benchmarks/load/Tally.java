package dev.drover.benchmarks.load;

import java.util.stream.LongStream;

/** What the workers have seen since it was begun. Belongs to their thread. */
final class Tally {
  final long beganNanos = System.nanoTime();
  long launches;
  long heartbeats;
  long reports;
  long failedCalls;

  /** Of heartbeats that are not held: from sending one to having its answer. */
  final LongStream.Builder roundTripNanos = LongStream.builder();
}
