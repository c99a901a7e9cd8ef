package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.HotKey;
import dev.drover.protocol.naming.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** One partition far larger than the others, and large or slow enough to matter. */
final class Skew {
  private static final int TIMES_THE_OTHERS = 4;
  private static final long MANY_RECORDS = 50_000;
  private static final long MANY_BYTES = 16 << 20;
  private static final long LONG_DELAY_MILLIS = 10_000;
  private static final int KEYS_SHOWN = 5;

  /** Of a very large job only a sample is seen, which may be less than half. */
  private static final int ENOUGH_PARTITIONS = 5_000;

  private Skew() {}

  static Optional<Finding> find(Evidence evidence) {
    List<AttemptDetail> partitions =
        Attempts.partitions(evidence.reducers().stream().map(Effort::attempt).toList());
    int reducers = evidence.job().getSummary().getReduces().getTotal();
    if (partitions.size() < Math.max(2, Math.min(reducers / 2, ENOUGH_PARTITIONS))) {
      return Optional.empty();
    }
    return outlier(partitions, Skew::records)
        .or(() -> outlier(partitions, Attempts::inputBytes))
        .map(largest -> describe(largest, partitions));
  }

  private static Optional<AttemptDetail> outlier(
      List<AttemptDetail> partitions, ToLongFunction<AttemptDetail> size) {
    AttemptDetail largest = Collections.max(partitions, Comparator.comparingLong(size));
    long delay =
        Attempts.workMillis(largest) - meanOfOthers(partitions, largest, Attempts::workMillis);
    boolean matters =
        records(largest) >= MANY_RECORDS
            || Attempts.inputBytes(largest) >= MANY_BYTES
            || delay >= LONG_DELAY_MILLIS;
    long usual = Math.max(1, meanOfOthers(partitions, largest, size));
    return matters && size.applyAsLong(largest) >= TIMES_THE_OTHERS * usual
        ? Optional.of(largest)
        : Optional.empty();
  }

  private static Finding describe(AttemptDetail largest, List<AttemptDetail> partitions) {
    StringBuilder detail =
        new StringBuilder(
            "%s got %s (%s). The other reducers got %s (%s) on average."
                .formatted(
                    Evidence.taskName(largest),
                    Units.count(records(largest), "record"),
                    Units.bytes(Attempts.inputBytes(largest)),
                    Units.count(meanOfOthers(partitions, largest, Skew::records)),
                    Units.bytes(meanOfOthers(partitions, largest, Attempts::inputBytes))));
    List<HotKey> keys =
        largest.getStatus().getHotKeysList().stream()
            .sorted(Comparator.comparingLong(HotKey::getRecords).reversed())
            .limit(KEYS_SHOWN)
            .toList();
    if (!keys.isEmpty()) {
      detail.append(" Its hottest keys:");
    }
    for (HotKey key : keys) {
      detail.append(
          "\n  %s: %s (%s)"
              .formatted(
                  key.getKey().replaceAll("\\R", " "),
                  Units.count(key.getRecords(), "record"),
                  Units.percent((double) key.getRecords() / Math.max(1, records(largest)))));
    }
    // A reducer that still runs may not have come to its hot key yet.
    boolean spreadOverKeys =
        Attempts.succeeded(largest)
            && keys.stream().allMatch(key -> key.getRecords() * 4 < records(largest));
    return Evidence.about(largest, "skew")
        .setTitle("Partition " + Attempts.id(largest).getTask() + " is far larger than the others")
        .setDetail(detail.toString())
        .setRemedy(
            spreadOverKeys
                ? "No one key dominates, so the keys are spread badly. Check the partitioner and "
                    + "the key's hashCode."
                : "All values of a key go to one reducer, so more reducers will not help. Add a "
                    + "combiner, drop the key if it stands for missing data, or split it with a "
                    + "suffix and join the parts in a second job.")
        .build();
  }

  private static long meanOfOthers(
      List<AttemptDetail> partitions, AttemptDetail one, ToLongFunction<AttemptDetail> size) {
    return (partitions.stream().mapToLong(size).sum() - size.applyAsLong(one))
        / (partitions.size() - 1);
  }

  private static long records(AttemptDetail attempt) {
    return attempt.getStatus().getShuffle().getRecords();
  }
}
