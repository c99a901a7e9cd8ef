package dev.drover.child.record;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Word-at-a-time access to byte arrays. */
public final class Bytes {
  /** Every array that holds records has this many spare bytes, so whole words can be read. */
  public static final int SLACK = 16;

  /** Below this, the JVM's vector copy loses by waiting for a cache line beyond the record. */
  private static final int MAX_WORDWISE_COPY = 160;

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** A table, because lengths vary too much for a branch to be predicted. */
  private static final long[] LEADING_BYTES = {
    0, -1L << 56, -1L << 48, -1L << 40, -1L << 32, -1L << 24, -1L << 16, -1L << 8, -1L
  };

  private Bytes() {}

  public static int getInt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  public static void putInt(byte[] bytes, int offset, int value) {
    INT.set(bytes, offset, value);
  }

  public static long getLong(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }

  public static void putLong(byte[] bytes, int offset, long value) {
    LONG.set(bytes, offset, value);
  }

  /** Reads a big-endian word in which all but the first {@code length} bytes are zero. */
  public static long getPaddedLong(byte[] bytes, int offset, int length) {
    int positive = length & ~(length >> 31);
    int excess = positive - Long.BYTES;
    return getLong(bytes, offset) & LEADING_BYTES[Long.BYTES + (excess & (excess >> 31))];
  }

  /** Copies between arrays that have slack, and may overwrite that much after the target range. */
  public static void copy(byte[] source, int offset, byte[] target, int at, int length) {
    if (length > MAX_WORDWISE_COPY) {
      System.arraycopy(source, offset, target, at, length);
      return;
    }
    int done = 0;
    do {
      putLong(target, at + done, getLong(source, offset + done));
      putLong(target, at + done + Long.BYTES, getLong(source, offset + done + Long.BYTES));
      done += SLACK;
    } while (done < length);
  }

  /** The same in every JVM, since digests from different workers are compared. */
  public static long hash(byte[] bytes, int offset, int length) {
    long hash = length;
    int end = offset + length;
    for (; offset + Long.BYTES < end; offset += Long.BYTES) {
      hash = mix(hash ^ getLong(bytes, offset));
    }
    return mix(mix(hash ^ getPaddedLong(bytes, offset, end - offset)));
  }

  /** A bijection that lets every bit affect the upper half. */
  public static long mix(long value) {
    return (value ^ (value >>> 32)) * MULTIPLIER;
  }
}
