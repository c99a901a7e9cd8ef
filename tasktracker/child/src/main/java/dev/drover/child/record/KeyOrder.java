package dev.drover.child.record;

import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/**
 * A job's comparator, with a normalized form of its keys that sorts as unsigned bytes. For Hadoop's
 * own keys under their own comparators the two orders are the same; for all others the normalized
 * order is only a guess, which makes a good start for a comparison sort.
 */
public final class KeyOrder {
  private enum Form {
    RAW,
    AFTER_VARIABLE_LENGTH,
    AFTER_FOUR_BYTES,
    SIGNED,
    FLOATING
  }

  private record BuiltIn(Class<?> comparator, Form form) {}

  private static final Map<Class<?>, BuiltIn> BUILT_IN =
      Map.of(
          Text.class, new BuiltIn(Text.Comparator.class, Form.AFTER_VARIABLE_LENGTH),
          BytesWritable.class, new BuiltIn(BytesWritable.Comparator.class, Form.AFTER_FOUR_BYTES),
          ByteWritable.class, new BuiltIn(ByteWritable.Comparator.class, Form.SIGNED),
          ShortWritable.class, new BuiltIn(ShortWritable.Comparator.class, Form.SIGNED),
          IntWritable.class, new BuiltIn(IntWritable.Comparator.class, Form.SIGNED),
          LongWritable.class, new BuiltIn(LongWritable.Comparator.class, Form.SIGNED),
          FloatWritable.class, new BuiltIn(FloatWritable.Comparator.class, Form.FLOATING),
          DoubleWritable.class, new BuiltIn(DoubleWritable.Comparator.class, Form.FLOATING),
          BooleanWritable.class, new BuiltIn(BooleanWritable.Comparator.class, Form.RAW),
          NullWritable.class, new BuiltIn(NullWritable.Comparator.class, Form.RAW));

  private final RawComparator<?> comparator;
  private final Form form;
  private final boolean exact;

  KeyOrder(Class<?> keyType, RawComparator<?> comparator) {
    BuiltIn builtIn =
        keyType == MD5Hash.class
            ? new BuiltIn(MD5Hash.Comparator.class, Form.RAW)
            : BUILT_IN.get(keyType);
    this.comparator = comparator;
    this.form = builtIn == null ? Form.RAW : builtIn.form;
    this.exact = builtIn != null && builtIn.comparator == comparator.getClass();
  }

  /**
   * Returns whether normalized keys sort as the comparator does, and equal keys have equal bytes.
   */
  public boolean isExact() {
    return exact;
  }

  public int compare(byte[] left, int leftAt, int leftLength, byte[] right, int at, int length) {
    return comparator.compare(left, leftAt, leftLength, right, at, length);
  }

  @SuppressWarnings("unchecked")
  public boolean same(Object left, Object right) {
    return ((RawComparator<Object>) comparator).compare(left, right) == 0;
  }

  public boolean same(byte[] left, int leftAt, int leftLength, byte[] right, int at, int length) {
    if (!exact) {
      return compare(left, leftAt, leftLength, right, at, length) == 0;
    }
    return leftLength == length
        && Bytes.getPaddedLong(left, leftAt, length) == Bytes.getPaddedLong(right, at, length)
        && (length <= Long.BYTES
            || Arrays.equals(left, leftAt, leftAt + length, right, at, at + length));
  }

  /** Returns how many of a key's first bytes are no part of its normalized form. */
  public int skipped(byte[] bytes, int keyOffset) {
    if (form == Form.AFTER_VARIABLE_LENGTH) {
      return WritableUtils.decodeVIntSize(bytes[keyOffset]);
    }
    return form == Form.AFTER_FOUR_BYTES ? Integer.BYTES : 0;
  }

  /** Returns the first {@link #word} of a key. */
  public long firstWord(byte[] bytes, int keyOffset, int keyLength) {
    int skipped = skipped(bytes, keyOffset);
    return word(bytes, keyOffset + skipped, keyLength - skipped, 0);
  }

  /**
   * Returns eight bytes of the normalized key from a depth on, padded at the end, as a number that
   * compares signed. Start and length leave out the {@link #skipped} bytes.
   */
  public long word(byte[] bytes, int start, int length, int depth) {
    if (depth >= length) {
      return Long.MIN_VALUE;
    }
    long word = Bytes.getPaddedLong(bytes, start + depth, length - depth);
    if (form == Form.FLOATING && bytes[start] < 0) {
      return ~word ^ Long.MIN_VALUE;
    }
    boolean holdsSign = depth == 0 && (form == Form.SIGNED || form == Form.FLOATING);
    return holdsSign ? word : word ^ Long.MIN_VALUE;
  }
}
