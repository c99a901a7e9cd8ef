package dev.drover.child.shuffle;

import dev.drover.protocol.message.ShuffleTotals;
import dev.drover.protocol.shuffle.Segment;

/** Adds up segments in the same way for the map that wrote them and the reducer that reads them. */
public final class ShuffleLedger {
  private long records;
  private long bytes;
  private long digest;

  public void add(int partition, Segment segment) {
    records += segment.records();
    bytes += segment.rawLength();
    // An odd weight for each partition makes a record that changes partition change the sum.
    digest += segment.digest() * (2L * partition + 1);
  }

  public ShuffleTotals totals() {
    return ShuffleTotals.newBuilder().setRecords(records).setBytes(bytes).setDigest(digest).build();
  }
}
