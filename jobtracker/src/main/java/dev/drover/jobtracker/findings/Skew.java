package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Figures;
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
    List<Figures> partitions = Figures.partitions(evidence.reducers());
    int reducers = evidence.job().getSummary().getReduces().getTotal();
    if (partitions.size() < Math.max(2, Math.min(reducers / 2, ENOUGH_PARTITIONS))) {
      return Optional.empty();
    }
    return outlier(partitions, Figures::shuffleRecords)
        .or(() -> outlier(partitions, Figures::inputBytes))
        .map(largest -> describe(largest, partitions));
  }

  private static Optional<Figures> outlier(List<Figures> partitions, ToLongFunction<Figures> size) {
    Figures largest = Collections.max(partitions, Comparator.comparingLong(size));
    long delay = largest.workMillis() - meanOfOthers(partitions, largest, Figures::workMillis);
    boolean matters =
        largest.shuffleRecords() >= MANY_RECORDS
            || largest.inputBytes() >= MANY_BYTES
            || delay >= LONG_DELAY_MILLIS;
    long usual = Math.max(1, meanOfOthers(partitions, largest, size));
    return matters && size.applyAsLong(largest) >= TIMES_THE_OTHERS * usual
        ? Optional.of(largest)
        : Optional.empty();
  }

  private static Finding describe(Figures largest, List<Figures> partitions) {
    StringBuilder detail =
        new StringBuilder(
            "%s got %s (%s). The other reducers got %s (%s) on average."
                .formatted(
                    Evidence.taskName(largest.detail()),
                    Units.count(largest.shuffleRecords(), "record"),
                    Units.bytes(largest.inputBytes()),
                    Units.count(meanOfOthers(partitions, largest, Figures::shuffleRecords)),
                    Units.bytes(meanOfOthers(partitions, largest, Figures::inputBytes))));
    List<HotKey> keys =
        largest.detail().getStatus().getHotKeysList().stream()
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
                  Units.percent(
                      (double) key.getRecords() / Math.max(1, largest.shuffleRecords()))));
    }
    // A reducer that still runs may not have come to its hot key yet.
    boolean spreadOverKeys =
        largest.succeeded()
            && keys.stream().allMatch(key -> key.getRecords() * 4 < largest.shuffleRecords());
    return Evidence.about(largest.detail(), "skew")
        .setTitle("Partition " + largest.task() + " is far larger than the others")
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
      List<Figures> partitions, Figures one, ToLongFunction<Figures> size) {
    return (partitions.stream().mapToLong(size).sum() - size.applyAsLong(one))
        / (partitions.size() - 1);
  }
}
