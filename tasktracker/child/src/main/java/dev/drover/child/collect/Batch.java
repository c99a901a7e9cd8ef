package dev.drover.child.collect;

import dev.drover.child.record.ByteSink;
import dev.drover.child.record.RecordEncoder;
import dev.drover.child.record.RecordTypes;
import java.io.IOException;

/**
 * A few freshly serialized records, small enough to stay in the processor's first cache. Handling
 * them together shares one lock among them and lets their cache misses overlap.
 */
final class Batch {
  static final int MAX_RECORDS = 256;
  private static final int MAX_BYTES = 1 << 14;

  /** Record i lies from {@code starts[i]} to {@code starts[i + 1]}. */
  final int[] starts = new int[MAX_RECORDS + 1];

  final int[] partitions = new int[MAX_RECORDS];
  final ByteSink sink = new ByteSink(2 * MAX_BYTES);
  int size;

  /** The length of keys and values alone. */
  long payloadBytes;

  private final RecordEncoder encoder;
  private final boolean partitionTrails;

  /** A trailing partition makes records that go to different reducers differ in their bytes. */
  Batch(RecordTypes types, boolean partitionTrails) throws IOException {
    this.encoder = new RecordEncoder(types, sink);
    this.partitionTrails = partitionTrails;
  }

  /** Returns whether the batch is now full. */
  boolean add(Object key, Object value, int partition) throws IOException {
    int index = size;
    // Drops the remains of a record whose serializer threw, in case the mapper carries on.
    sink.truncate(starts[index]);
    payloadBytes += encoder.append(key, value);
    if (partitionTrails) {
      sink.writeInt(partition);
    }
    int end = sink.size();
    partitions[index] = partition;
    starts[index + 1] = end;
    size = index + 1;
    return index + 1 == MAX_RECORDS || end >= MAX_BYTES;
  }

  void clear() {
    sink.clear();
    size = 0;
    payloadBytes = 0;
  }
}
