package dev.drover.jobtracker.web.query;

import dev.drover.protocol.http.Request;
import dev.drover.protocol.message.ClusterReport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The cluster's capacity and use over time, in a fixed amount of memory. Thread-safe. */
public final class UsageHistory {
  public static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(1);

  private static final int POINTS = 300;

  /** The values of the parameter "range". */
  public enum Range {
    RECENT(10),
    HOUR(60),
    DAY(24 * 60);

    private final int minutes;

    Range(int minutes) {
      this.minutes = minutes;
    }

    public static Range from(Request request) {
      return request.choice("range", Range.class).orElse(RECENT);
    }

    public long millis() {
      return Duration.ofMinutes(minutes).toMillis();
    }

    public long stepMillis() {
      return millis() / POINTS;
    }
  }

  /** The means over one step of a range, which starts at the given time. */
  public record Point(
      long time,
      int samples,
      double totalCores,
      double usedCores,
      double totalMemoryMb,
      double usedMemoryMb) {

    Point plus(Point next) {
      return new Point(
          time,
          samples + 1,
          mean(totalCores, next.totalCores),
          mean(usedCores, next.usedCores),
          mean(totalMemoryMb, next.totalMemoryMb),
          mean(usedMemoryMb, next.usedMemoryMb));
    }

    private double mean(double soFar, double next) {
      return soFar + (next - soFar) / (samples + 1);
    }
  }

  private final Map<Range, Deque<Point>> ranges = new EnumMap<>(Range.class);

  public synchronized void add(long now, ClusterReport cluster) {
    for (Range range : Range.values()) {
      Deque<Point> points = pointsOf(range);
      Point point =
          new Point(
              now - now % range.stepMillis(),
              1,
              cluster.getTotalCores(),
              cluster.getUsedCores(),
              (double) cluster.getTotalMemoryMb(),
              (double) cluster.getUsedMemoryMb());
      // A clock that was set back leaves points in the future.
      points.removeIf(old -> old.time() > point.time() || old.time() < now - range.millis());
      boolean sameStep = !points.isEmpty() && points.getLast().time() == point.time();
      points.add(sameStep ? points.removeLast().plus(point) : point);
    }
  }

  /** Oldest first. */
  public synchronized List<Point> points(Range range) {
    return List.copyOf(pointsOf(range));
  }

  private Deque<Point> pointsOf(Range range) {
    return ranges.computeIfAbsent(range, unused -> new ArrayDeque<>());
  }
}
