package dev.drover.child.record;

import java.io.Closeable;
import java.io.IOException;

/**
 * Walks over serialized records without copying them. The fields describe the current record. Its
 * key stays readable through one more {@link #next}, so neighbours can be compared in place.
 */
public abstract class RecordCursor implements Closeable {
  private static final byte[] NONE = new byte[0];

  public byte[] keyBytes = NONE;
  public int keyOffset;
  public int keyLength;
  public byte[] valueBytes = NONE;
  public int valueOffset;
  public int valueLength;

  /** How many identical records the current one stands for. */
  public int copies = 1;

  /** Moves to the next record, or returns false at the end. */
  public abstract boolean next() throws IOException;

  @Override
  public void close() throws IOException {}

  /** Points at a record in the {@link RecordLayout}, and returns the offset of its end. */
  protected final int pointAt(byte[] bytes, int record) {
    // Storing a reference costs a write barrier, and the array seldom changes.
    if (keyBytes != bytes || valueBytes != bytes) {
      keyBytes = bytes;
      valueBytes = bytes;
    }
    keyOffset = RecordLayout.keyOffset(bytes, record);
    keyLength = RecordLayout.keyLength(bytes, record);
    valueOffset = keyOffset + keyLength;
    valueLength = RecordLayout.valueLength(bytes, record);
    return valueOffset + valueLength;
  }
}
