package dev.drover.child.collect;

import dev.drover.child.record.Bytes;
import dev.drover.child.record.RecordLayout;
import dev.drover.child.sort.Recycler;
import dev.drover.child.sort.SortBuffer;
import java.io.IOException;
import java.util.Arrays;

/**
 * Groups identical records by hash before a combiner, so that each is stored and sorted once, with
 * a count. It steps aside when records turn out not to repeat.
 *
 * <p>A slot is three words. The first two identify the record: up to {@value #INLINE_BYTES} bytes
 * of it and its lengths, so that a repeat touches one cache line; or else its hash and a mark. The
 * third is its address in the sort buffer above its count, and zero in a free slot.
 */
final class DuplicateTable {
  private static final int SLOT_WORDS = 3;
  private static final int INLINE_BYTES = 15;
  private static final long NOT_INLINE = 0xFF;
  private static final int INITIAL_BITS = 12;
  private static final int GROWTH_BITS = 1;

  /** Once the table has left the caches, it must catch this share of the records to stay. */
  private static final double MIN_REPEATS = 0.03;

  private static final int TRIAL_ENTRIES = 1 << 17;

  private final SortBuffer buffer;
  private final Partitioning partitioning;
  private final long maxBytes;
  private final long[] firstWords = new long[Batch.MAX_RECORDS];
  private final long[] secondWords = new long[Batch.MAX_RECORDS];
  private final int[] homes = new int[Batch.MAX_RECORDS];
  private long[] slots = new long[0];
  private int bits;
  private int entries;
  private long records;
  private boolean active = true;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads.
  private long touched;

  DuplicateTable(SortBuffer buffer, Partitioning partitioning, long maxBytes) {
    this.buffer = buffer;
    this.partitioning = partitioning;
    this.maxBytes = maxBytes;
  }

  void add(Batch batch) throws IOException {
    if (active && entries + batch.size > capacity() / 2) {
      makeRoom();
    }
    if (!active) {
      for (int i = 0; i < batch.size; i++) {
        store(batch, i);
      }
      return;
    }
    records += batch.size;
    identify(batch);
    long[] table = slots;
    long sum = 0;
    for (int i = 0; i < batch.size; i++) {
      sum += table[homes[i]] + table[homes[i] + 2];
    }
    touched = sum;
    for (int i = 0; i < batch.size; i++) {
      int slot = homes[i];
      long second = secondWords[i];
      if (table[slot] == firstWords[i]
          && table[slot + 1] == second
          && second != NOT_INLINE
          && table[slot + 2] != 0) {
        table[slot + 2]++;
      } else {
        probe(batch, i);
      }
    }
  }

  long memoryBytes() {
    return (long) capacity() * SLOT_WORDS * Long.BYTES;
  }

  /** Returns whether a count could overflow with another batch. */
  boolean isSaturated() {
    return records > Integer.MAX_VALUE - Batch.MAX_RECORDS;
  }

  /** Hands the counts to the sort buffer and starts again. */
  void drain() {
    for (int slot = 0; slot < capacity() * SLOT_WORDS; slot += SLOT_WORDS) {
      long entry = slots[slot + 2];
      if ((int) entry > 1) {
        buffer.setCopies((int) (entry >>> Integer.SIZE), (int) entry);
      }
    }
    Recycler.giveLongs(slots);
    slots = new long[0];
    bits = 0;
    entries = 0;
    records = 0;
    active = true;
  }

  private void identify(Batch batch) {
    byte[] bytes = batch.sink.bytes();
    int[] starts = batch.starts;
    for (int i = 0; i < batch.size; i++) {
      int start = starts[i];
      int length = starts[i + 1] - start - RecordLayout.SHORT_HEADER;
      long first;
      long second;
      if (length <= INLINE_BYTES) {
        int content = start + RecordLayout.SHORT_HEADER;
        int lengths = bytes[start] << 4 | bytes[start + 1];
        first = Bytes.getPaddedLong(bytes, content, length);
        second = Bytes.getPaddedLong(bytes, content + Long.BYTES, length - Long.BYTES) | lengths;
      } else {
        first = Bytes.hash(bytes, start, starts[i + 1] - start);
        second = NOT_INLINE;
      }
      firstWords[i] = first;
      secondWords[i] = second;
      homes[i] = home(first, second);
    }
  }

  private void probe(Batch batch, int index) throws IOException {
    long first = firstWords[index];
    long second = secondWords[index];
    int start = batch.starts[index];
    int slot = homes[index];
    for (; slots[slot + 2] != 0; slot = following(slot)) {
      if (slots[slot] == first
          && slots[slot + 1] == second
          && (second != NOT_INLINE
              || buffer.holds(
                  (int) (slots[slot + 2] >>> Integer.SIZE),
                  batch.sink.bytes(),
                  start,
                  batch.starts[index + 1] - start))) {
        slots[slot + 2]++;
        return;
      }
    }
    fill(slot, first, second, (long) store(batch, index) << Integer.SIZE | 1);
    entries++;
  }

  private int store(Batch batch, int index) throws IOException {
    byte[] bytes = batch.sink.bytes();
    int start = batch.starts[index];
    int partition =
        partitioning.followsFromKey() ? partitioning.of(bytes, start) : batch.partitions[index];
    return buffer.add(bytes, start, batch.starts[index + 1] - start, partition);
  }

  private void makeRoom() {
    if (entries >= TRIAL_ENTRIES && records - entries < records * MIN_REPEATS) {
      drain();
      active = false;
    } else if (bits > 0 && memoryBytes() << GROWTH_BITS > maxBytes) {
      // Frequent records soon come back, each at the price of one more copy in the buffer.
      drain();
      resize(INITIAL_BITS);
    } else {
      resize(Math.max(INITIAL_BITS, bits + GROWTH_BITS));
    }
  }

  private void resize(int newBits) {
    long[] old = slots;
    int oldWords = capacity() * SLOT_WORDS;
    bits = newBits;
    slots = Recycler.takeLongs(capacity() * SLOT_WORDS);
    Arrays.fill(slots, 0, capacity() * SLOT_WORDS, 0);
    for (int from = 0; from < oldWords; from += SLOT_WORDS) {
      if (old[from + 2] != 0) {
        int slot = home(old[from], old[from + 1]);
        while (slots[slot + 2] != 0) {
          slot = following(slot);
        }
        fill(slot, old[from], old[from + 1], old[from + 2]);
      }
    }
    Recycler.giveLongs(old);
  }

  private void fill(int slot, long first, long second, long entry) {
    slots[slot] = first;
    slots[slot + 1] = second;
    slots[slot + 2] = entry;
  }

  /** Takes the hash's top bits, so that growing moves entries in order through memory. */
  private int home(long first, long second) {
    return (int) (Bytes.mix(Bytes.mix(first) ^ second) >>> -bits) * SLOT_WORDS;
  }

  private int following(int slot) {
    return slot + SLOT_WORDS == SLOT_WORDS << bits ? 0 : slot + SLOT_WORDS;
  }

  private int capacity() {
    return bits == 0 ? 0 : 1 << bits;
  }
}
