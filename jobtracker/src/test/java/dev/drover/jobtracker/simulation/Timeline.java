package dev.drover.jobtracker.simulation;

import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Simulated time and chance: the only sources of either in a run. */
public final class Timeline {
  private record Event(long time, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
    }
  }

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private final SplittableRandom random;
  private long now;
  private long scheduled;

  Timeline(long seed) {
    random = new SplittableRandom(seed);
  }

  public long now() {
    return now;
  }

  public void after(long millis, Runnable action) {
    events.add(new Event(now + millis, scheduled++, action));
  }

  /** Both ends included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  boolean chance(double probability) {
    return probability > 0 && random.nextDouble() < probability;
  }

  void step() {
    Event event = events.remove();
    now = event.time;
    event.action.run();
  }
}
