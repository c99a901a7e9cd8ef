package dev.drover.jobtracker.web.chart;

import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How many attempts were in each phase, on average, in each column of a timeline. */
final class Load {
  static final int COLUMNS = 150;

  private static final int STRETCHES = 25;

  /** For each phase, how each column differs from the one before, so a span costs four sums. */
  private final Map<Phase, double[]> changes = new EnumMap<>(Phase.class);

  // At most one attempt of each is marked in each stretch of the row.
  private final Map<Long, Figures> failures = new TreeMap<>();
  private final Map<Long, Figures> speculations = new TreeMap<>();

  /** Both ends are fractions of the whole width. */
  void add(Phase phase, double from, double to) {
    double[] change = changes.computeIfAbsent(phase, unused -> new double[COLUMNS + 2]);
    step(change, from * COLUMNS, 1);
    step(change, to * COLUMNS, -1);
  }

  void markFailure(Figures attempt, double position) {
    failures.putIfAbsent(Math.round(position * STRETCHES), attempt);
  }

  void markSpeculation(Figures attempt, double position) {
    speculations.putIfAbsent(Math.round(position * STRETCHES), attempt);
  }

  List<Figures> marked() {
    return Stream.concat(speculations.values().stream(), failures.values().stream()).toList();
  }

  double peak() {
    return stack().values().stream().flatMapToDouble(Arrays::stream).max().orElse(0);
  }

  /** In the order in which to paint them, as each stands behind those of earlier phases. */
  List<Timeline.Area> areas(double top) {
    List<Timeline.Area> areas = new ArrayList<>();
    stack()
        .forEach(
            (phase, columns) ->
                areas.add(0, new Timeline.Area(Span.name(phase), Svg.columns(columns, top))));
    return areas;
  }

  /** For each phase, the attempts in it and in earlier phases. */
  private Map<Phase, double[]> stack() {
    Map<Phase, double[]> stack = new EnumMap<>(Phase.class);
    double[] total = new double[COLUMNS];
    changes.forEach(
        (phase, change) -> {
          double level = 0;
          for (int column = 0; column < COLUMNS; column++) {
            level += change[column];
            total[column] += level;
          }
          stack.put(phase, total.clone());
        });
    return stack;
  }

  private static void step(double[] change, double position, int direction) {
    int column = (int) position;
    double missed = position - column;
    change[column] += direction * (1 - missed);
    change[column + 1] += direction * missed;
  }
}
