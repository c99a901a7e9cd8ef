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

  private static final int OFFSET_BITS = 20;
  private static final int USABLE_BYTES = Recycler.PAGE_BYTES - Bytes.SLACK;

  private byte[][] pages = new byte[16][];
  private int count;
  private int used = USABLE_BYTES;
  private long bytes;

  public byte[] page(int address) {
    return pages[address >>> OFFSET_BITS];
  }

  public static int offset(int address) {
    return address & ((1 << OFFSET_BITS) - 1);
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
