package dev.drover.jobtracker.web.chart;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.naming.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A chart with a bounded number of bars, however many tasks it covers.
 *
 * @param summary says in words what the bars show
 * @param centred whether each label belongs under one bar, and not at a point of the axis
 */
public record BarChart(
    String heading,
    String summary,
    String colour,
    String top,
    List<Bar> bars,
    List<String> labels,
    boolean centred) {

  private static final int BINS_PER_STEP = 5;
  private static final int MAX_PARTITION_BARS = 100;
  private static final int MAX_LABELLED_BARS = 16;
  private static final double GAP = 0.15;

  /** So that one task among thousands still shows. */
  private static final double LOWEST_BAR = 0.02;

  /** Its coordinates are percentages. */
  public record Bar(String x, String y, String width, String height, String tip, String link) {
    static Bar at(int position, int positions, double share, String tip, String link) {
      double height = Math.max(LOWEST_BAR, share);
      return new Bar(
          Svg.percent((position + GAP / 2) / positions),
          Svg.percent(1 - height),
          Svg.percent((1 - GAP) / positions),
          Svg.percent(height),
          tip,
          link);
    }
  }

  /** A histogram of how long the successful maps or reducers took. */
  public static Optional<BarChart> durations(List<Figures> attempts, TaskKind kind, String link) {
    long[] millis =
        attempts.stream()
            .filter(attempt -> attempt.kind() == kind && attempt.succeeded())
            .mapToLong(attempt -> attempt.millis(0))
            .sorted()
            .toArray();
    if (millis.length < 2) {
      return Optional.empty();
    }
    String noun = kind == TaskKind.MAP ? "map" : "reducer";
    TimeAxis axis = TimeAxis.covering(millis[millis.length - 1] + 1);
    long binMillis = axis.stepMillis() / BINS_PER_STEP;
    int[] bins = new int[axis.steps() * BINS_PER_STEP];
    Arrays.stream(millis).forEach(duration -> bins[(int) (duration / binMillis)]++);
    int top = Arrays.stream(bins).max().orElseThrow();
    List<Bar> bars = new ArrayList<>();
    for (int bin = 0; bin < bins.length; bin++) {
      if (bins[bin] > 0) {
        String tip =
            "%s took %s to %s"
                .formatted(
                    Units.count(bins[bin], noun),
                    Units.duration(bin * binMillis),
                    Units.duration((bin + 1) * binMillis));
        bars.add(Bar.at(bin, bins.length, (double) bins[bin] / top, tip, link));
      }
    }
    return Optional.of(
        new BarChart(
            kind == TaskKind.MAP ? "Map durations" : "Reducer durations",
            "Median %s, longest %s"
                .formatted(
                    Units.duration(millis[(millis.length - 1) / 2]),
                    Units.duration(millis[millis.length - 1])),
            kind == TaskKind.MAP ? "map" : "reduce",
            Units.count(top, noun),
            bars,
            axis.labels(),
            false));
  }

  /** Where partitions share a bar it shows the largest, so that skew never hides. */
  public static Optional<BarChart> partitions(List<Figures> attempts, int reducers) {
    List<Figures> partitions = Figures.partitions(attempts);
    if (reducers < 2 || partitions.isEmpty()) {
      return Optional.empty();
    }
    int positions = Math.min(reducers, MAX_PARTITION_BARS);
    Map<Integer, Figures> shown = new TreeMap<>();
    for (Figures partition : partitions) {
      shown.merge(
          (int) ((long) partition.task() * positions / reducers),
          partition,
          (one, other) -> one.inputBytes() >= other.inputBytes() ? one : other);
    }
    long[] sizes = partitions.stream().mapToLong(Figures::inputBytes).sorted().toArray();
    long top = sizes[sizes.length - 1];
    List<Bar> bars = new ArrayList<>();
    shown.forEach(
        (position, partition) ->
            bars.add(
                Bar.at(
                    position,
                    positions,
                    (double) partition.inputBytes() / Math.max(1, top),
                    "Partition %d: %s, %s"
                        .formatted(
                            partition.task(),
                            Units.bytes(partition.inputBytes()),
                            Units.count(partition.shuffleRecords(), "record")),
                    "/attempts/" + AttemptNames.format(Attempts.id(partition.detail())))));
    boolean few = reducers <= MAX_LABELLED_BARS;
    List<String> labels = new ArrayList<>();
    for (int partition = 0; partition < reducers; partition += few ? 1 : reducers - 1) {
      labels.add(Units.count(partition));
    }
    return Optional.of(
        new BarChart(
            "Partition sizes",
            "Median %s, largest %s"
                .formatted(Units.bytes(sizes[(sizes.length - 1) / 2]), Units.bytes(top)),
            "fetch",
            Units.bytes(top),
            bars,
            labels,
            few));
  }
}
