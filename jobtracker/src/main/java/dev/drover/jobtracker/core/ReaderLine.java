package dev.drover.jobtracker.core;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The workers that wait for map locations. They take turns, so that thousands of them neither fill
 * the JobTracker's memory with replies nor keep the other heartbeats waiting.
 */
final class ReaderLine {
  static final long MOST_BYTES_UNDER_WAY = 4 << 20;

  /** What even the shortest reply is taken to cost. */
  private static final long LEAST_BYTES = 16 << 10;

  /** After this, a worker that has not acknowledged its turn no longer holds up the others. */
  static final long TURN_MILLIS = 1000;

  private record Turn(long startedAt, long bytes) {}

  private final Consumer<Presence> send;
  private final Set<Presence> waiting = new LinkedHashSet<>();

  /** Oldest first. */
  private final Map<Presence, Turn> turns = new LinkedHashMap<>();

  private long bytesUnderWay;

  ReaderLine(Consumer<Presence> send) {
    this.send = send;
  }

  void join(Presence reader) {
    waiting.add(reader);
  }

  void heardFrom(Presence reader) {
    if (reader.worker.mailbox.isEmpty()) {
      endTurn(reader);
    }
  }

  void serve(long now) {
    while (!turns.isEmpty()) {
      Map.Entry<Presence, Turn> oldest = turns.entrySet().iterator().next();
      if (now - oldest.getValue().startedAt < TURN_MILLIS) {
        break;
      }
      endTurn(oldest.getKey());
    }
    for (Iterator<Presence> line = waiting.iterator();
        line.hasNext() && bytesUnderWay < MOST_BYTES_UNDER_WAY; ) {
      Presence reader = line.next();
      line.remove();
      endTurn(reader);
      send.accept(reader);
      Turn turn = new Turn(now, Math.max(LEAST_BYTES, reader.worker.mailbox.bytes()));
      turns.put(reader, turn);
      bytesUnderWay += turn.bytes;
    }
  }

  private void endTurn(Presence reader) {
    Turn turn = turns.remove(reader);
    bytesUnderWay -= turn == null ? 0 : turn.bytes;
  }
}
