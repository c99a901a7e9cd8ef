package dev.drover.child.sort;

import dev.drover.child.record.Bytes;
import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordCursor;
import java.util.Arrays;

/**
 * Holds records in memory and gives them back by partition, in key order. Keys with equal bytes
 * keep the order in which they came.
 */
public final class SortBuffer {
  /** An entry, room for the array of entries to double, and the spare entry for sorting. */
  private static final int OVERHEAD_PER_RECORD = 3 * Long.BYTES;

  private static final int INITIAL_ENTRIES = 1 << 10;
  private static final int READ_AHEAD = 32;

  private final Pages pages = new Pages();
  private final RadixSort radix = new RadixSort();
  private final KeyOrder order;
  private final int countBytes;
  private final int[] partitionStarts;

  /** Until sorted, each is a partition above an address. */
  private long[] entries = new long[INITIAL_ENTRIES];

  private int size;

  /** If counted, each record is preceded by the number of identical records that it stands for. */
  public SortBuffer(KeyOrder order, int partitions, boolean counted) {
    this.order = order;
    this.countBytes = counted ? Integer.BYTES : 0;
    this.partitionStarts = new int[partitions + 1];
  }

  /** Copies in a record, with whatever trails it, and returns its address. */
  public int add(byte[] source, int offset, int length, int partition) {
    int address = pages.allocate(countBytes + length) + countBytes;
    System.arraycopy(source, offset, pages.page(address), Pages.offset(address), length);
    if (countBytes > 0) {
      setCopies(address, 1);
    }
    if (size == entries.length) {
      growEntries();
    }
    entries[size++] = (long) partition << Integer.SIZE | address;
    return address;
  }

  public void setCopies(int address, int copies) {
    Bytes.putInt(pages.page(address), Pages.offset(address) - Integer.BYTES, copies);
  }

  /** Returns whether the given bytes are those that were added at an address. */
  public boolean holds(int address, byte[] source, int offset, int length) {
    byte[] page = pages.page(address);
    int start = Pages.offset(address);
    return length <= page.length - start
        && Arrays.equals(page, start, start + length, source, offset, offset + length);
  }

  public long memoryBytes() {
    return pages.bytes() + (long) size * OVERHEAD_PER_RECORD;
  }

  public void sort(Runnable progress) {
    long[] spare = Recycler.takeLongs(entries.length);
    radix.sort(entries, 0, size, spare);
    KeySorter sorter = new KeySorter(pages, order, radix, entries, spare, progress);
    int start = 0;
    for (int partition = 0; partition + 1 < partitionStarts.length; partition++) {
      if (start < size && entries[start] >>> Integer.SIZE == partition) {
        int end = KeySorter.endOfTies(entries, start, size);
        sorter.sort(start, end);
        start = end;
        progress.run();
      }
      partitionStarts[partition + 1] = start;
    }
    Recycler.giveLongs(spare);
  }

  /** Valid after {@link #sort}. */
  public boolean isEmpty(int partition) {
    return partitionStarts[partition] == partitionStarts[partition + 1];
  }

  /** Valid after {@link #sort}. */
  public RecordCursor cursor(int partition) {
    return new Cursor(partitionStarts[partition], partitionStarts[partition + 1]);
  }

  /** Empties the buffer and hands its memory back. */
  public void clear() {
    pages.clear();
    Recycler.giveLongs(entries);
    entries = new long[INITIAL_ENTRIES];
    size = 0;
  }

  private void growEntries() {
    long[] larger = Recycler.takeLongs(size * 2);
    System.arraycopy(entries, 0, larger, 0, size);
    Recycler.giveLongs(entries);
    entries = larger;
  }

  private final class Cursor extends RecordCursor {
    private final int end;
    private int position;
    private int touchedTo;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
    private int touched;

    Cursor(int start, int end) {
      this.position = start;
      this.touchedTo = start;
      this.end = end;
    }

    @Override
    public boolean next() {
      if (position == touchedTo) {
        if (position == end) {
          return false;
        }
        touchAhead();
      }
      int address = (int) entries[position++];
      byte[] page = pages.page(address);
      pointAt(page, Pages.offset(address));
      if (countBytes > 0) {
        copies = Bytes.getInt(page, Pages.offset(address) - Integer.BYTES);
      }
      return true;
    }

    /** Sorted records lie scattered; reading several at once overlaps their cache misses. */
    private void touchAhead() {
      touchedTo = Math.min(end, position + READ_AHEAD);
      int reach = keyLength + Math.min(valueLength, 128);
      int sum = 0;
      for (int i = position; i < touchedTo; i++) {
        int address = (int) entries[i];
        byte[] page = pages.page(address);
        int offset = Pages.offset(address);
        sum += page[offset] + page[Math.min(offset + reach, page.length - 1)];
      }
      touched = sum;
    }
  }
}
