package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.naming.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Tasks that are short of memory. The counters are read of the one map and the one reducer where it
 * would cost most, so the rules are as cheap for a huge job as for a small one.
 */
final class MemoryPressure {
  private static final String TASK_COUNTERS = "org.apache.hadoop.mapreduce.TaskCounter";
  private static final double HEAVY_COLLECTION_SHARE = 0.3;
  private static final long NOTICEABLE_COLLECTION_MILLIS = 2_000;

  /** Once is the least that a map can do, and is natural for a large reducer. */
  private static final double HEAVY_WRITES_PER_RECORD = 1.9;

  private static final long MANY_RECORDS = 100_000;
  private static final long MANY_BYTES = 64 << 20;

  private MemoryPressure() {}

  static Optional<Finding> garbageCollection(Evidence evidence) {
    return suspects(evidence, Figures::workMillis)
        .filter(attempt -> collectionMillis(attempt) >= NOTICEABLE_COLLECTION_MILLIS)
        .filter(attempt -> collectionShare(attempt) >= HEAVY_COLLECTION_SHARE)
        .findFirst()
        .map(MemoryPressure::describeCollection);
  }

  static Optional<Finding> spilling(Evidence evidence) {
    return suspects(evidence, Figures::shuffleBytes)
        .filter(MemoryPressure::spillsHeavily)
        .findFirst()
        .map(MemoryPressure::describeSpilling);
  }

  private static Stream<AttemptDetail> suspects(
      Evidence evidence, ToLongFunction<Figures> measure) {
    return Stream.of(evidence.maps(), evidence.reducers())
        .flatMap(attempts -> greatest(attempts, measure).stream())
        .flatMap(attempt -> evidence.view().attempt(Attempts.id(attempt)).stream());
  }

  private static Optional<AttemptDetail> greatest(
      List<Figures> attempts, ToLongFunction<Figures> measure) {
    return attempts.stream()
        .filter(attempt -> attempt.succeeded() || attempt.running())
        .max(Comparator.comparingLong(measure))
        .map(Figures::detail);
  }

  private static boolean spillsHeavily(AttemptDetail attempt) {
    long records = attempt.getStatus().getShuffle().getRecords();
    long spilled = counter(attempt, "SPILLED_RECORDS");
    return records > 0
        && spilled >= records * HEAVY_WRITES_PER_RECORD
        && (spilled - records >= MANY_RECORDS
            || attempt.getStatus().getShuffle().getBytes() >= MANY_BYTES);
  }

  private static Finding describeCollection(AttemptDetail attempt) {
    return Evidence.about(attempt, "garbage-collection")
        .setTitle("Garbage collection takes much of the time")
        .setDetail(
            "%s spent %s collecting garbage, %s of its time."
                .formatted(
                    Evidence.taskName(attempt),
                    Units.duration(collectionMillis(attempt)),
                    Units.percent(collectionShare(attempt))))
        .setRemedy(Evidence.moreMemory(attempt) + ", or keep fewer objects alive in the task.")
        .build();
  }

  private static Finding describeSpilling(AttemptDetail attempt) {
    long records = attempt.getStatus().getShuffle().getRecords();
    long spilled = counter(attempt, "SPILLED_RECORDS");
    boolean map = Attempts.kind(attempt) == TaskKind.MAP;
    return Evidence.about(attempt, "spilling")
        .setTitle((map ? "Map output" : "Reducer input") + " is written to disk again and again")
        .setDetail(
            "%s wrote %s to disk in order to sort %s (%s), so %s times as many."
                .formatted(
                    Evidence.taskName(attempt),
                    Units.count(spilled, "record"),
                    Units.count(records),
                    Units.bytes(attempt.getStatus().getShuffle().getBytes()),
                    Units.decimal((double) spilled / records)))
        .setRemedy(
            map
                ? "If the job sets mapreduce.task.io.sort.mb, remove or raise that. Otherwise raise"
                    + " mapreduce.map.memory.mb, from which the sort buffer is sized, or use"
                    + " smaller splits."
                : Evidence.moreMemory(attempt) + ", or use more reducers.")
        .build();
  }

  private static long collectionMillis(AttemptDetail attempt) {
    return counter(attempt, "GC_TIME_MILLIS");
  }

  private static double collectionShare(AttemptDetail attempt) {
    long elapsed = Math.max(1, attempt.getStatus().getElapsedMillis());
    return Math.min(1, (double) collectionMillis(attempt) / elapsed);
  }

  private static long counter(AttemptDetail attempt, String name) {
    return attempt.getStatus().getCountersList().stream()
        .filter(group -> group.getName().equals(TASK_COUNTERS))
        .flatMap(group -> group.getCountersList().stream())
        .filter(counter -> counter.getName().equals(name))
        .mapToLong(Counter::getValue)
        .sum();
  }
}
