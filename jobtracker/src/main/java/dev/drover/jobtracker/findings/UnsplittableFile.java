package dev.drover.jobtracker.findings;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.naming.Units;
import java.util.Comparator;
import java.util.Optional;

/** A huge file that one map must read alone, while other cores have little to do. */
final class UnsplittableFile {
  private static final long HUGE_BYTES = 32 << 20;
  private static final int TIMES_THE_OTHERS = 4;

  private UnsplittableFile() {}

  static Optional<Finding> find(Evidence evidence) {
    return evidence.maps().stream()
        .filter(map -> map.unsplittable() && map.inputBytes() >= HUGE_BYTES)
        .max(Comparator.comparingLong(Figures::inputBytes))
        .map(Figures::detail)
        .filter(map -> holdsUp(evidence, map))
        .map(UnsplittableFile::describe);
  }

  private static boolean holdsUp(Evidence evidence, AttemptDetail largest) {
    int maps = evidence.job().getSummary().getMaps().getTotal();
    if (maps == 1 || maps * 2L <= evidence.view().cluster().getTotalCores()) {
      return true;
    }
    return evidence.maps().stream()
        .filter(map -> map.task() != Attempts.id(largest).getTask())
        .mapToLong(Figures::inputBytes)
        .average()
        .stream()
        .anyMatch(usual -> largest.getSplitLength() >= TIMES_THE_OTHERS * usual);
  }

  private static Finding describe(AttemptDetail map) {
    return Evidence.about(map, "unsplittable")
        .setTitle("A file of " + Units.bytes(map.getSplitLength()) + " cannot be split")
        .setDetail(
            "%s reads all of it on one core, as its compression or format cannot be divided:\n  %s"
                .formatted(Evidence.taskName(map), map.getSplitDescription()))
        .setRemedy(
            "Store the data as several smaller files, or in a form that splits: plain text, "
                + "bzip2, SequenceFile, Avro or Parquet.")
        .build();
  }
}
