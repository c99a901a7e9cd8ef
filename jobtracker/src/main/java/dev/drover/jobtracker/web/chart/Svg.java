package dev.drover.jobtracker.web.chart;

/** Coordinates for charts that stretch to any width while their text and marks keep their size. */
final class Svg {
  private Svg() {}

  static String percent(double fraction) {
    return Math.round(fraction * 10_000) / 100.0 + "%";
  }

  /**
   * The outline of columns one unit wide that stand on the line y = 100, as a path. A run of equal
   * columns costs no more than one.
   */
  static String columns(double[] values, double top) {
    StringBuilder path = new StringBuilder("M0 100");
    long level = 100;
    for (int column = 0; column < values.length; column++) {
      long next = (long) Math.floor(100 - 100 * values[column] / top + 0.01);
      if (next != level) {
        path.append('H').append(column).append('V').append(next);
        level = next;
      }
    }
    return path.append('H').append(values.length).append("V100").toString();
  }
}
