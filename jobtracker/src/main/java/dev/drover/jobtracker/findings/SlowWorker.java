package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.naming.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * A worker on which tasks of the usual size take far longer than on the others. Medians keep one
 * hard task, or a JVM that is still warming up, from putting the blame on its worker.
 */
final class SlowWorker {
  private static final int TIMES_THE_OTHERS = 3;
  private static final long NOTICEABLE_MILLIS = 3_000;
  private static final int ENOUGH_ATTEMPTS = 2;

  private record Pace(long medianMillis, List<Figures> attempts) {
    static Pace of(List<Figures> attempts) {
      return new Pace(median(attempts.stream().mapToLong(Figures::workMillis)), attempts);
    }
  }

  /** One worker's attempts of the usual size. */
  private static final class Share {
    final List<Figures> attempts = new ArrayList<>();
    final LongStream.Builder finishedMillis = LongStream.builder();
    boolean anySucceeded;
    long longestMillis;

    void add(Figures attempt) {
      attempts.add(attempt);
      longestMillis = Math.max(longestMillis, attempt.workMillis());
      if (attempt.succeeded()) {
        anySucceeded = true;
        finishedMillis.add(attempt.workMillis());
      }
    }
  }

  private SlowWorker() {}

  static Optional<Finding> find(Evidence evidence) {
    return among(evidence.maps(), "map").or(() -> among(evidence.reducers(), "reducer"));
  }

  private static Optional<Finding> among(List<Figures> attempts, String noun) {
    long usualBytes =
        median(attempts.stream().filter(Figures::succeeded).mapToLong(Figures::inputBytes));
    Map<String, Share> byWorker = new HashMap<>();
    for (Figures attempt : attempts) {
      if (attempt.inputBytes() <= usualBytes * 2 && attempt.inputBytes() >= usualBytes / 2) {
        byWorker.computeIfAbsent(attempt.worker(), worker -> new Share()).add(attempt);
      }
    }
    long[] finishedPaces =
        byWorker.values().stream()
            .filter(share -> share.anySucceeded)
            .mapToLong(share -> median(share.finishedMillis.build()))
            .toArray();
    if (finishedPaces.length == 0) {
      return Optional.empty();
    }
    long usual = median(Arrays.stream(finishedPaces));
    long slow = Math.max(usual * TIMES_THE_OTHERS, usual + NOTICEABLE_MILLIS);
    // An attempt that still runs, or lost to a speculative one, counts once it has proved slow.
    List<Pace> slowWorkers =
        byWorker.values().stream()
            .filter(share -> share.longestMillis >= slow)
            .map(
                share ->
                    share.attempts.stream()
                        .filter(one -> one.succeeded() || one.workMillis() >= slow)
                        .toList())
            .filter(own -> own.size() >= ENOUGH_ATTEMPTS)
            .map(Pace::of)
            .filter(pace -> pace.medianMillis() >= slow)
            .toList();
    if (slowWorkers.size() * 2 > byWorker.size()) {
      return Optional.empty();
    }
    return slowWorkers.stream()
        .max(Comparator.comparingLong(Pace::medianMillis))
        .map(pace -> describe(pace, usual, noun));
  }

  private static Finding describe(Pace pace, long usualMillis, String noun) {
    AttemptDetail slowest =
        Collections.max(pace.attempts(), Comparator.comparingLong(Figures::workMillis)).detail();
    return Evidence.about(slowest, "slow-worker")
        .setTitle("The worker " + slowest.getWorkerId() + " is slow")
        .setDetail(
            "Its %s typically took %s. With input of about the same size, other workers took %s."
                .formatted(
                    Units.count(pace.attempts().size(), noun),
                    Units.duration(pace.medianMillis()),
                    Units.duration(usualMillis)))
        .setRemedy(
            "Look on %s for other load, swapping or a failing disk. To take the worker out: "
                    .formatted(slowest.getHost())
                + "bin/drover cluster drain "
                + slowest.getWorkerId())
        .build();
  }

  /** The lower one, so that of two workers the faster sets the standard; 0 of nothing. */
  private static long median(LongStream numbers) {
    long[] sorted = numbers.sorted().toArray();
    return sorted.length == 0 ? 0 : sorted[(sorted.length - 1) / 2];
  }
}
