package dev.drover.jobtracker.core;

import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputsAction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's map outputs are, as one list in order of change. Each worker with reducers has a
 * position in it, so memory grows with maps plus workers, not with their product.
 */
final class MapOutputFeed {
  private static final int PAGE = 1000;

  /** The workers that run reducers now. */
  final Set<Presence> readers = new LinkedHashSet<>();

  private final String jobId;

  /** An entry is null once a later one has replaced it. */
  private final List<@Nullable MapOutputLocation> changes = new ArrayList<>();

  /** For each map, one more than the position of its entry; 0 if it has none. */
  private final int[] positions;

  private int broadcastUpTo;

  MapOutputFeed(String jobId, int maps) {
    this.jobId = jobId;
    this.positions = new int[maps];
  }

  void publish(MapOutputLocation location) {
    int map = location.getMap();
    if (positions[map] > 0) {
      changes.set(positions[map] - 1, null);
    }
    changes.add(location);
    positions[map] = changes.size();
  }

  void broadcast() {
    if (broadcastUpTo < changes.size()) {
      broadcastUpTo = changes.size();
      readers.forEach(this::catchUp);
    }
  }

  /** Sends what the worker lacks, as far as it keeps up. The rest follows its next heartbeat. */
  void catchUp(Presence reader) {
    Mailbox mailbox = reader.worker.mailbox;
    while (reader.feedPosition < changes.size() && mailbox.isOpen() && !mailbox.isBacklogged()) {
      int end = Math.min(changes.size(), reader.feedPosition + PAGE);
      mailbox.post(actionFor(changes.subList(reader.feedPosition, end)));
      reader.feedPosition = end;
    }
  }

  /** Tells a worker where one map's output is now, however far behind it is. */
  void correct(Presence reader, int map) {
    if (reader.feedPosition > 0) {
      reader.worker.mailbox.post(actionFor(changes.subList(positions[map] - 1, positions[map])));
    }
  }

  private Action actionFor(List<@Nullable MapOutputLocation> entries) {
    MapOutputsAction.Builder action = MapOutputsAction.newBuilder().setJobId(jobId);
    entries.stream().filter(Objects::nonNull).forEach(action::addLocations);
    return Action.newBuilder().setMapOutputs(action).build();
  }
}
