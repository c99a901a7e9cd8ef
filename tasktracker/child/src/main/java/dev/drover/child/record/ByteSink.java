package dev.drover.child.record;

import java.io.DataOutputStream;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing byte array as a stream. It takes no locks, and always keeps {@link Bytes#SLACK}. */
public final class ByteSink extends OutputStream {
  /** The limit on one serialized record, which must fit in an array. */
  private static final int MAX_BYTES = 2_000_000_000;

  private static final int RETAINED_BYTES = 1 << 22;

  private final int initialCapacity;
  private byte[] bytes;
  private int size;

  public ByteSink(int initialCapacity) {
    this.initialCapacity = initialCapacity + Bytes.SLACK;
    this.bytes = new byte[this.initialCapacity];
  }

  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Empties the sink, and lets go of an array that a huge record made it take. */
  public void clear() {
    size = 0;
    if (bytes.length > RETAINED_BYTES) {
      bytes = new byte[initialCapacity];
    }
  }

  /** Extends the content and returns where the new part starts. May replace {@link #bytes}. */
  public int claim(int length) {
    int start = size;
    if (length > bytes.length - Bytes.SLACK - start) {
      grow(length);
    }
    size = start + length;
    return start;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  @Override
  public void write(int value) {
    int offset = claim(1);
    bytes[offset] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    int start = claim(length);
    System.arraycopy(source, offset, bytes, start, length);
  }

  public void writeInt(int value) {
    int offset = claim(Integer.BYTES);
    Bytes.putInt(bytes, offset, value);
  }

  public void writeLong(long value) {
    int offset = claim(Long.BYTES);
    Bytes.putLong(bytes, offset, value);
  }

  /** Returns the kind of stream that Hadoop gives to serializers, less its locking. */
  @SuppressWarnings("UnsynchronizedOverridesSynchronized")
  public DataOutputStream asDataOutput() {
    return new DataOutputStream(this) {
      @Override
      public void write(int value) {
        ByteSink.this.write(value);
      }

      @Override
      public void write(byte[] source, int offset, int length) {
        ByteSink.this.write(source, offset, length);
      }
    };
  }

  private void grow(int length) {
    long needed = (long) size + length + Bytes.SLACK;
    if (needed > MAX_BYTES) {
      throw new IllegalStateException(
          "A map output record is larger than the limit of 2 GB. Emit it in pieces.");
    }
    // The margin lets a huge value be followed by a few bytes without another copy.
    long capacity = Math.max(needed + 1024, bytes.length * 3L / 2);
    bytes = Arrays.copyOf(bytes, (int) Math.min(capacity, MAX_BYTES));
  }
}
