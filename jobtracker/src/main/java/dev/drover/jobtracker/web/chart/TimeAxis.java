package dev.drover.jobtracker.web.chart;

import dev.drover.protocol.naming.Units;
import java.util.List;
import java.util.stream.LongStream;

/** From zero to a round duration, in at most six equal steps. */
record TimeAxis(long stepMillis, int steps) {
  private static final int MAX_STEPS = 6;
  private static final long[] ROUND_MILLIS = {
    10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000, 15_000, 30_000, 60_000, 120_000,
    300_000, 600_000, 900_000, 1_800_000, 3_600_000
  };

  static TimeAxis covering(long millis) {
    long step = ROUND_MILLIS[0];
    for (int next = 1; step * MAX_STEPS < millis; next++) {
      step = next < ROUND_MILLIS.length ? ROUND_MILLIS[next] : step * 2;
    }
    return new TimeAxis(step, (int) Math.max(1, (millis + step - 1) / step));
  }

  long millis() {
    return stepMillis * steps;
  }

  double fraction(long millis) {
    return Math.max(0, Math.min(1, (double) millis / millis()));
  }

  List<String> labels() {
    return LongStream.rangeClosed(0, steps)
        .mapToObj(step -> step == 0 ? "0" : Units.duration(step * stepMillis))
        .toList();
  }
}
