package dev.drover.patches.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks for CR and LF eight bytes at a time. */
public final class LineEnds {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = LOW_BITS << 7;

  private LineEnds() {}

  /** Returns the index of the first CR or LF, or {@code to} if there is none. */
  public static int find(byte[] bytes, int from, int to) {
    int index = from;
    for (; index <= to - Long.BYTES; index += Long.BYTES) {
      long word = (long) WORDS.get(bytes, index);
      long marks =
          markZeroBytes(word ^ ('\n' * LOW_BITS)) | markZeroBytes(word ^ ('\r' * LOW_BITS));
      if (marks != 0) {
        return index + (Long.numberOfTrailingZeros(marks) >>> 3);
      }
    }
    while (index < to && bytes[index] != '\n' && bytes[index] != '\r') {
      index++;
    }
    return index;
  }

  /** The lowest mark is exact; a borrow may mark bytes above it. */
  private static long markZeroBytes(long word) {
    return (word - LOW_BITS) & ~word & HIGH_BITS;
  }
}
