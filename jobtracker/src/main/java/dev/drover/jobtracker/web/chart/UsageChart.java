package dev.drover.jobtracker.web.chart;

import dev.drover.jobtracker.web.query.UsageHistory.Point;
import dev.drover.jobtracker.web.query.UsageHistory.Range;
import dev.drover.protocol.naming.Units;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** How much of a resource there was, and how much of it was in use, up to now. */
public record UsageChart(
    String heading, String top, int width, String capacity, String use, List<String> labels) {

  /** A late sample leaves a step or two empty, which must not look like an outage. */
  private static final int BRIDGED_STEPS = 2;

  public static List<UsageChart> of(List<Point> points, Range range) {
    return List.of(
        chart(
            "Cores",
            cores -> Units.count(Math.round(cores), "core"),
            columns(points, range, Point::totalCores),
            columns(points, range, Point::usedCores),
            range),
        chart(
            "Memory",
            megabytes -> Units.bytes(Math.round(megabytes) << 20),
            columns(points, range, Point::totalMemoryMb),
            columns(points, range, Point::usedMemoryMb),
            range));
  }

  private static UsageChart chart(
      String heading, DoubleFunction<String> unit, double[] capacity, double[] use, Range range) {
    double top = Arrays.stream(capacity).max().orElse(0);
    return new UsageChart(
        heading,
        unit.apply(top),
        capacity.length,
        Svg.columns(capacity, Math.max(1, top)),
        Svg.columns(use, Math.max(1, top)),
        List.of(
            Units.duration(range.millis()) + " ago",
            Units.duration(range.millis() / 2) + " ago",
            "now"));
  }

  private static double[] columns(List<Point> points, Range range, ToDoubleFunction<Point> value) {
    double[] columns = new double[(int) (range.millis() / range.stepMillis())];
    for (Point point : points) {
      long age = (points.get(points.size() - 1).time() - point.time()) / range.stepMillis();
      if (age < columns.length) {
        int column = columns.length - 1 - (int) age;
        int end = Math.min(columns.length, column + 1 + BRIDGED_STEPS);
        Arrays.fill(columns, column, end, value.applyAsDouble(point));
      }
    }
    return columns;
  }
}
