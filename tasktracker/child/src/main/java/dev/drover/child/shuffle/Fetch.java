package dev.drover.child.shuffle;

import dev.drover.child.merge.Run;
import dev.drover.protocol.message.FetchFailure;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputSource;
import org.jspecify.annotations.Nullable;

/** The progress of one reducer with one attempt's output. One thread has it at a time. */
final class Fetch {
  /** One failure may be the network's passing fault, and is simply tried again. */
  private static final int FAILURES_TO_REPORT = 2;

  private static final long RETRY_STEP_NANOS = 500_000_000L;
  private static final int MAX_RETRY_STEPS = 10;

  final MapOutputSource source;
  @Nullable Run run;

  /** The run is a part of the map's own file, not a copy. */
  boolean inPlace;

  private int failures;
  private boolean newFailure;
  private long retryAtNanos = System.nanoTime();
  private @Nullable FetchFailure failure;

  Fetch(MapOutputSource source) {
    this.source = source;
  }

  MapOutputLocation location() {
    return source.getLocation();
  }

  String server() {
    return location().getHost() + ':' + location().getPort();
  }

  boolean isDue() {
    return System.nanoTime() - retryAtNanos >= 0;
  }

  void fail(String reason, boolean outputLost) {
    retryAtNanos = System.nanoTime() + Math.min(failures, MAX_RETRY_STEPS) * RETRY_STEP_NANOS;
    newFailure = true;
    if (++failures >= FAILURES_TO_REPORT) {
      failure = describe(reason, outputLost);
    }
  }

  /** Returns whether it has failed since this was last asked. */
  boolean takeNewFailure() {
    boolean failed = newFailure;
    newFailure = false;
    return failed;
  }

  /** Returns what the JobTracker should hear of, if anything. */
  @Nullable FetchFailure failure() {
    return failure;
  }

  FetchFailure describe(String reason, boolean outputLost) {
    return FetchFailure.newBuilder()
        .setMap(location().getMap())
        .setMapAttempt(location().getAttempt())
        .setReason(reason)
        .setOutputLost(outputLost)
        .build();
  }
}
