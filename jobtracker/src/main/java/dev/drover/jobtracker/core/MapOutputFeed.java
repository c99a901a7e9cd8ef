package dev.drover.jobtracker.core;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputsAction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where a job's map outputs are, as one list in order of change. Each worker with reducers has a
 * position in it, so memory grows with maps plus workers, not with their product.
 */
final class MapOutputFeed {
  private static final int PAGE = 4096;
  private static final int LONGEST_ENTRY_BYTES = 15;
  private static final int FEW_READERS = 10;
  private static final long GATHER_MILLIS = 10;

  /** The workers that run reducers now. */
  final Set<Presence> readers = new LinkedHashSet<>();

  private final String jobId;
  private final ReaderLine line = new ReaderLine(this::send);
  private final List<MapOutputLocation> sources = new ArrayList<>();
  private final Map<MapOutputLocation, Integer> sourceNumbers = new HashMap<>();

  /** By map. A position is one more than that of the map's latest change, and 0 if it has none. */
  private final int[] positions;

  private final int[] sourceOf;
  private final int[] attemptOf;

  /** The maps that changed. Only the last entry of each counts. */
  private int[] changes;

  private int size;

  /** Whole pages by number, packed once for all readers. */
  private final Map<Integer, ByteString> pages = new HashMap<>();

  /** Readers are sent only the changes before this position. */
  private int released;

  private long nextReleaseAt;

  MapOutputFeed(String jobId, int maps) {
    this.jobId = jobId;
    this.positions = new int[maps];
    this.sourceOf = new int[maps];
    this.attemptOf = new int[maps];
    this.changes = new int[maps];
  }

  /** The source is a location without a map or an attempt. */
  void publish(int map, int attempt, MapOutputLocation source) {
    if (positions[map] > 0) {
      pages.remove((positions[map] - 1) / PAGE);
    }
    if (size == changes.length) {
      changes = Arrays.copyOf(changes, 2 * size);
    }
    changes[size++] = map;
    positions[map] = size;
    attemptOf[map] = attempt;
    sourceOf[map] = sourceNumbers.computeIfAbsent(source, this::addSource);
  }

  /**
   * While maps run, changes gather for the longer the more readers each would wake. They go out at
   * the job's first event or sweep after that.
   */
  void broadcast(long now, boolean mapsRun) {
    if (released < size && (now >= nextReleaseAt || !mapsRun)) {
      released = size;
      nextReleaseAt = now + readers.size() / FEW_READERS * GATHER_MILLIS;
      readers.forEach(this::enqueue);
    }
    line.serve(now);
  }

  /** In its turn, the worker is sent what it lacks, as far as it keeps up. */
  void catchUp(Presence reader, long now) {
    line.heardFrom(reader);
    enqueue(reader);
    line.serve(now);
  }

  /**
   * For a worker that may hold locations from before a restart, which {@link #correct} would miss.
   */
  Action startOver() {
    return Action.newBuilder()
        .setMapOutputs(MapOutputsAction.newBuilder().setJobId(jobId).setStartOver(true))
        .build();
  }

  /** Tells a worker where one map's output is now, however far behind it is. */
  void correct(Presence reader, int map) {
    if (reader.feedPosition > 0) {
      post(reader, pack(positions[map] - 1, positions[map]));
    }
  }

  private void enqueue(Presence reader) {
    if (canTakeMore(reader)) {
      line.join(reader);
    }
  }

  private boolean canTakeMore(Presence reader) {
    Mailbox mailbox = reader.worker.mailbox;
    return reader.runningReducers > 0
        && reader.feedPosition < released
        && mailbox.isOpen()
        && !mailbox.isBacklogged();
  }

  private void send(Presence reader) {
    while (canTakeMore(reader)) {
      int start = reader.feedPosition;
      int end = Math.min(released, (start / PAGE + 1) * PAGE);
      post(
          reader,
          end - start == PAGE
              ? pages.computeIfAbsent(start / PAGE, page -> pack(start, end))
              : pack(start, end));
      reader.feedPosition = end;
    }
  }

  private int addSource(MapOutputLocation source) {
    sources.add(source);
    return sources.size() - 1;
  }

  private void post(Presence reader, ByteString locations) {
    reader.worker.mailbox.post(
        Action.newBuilder()
            .setMapOutputs(
                MapOutputsAction.newBuilder()
                    .setJobId(jobId)
                    .setFirstSourceNumber(reader.sourcesSent)
                    .addAllSources(sources.subList(reader.sourcesSent, sources.size()))
                    .setLocations(locations))
            .build());
    reader.sourcesSent = sources.size();
  }

  private ByteString pack(int start, int end) {
    byte[] bytes = new byte[(end - start) * LONGEST_ENTRY_BYTES];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      for (int position = start; position < end; position++) {
        int map = changes[position];
        if (positions[map] == position + 1) {
          out.writeUInt32NoTag(sourceOf[map]);
          out.writeUInt32NoTag(map);
          out.writeUInt32NoTag(attemptOf[map]);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteString.copyFrom(bytes, 0, out.getTotalBytesWritten());
  }
}
