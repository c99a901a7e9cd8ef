package dev.drover.child.sort;

import dev.drover.child.record.Bytes;
import java.util.Arrays;

/**
 * Memory for records. An address is a page number above {@value #OFFSET_BITS} bits of offset, so
 * addresses are positive and grow in the order of allocation. A large record has a page to itself.
 */
public final class Pages {
  /** What addresses can reach, less a margin for the records that cross the limit. */
  public static final long MAX_BYTES = 1900L << 20;

  /** How many records to {@link #prefetch} at once. */
  static final int PREFETCH_RECORDS = 64;

  private static final int CACHE_LINE_BYTES = 64;
  private static final int MAX_PREFETCH_BYTES = 4 * CACHE_LINE_BYTES;
  private static final int OFFSET_BITS = 20;
  private static final int USABLE_BYTES = Recycler.PAGE_BYTES - Bytes.SLACK;

  private byte[][] pages = new byte[16][];
  private int count;
  private int used = USABLE_BYTES;
  private long bytes;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
  private int touched;

  byte[] page(int address) {
    return pages[address >>> OFFSET_BITS];
  }

  static int offset(int address) {
    return address & ((1 << OFFSET_BITS) - 1);
  }

  /**
   * Brings the first bytes of some entries' records into the cache. A tight loop overlaps the
   * misses, which makes each about ten times cheaper than when the records are used one by one.
   */
  void prefetch(long[] entries, int from, int to, int length) {
    int reach = Math.min(length, MAX_PREFETCH_BYTES);
    int sum = 0;
    for (int ahead = 0; ahead < reach + CACHE_LINE_BYTES; ahead += CACHE_LINE_BYTES) {
      int distance = Math.min(ahead, reach);
      for (int i = from; i < to; i++) {
        int address = (int) entries[i];
        byte[] page = page(address);
        int offset = offset(address) + distance;
        sum += page[offset < page.length ? offset : 0];
      }
    }
    touched = sum;
  }

  int allocate(int length) {
    if (length > USABLE_BYTES - used) {
      addPage(length);
    }
    int address = (count - 1) << OFFSET_BITS | used;
    used += length;
    bytes += length;
    return address;
  }

  /** Counts the unused ends of full pages too. */
  long bytes() {
    return bytes;
  }

  void clear() {
    for (int i = 0; i < count; i++) {
      Recycler.givePage(pages[i]);
    }
    Arrays.fill(pages, null);
    count = 0;
    used = USABLE_BYTES;
    bytes = 0;
  }

  private void addPage(int length) {
    if (count == pages.length) {
      pages = Arrays.copyOf(pages, count * 2);
    }
    pages[count++] = length > USABLE_BYTES ? new byte[length + Bytes.SLACK] : Recycler.takePage();
    bytes += Math.max(0, USABLE_BYTES - used);
    used = 0;
  }
}
