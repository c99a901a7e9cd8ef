package dev.drover.child.sort;

import java.util.Arrays;

/**
 * Sorts entries by their upper halves, as signed numbers. The lower halves must ascend at the
 * start, and still do among equal upper halves at the end.
 */
final class RadixSort {
  private static final int MIN_RADIX_ENTRIES = 400;
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

  private final int[] positions = new int[DIGIT_MASK + 1];

  /** The spare array is as long as the range. */
  void sort(long[] entries, int from, int to, long[] spare) {
    int count = to - from;
    if (count < MIN_RADIX_ENTRIES) {
      Arrays.sort(entries, from, to);
      return;
    }
    long varying = 0;
    for (int i = from + 1; i < to; i++) {
      varying |= entries[i] ^ entries[from];
    }
    varying &= -1L << Integer.SIZE;
    boolean inSpare = false;
    while (varying != 0) {
      int shift = Long.numberOfTrailingZeros(varying);
      varying &= ~((long) DIGIT_MASK << shift);
      if (inSpare) {
        distribute(spare, 0, entries, from, count, shift);
      } else {
        distribute(entries, from, spare, 0, count, shift);
      }
      inSpare = !inSpare;
    }
    if (inSpare) {
      System.arraycopy(spare, 0, entries, from, count);
    }
  }

  private void distribute(long[] source, int from, long[] target, int at, int count, int shift) {
    int[] next = positions;
    Arrays.fill(next, 0);
    for (int i = from; i < from + count; i++) {
      next[digit(source[i], shift)]++;
    }
    for (int digit = 0; digit < next.length; digit++) {
      int size = next[digit];
      next[digit] = at;
      at += size;
    }
    for (int i = from; i < from + count; i++) {
      long entry = source[i];
      target[next[digit(entry, shift)]++] = entry;
    }
  }

  private static int digit(long entry, int shift) {
    return (int) ((entry ^ Long.MIN_VALUE) >>> shift) & DIGIT_MASK;
  }
}
