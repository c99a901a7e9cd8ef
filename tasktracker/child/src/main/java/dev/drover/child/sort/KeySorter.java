package dev.drover.child.sort;

import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordLayout;
import java.util.Arrays;

/**
 * Sorts entries by the keys of their records. An entry is a record's address in its lower half and,
 * while sorting, four bytes of the normalized key in its upper half; ties go on to the next four.
 *
 * <p>If the normalized order is only a guess, a merge sort with the job's comparator follows. It
 * makes one call for each record where the guess was right, and few more where it was nearly right.
 */
final class KeySorter {
  private static final int CHUNK_BYTES = Integer.BYTES;
  static final long CHUNK_MASK = -1L << Integer.SIZE;

  /** Covers the header and the start of most keys. */
  private static final int PREFETCH_BYTES = 16;

  private final Pages pages;
  private final KeyOrder order;
  private final RadixSort radix;
  private final long[] entries;
  private final long[] spare;
  private final Runnable progress;

  KeySorter(
      Pages pages,
      KeyOrder order,
      RadixSort radix,
      long[] entries,
      long[] spare,
      Runnable progress) {
    this.pages = pages;
    this.order = order;
    this.radix = radix;
    this.entries = entries;
    this.spare = spare;
    this.progress = progress;
  }

  /** Sorts a range that is in order of its chunks, which cover at least the given key bytes. */
  void finish(int from, int to, int depth) {
    sortTies(from, to, depth);
    if (!order.isExact()) {
      mergeSort(from, to, false);
    }
  }

  /** Recurses on runs of up to half the range and loops on a larger one, which bounds the stack. */
  private void sortTies(int from, int to, int depth) {
    while (to - from > 1) {
      int largeFrom = from;
      int largeTo = from;
      int prefetchedTo = from;
      for (int start = from, end; start < to; start = end) {
        end = endOfTies(start, to);
        if (end - start > (to - from) / 2) {
          largeFrom = start;
          largeTo = end;
        } else if (end - start > 1) {
          if (end > prefetchedTo && to - from > Pages.PREFETCH_RECORDS) {
            prefetchedTo = prefetch(start, to);
          }
          sortTies(start, end, sortByNextChunk(start, end, depth));
        }
      }
      from = largeFrom;
      to = largeTo;
      depth = sortByNextChunk(from, to, depth);
    }
  }

  /** Returns the depth that is sorted now. Entries whose order is final no longer tie. */
  private int sortByNextChunk(int from, int to, int depth) {
    if (to - from < 2) {
      return depth;
    }
    if (loadChunks(from, to, depth) <= depth) {
      loadLengths(from, to);
      radix.sort(entries, from, to, spare);
      for (int i = from; i < to; i++) {
        entries[i] = (long) i << Integer.SIZE | (int) entries[i];
      }
      return depth;
    }
    radix.sort(entries, from, to, spare);
    int next = depth + CHUNK_BYTES;
    return sameChunk(entries[from], entries[to - 1]) ? next + sharedBytes(from, to, next) : next;
  }

  private int prefetch(int from, int limit) {
    int to = Math.min(limit, from + Pages.PREFETCH_RECORDS);
    pages.prefetch(entries, from, to, PREFETCH_BYTES);
    return to;
  }

  private int endOfTies(int start, int limit) {
    int end = start + 1;
    while (end < limit && sameChunk(entries[start], entries[end])) {
      end++;
    }
    return end;
  }

  private static boolean sameChunk(long left, long right) {
    return ((left ^ right) & CHUNK_MASK) == 0;
  }

  /** Returns the greatest normalized length. */
  private int loadChunks(int from, int to, int depth) {
    int longest = 0;
    int prefetchedTo = to - from > Pages.PREFETCH_RECORDS ? from : to;
    for (int i = from; i < to; i++) {
      if (i == prefetchedTo) {
        prefetchedTo = prefetch(i, to);
      }
      int address = (int) entries[i];
      byte[] page = pages.page(address);
      int key = RecordLayout.keyOffset(page, Pages.offset(address));
      int skipped = order.skipped(page, key);
      int length = RecordLayout.keyLength(page, Pages.offset(address)) - skipped;
      longest = Math.max(longest, length);
      entries[i] = (order.word(page, key + skipped, length, depth) & CHUNK_MASK) | address;
    }
    return longest;
  }

  /** Keys that tie to their ends differ only in trailing zeros, and the shorter goes first. */
  private void loadLengths(int from, int to) {
    for (int i = from; i < to; i++) {
      int address = (int) entries[i];
      long length = RecordLayout.keyLength(pages.page(address), Pages.offset(address));
      entries[i] = length << Integer.SIZE | address;
    }
  }

  /** Returns how many bytes all the keys share from a depth on, to skip a long prefix at once. */
  private int sharedBytes(int from, int to, int depth) {
    byte[] first = pages.page((int) entries[from]);
    int firstStart = 0;
    int shared = Integer.MAX_VALUE;
    for (int i = from; i < to; i++) {
      int address = (int) entries[i];
      byte[] page = pages.page(address);
      int key = RecordLayout.keyOffset(page, Pages.offset(address));
      int start = key + order.skipped(page, key) + depth;
      shared = Math.min(shared, key + RecordLayout.keyLength(page, Pages.offset(address)) - start);
      if (shared <= 0) {
        return 0;
      }
      if (i == from) {
        firstStart = start;
      }
      int differs =
          Arrays.mismatch(first, firstStart, firstStart + shared, page, start, start + shared);
      shared = differs < 0 ? shared : differs;
    }
    return shared;
  }

  private void mergeSort(int from, int to, boolean prefetched) {
    if (to - from < 2) {
      return;
    }
    boolean small = to - from <= Pages.PREFETCH_RECORDS;
    if (small && !prefetched) {
      prefetch(from, to);
    }
    int middle = (from + to) >>> 1;
    mergeSort(from, middle, small);
    mergeSort(middle, to, small);
    if (compare(entries[middle - 1], entries[middle]) > 0) {
      merge(from, middle, to);
    }
  }

  private void merge(int from, int middle, int to) {
    progress.run();
    int leftCount = middle - from;
    System.arraycopy(entries, from, spare, 0, leftCount);
    int left = 0;
    int right = middle;
    int next = from;
    if (to - from == 2 || compare(spare[0], entries[to - 1]) > 0) {
      System.arraycopy(entries, middle, entries, from, to - middle);
      next += to - middle;
      right = to;
    }
    while (left < leftCount && right < to) {
      entries[next++] =
          compare(spare[left], entries[right]) <= 0 ? spare[left++] : entries[right++];
    }
    System.arraycopy(spare, left, entries, next, leftCount - left);
  }

  private int compare(long leftEntry, long rightEntry) {
    byte[] left = pages.page((int) leftEntry);
    byte[] right = pages.page((int) rightEntry);
    int leftRecord = Pages.offset((int) leftEntry);
    int rightRecord = Pages.offset((int) rightEntry);
    return order.compare(
        left,
        RecordLayout.keyOffset(left, leftRecord),
        RecordLayout.keyLength(left, leftRecord),
        right,
        RecordLayout.keyOffset(right, rightRecord),
        RecordLayout.keyLength(right, rightRecord));
  }
}
