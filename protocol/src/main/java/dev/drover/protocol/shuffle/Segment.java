package dev.drover.protocol.shuffle;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/**
 * One partition of a map output file. The file starts with an index of one fixed-width, checksummed
 * entry for each partition, so a reader needs one small read whatever the number of reducers.
 *
 * @param offset where the partition's bytes start in the file
 * @param storedLength their length, with framing and after compression
 * @param rawLength the length of the records alone, before compression
 * @param digest a sum over the records as the mapper emitted them, which depends neither on their
 *     order nor on how often a combiner ran
 */
public record Segment(long offset, long storedLength, long rawLength, long records, long digest) {
  private static final int FIELD_BYTES = 5 * Long.BYTES;
  public static final int INDEX_ENTRY_BYTES = FIELD_BYTES + Integer.BYTES;

  /** Reads a partition's index entry, and fails if it is damaged or the file is cut short. */
  public static Segment read(FileChannel file, int partition) throws IOException {
    ByteBuffer entry = ByteBuffer.allocate(INDEX_ENTRY_BYTES);
    if (partition < 0
        || file.read(entry, (long) partition * INDEX_ENTRY_BYTES) != INDEX_ENTRY_BYTES
        || entry.getInt(FIELD_BYTES) != checksum(entry, 0, partition)) {
      throw new IOException("the index entry of partition " + partition + " is damaged");
    }
    entry.flip();
    Segment segment =
        new Segment(
            entry.getLong(), entry.getLong(), entry.getLong(), entry.getLong(), entry.getLong());
    if (segment.offset + segment.storedLength > file.size()) {
      throw new IOException("the file ends inside partition " + partition);
    }
    return segment;
  }

  /** Appends this segment's entry to an index. */
  public void writeEntry(ByteBuffer index, int partition) {
    int start = index.position();
    index.putLong(offset).putLong(storedLength).putLong(rawLength).putLong(records).putLong(digest);
    index.putInt(checksum(index, start, partition));
  }

  private static int checksum(ByteBuffer index, int start, int partition) {
    CRC32C checksum = new CRC32C();
    checksum.update(index.slice(start, FIELD_BYTES));
    return (int) checksum.getValue() ^ partition;
  }
}
