package dev.drover.tasktracker.attempt;

import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.TaskKind;
import dev.drover.tasktracker.pool.ProcessCensus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides when a running attempt has been silent too long, or has taken too much memory. */
final class Watchdog {
  /** A child reports progress about once a second, and time is counted in ticks as long. */
  private static final long REPORTING_SLACK_MILLIS = 2_000;

  private final long timeoutMillis;
  private final long memoryMb;
  private final long allowanceMb;
  private final TaskKind kind;
  private long silentMillis;
  private boolean wasOverLimit;

  Watchdog(TaskKind kind, long timeoutMillis, long memoryMb, long allowanceMb) {
    this.kind = kind;
    this.timeoutMillis = timeoutMillis;
    this.memoryMb = memoryMb;
    this.allowanceMb = allowanceMb;
  }

  void noteProgress() {
    silentMillis = 0;
  }

  @Nullable Failure judgeSilence(Duration elapsed) {
    silentMillis += elapsed.toMillis();
    if (timeoutMillis <= 0 || silentMillis - REPORTING_SLACK_MILLIS < timeoutMillis) {
      return null;
    }
    return Failure.newBuilder()
        .setCause(Failure.Cause.TIMEOUT)
        .setSummary(
            "The task timed out: it read nothing, wrote nothing and reported no progress for "
                + (timeoutMillis % 1000 == 0 ? timeoutMillis / 1000 + " s" : timeoutMillis + " ms")
                + ". If it is busy, have it call progress(), or raise mapreduce.task.timeout.")
        .build();
  }

  /**
   * The JVM and its subprocesses are judged apart, since a reused JVM has touched more of its heap
   * than the task may need. It takes two samples in a row, since a fork briefly counts double.
   */
  @Nullable Failure judgeMemory(ProcessCensus.Usage usage) {
    long usedMb = Math.max(usage.jvmMb(), usage.subprocessesMb());
    boolean confirmed = wasOverLimit;
    wasOverLimit = usedMb > memoryMb + allowanceMb;
    if (!wasOverLimit || !confirmed) {
      return null;
    }
    return Failure.newBuilder()
        .setCause(Failure.Cause.MEMORY_LIMIT)
        .setSummary(
            "The task's %s held %d MB of resident memory, and the task was given %d MB. Raise mapreduce.%s.memory.mb."
                .formatted(
                    usedMb == usage.jvmMb() ? "JVM" : "subprocesses",
                    usedMb,
                    memoryMb,
                    kind == TaskKind.REDUCE ? "reduce" : "map"))
        .build();
  }
}
