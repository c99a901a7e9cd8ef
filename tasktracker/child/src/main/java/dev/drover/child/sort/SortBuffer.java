package dev.drover.child.sort;

import dev.drover.child.record.Bytes;
import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.record.RecordLayout;
import java.util.Arrays;

/**
 * Holds records in memory and gives them back by partition, in key order. Keys with equal bytes
 * keep the order in which they came.
 */
public final class SortBuffer {
  /** An entry, room for the array of entries to double, and the spare entry for sorting. */
  private static final int OVERHEAD_PER_RECORD = 3 * Long.BYTES;

  private static final int INITIAL_ENTRIES = 1 << 10;

  private final Pages pages = new Pages();
  private final RadixSort radix = new RadixSort();
  private final KeyOrder order;
  private final int countBytes;
  private final int[] partitionStarts;
  private final long[] digests;
  private final int partitionBits;

  /**
   * Until sorted, the upper half of each is its partition and as much of its key as fits, and the
   * lower half its address.
   */
  private long[] entries = new long[INITIAL_ENTRIES];

  private int size;

  /** If counted, each record is preceded by the number of identical records that it stands for. */
  public SortBuffer(KeyOrder order, int partitions, boolean counted) {
    this.order = order;
    this.countBytes = counted ? Integer.BYTES : 0;
    this.partitionStarts = new int[partitions + 1];
    this.digests = new long[partitions];
    this.partitionBits = Integer.SIZE - Integer.numberOfLeadingZeros(partitions - 1);
  }

  /** Copies in a record, with whatever trails it, and returns its address. */
  public int add(byte[] source, int offset, int length, int partition) {
    int address = pages.allocate(countBytes + length) + countBytes;
    Bytes.copy(source, offset, pages.page(address), Pages.offset(address), length);
    if (countBytes > 0) {
      setCopies(address, 1);
    }
    if (size == entries.length) {
      growEntries();
    }
    long word =
        order.firstWord(
            source, RecordLayout.keyOffset(source, offset), RecordLayout.keyLength(source, offset));
    long unsigned = (long) partition << -partitionBits | (word ^ Long.MIN_VALUE) >>> partitionBits;
    entries[size++] = ((unsigned ^ Long.MIN_VALUE) & KeySorter.CHUNK_MASK) | address;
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
    int partitions = partitionStarts.length - 1;
    for (int partition = 1; partition < partitions; partition++) {
      long least = ((long) partition << -partitionBits) ^ Long.MIN_VALUE;
      int found = Arrays.binarySearch(entries, 0, size, least);
      partitionStarts[partition] = found < 0 ? -found - 1 : found;
    }
    partitionStarts[partitions] = size;
    int sortedBytes = (Integer.SIZE - partitionBits) / Byte.SIZE;
    for (int partition = 0; partition < partitions; partition++) {
      sorter.finish(partitionStarts[partition], partitionStarts[partition + 1], sortedBytes);
      progress.run();
    }
    Recycler.giveLongs(spare);
  }

  /** Valid after {@link #sort}. */
  public boolean isEmpty(int partition) {
    return partitionStarts[partition] == partitionStarts[partition + 1];
  }

  /** Valid after {@link #sort}. */
  public RecordCursor cursor(int partition) {
    return new Cursor(partition);
  }

  /**
   * Returns a sum over all the records of a partition that cursors have passed, since before any
   * {@link #clear}. It does not depend on their order, or on where the spills fell.
   */
  public long digest(int partition) {
    return digests[partition];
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
    private final int partition;
    private final int end;
    private final int averageLength = (int) (pages.bytes() / Math.max(1, size));
    private int position;
    private int prefetchedTo;

    Cursor(int partition) {
      this.partition = partition;
      this.position = partitionStarts[partition];
      this.prefetchedTo = position;
      this.end = partitionStarts[partition + 1];
    }

    @Override
    public boolean next() {
      if (position == prefetchedTo) {
        if (position == end) {
          return false;
        }
        prefetchedTo = Math.min(end, position + Pages.PREFETCH_RECORDS);
        pages.prefetch(entries, position, prefetchedTo, averageLength);
      }
      int address = (int) entries[position++];
      byte[] page = pages.page(address);
      pointAt(page, Pages.offset(address));
      if (countBytes > 0) {
        copies = Bytes.getInt(page, Pages.offset(address) - Integer.BYTES);
      }
      digests[partition] += copies * Bytes.hash(page, keyOffset, keyLength + valueLength);
      return true;
    }
  }
}
