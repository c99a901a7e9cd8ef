package dev.drover.jobtracker.core;

/**
 * The core's two clocks. Deadlines use the one that stands still while the JobTracker does, so that
 * a pause or a jump in the time of day makes no healthy worker look dead.
 */
final class Time {
  /** In place of the time of something that has not happened. */
  static final long NEVER = -1;

  private static final long LONGEST_STEP_MILLIS = 500;

  private long wall;
  private long awake;

  Time(long wall) {
    this.wall = wall;
  }

  void advanceTo(long wallMillis) {
    awake += Math.max(0, Math.min(LONGEST_STEP_MILLIS, wallMillis - wall));
    wall = wallMillis;
  }

  /** Milliseconds since 1970, for display. */
  long wall() {
    return wall;
  }

  /** Milliseconds for which the core has been running. */
  long now() {
    return awake;
  }

  long since(long then) {
    return awake - then;
  }
}
