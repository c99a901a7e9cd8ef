package dev.drover.child.reduce;

import dev.drover.child.record.ByteSink;
import dev.drover.child.record.Encoding;
import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.task.PairWriter;
import dev.drover.child.task.Tally;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.hadoop.mapreduce.ReduceContext;
import org.apache.hadoop.mapreduce.task.TaskInputOutputContextImpl;
import org.jspecify.annotations.Nullable;

/**
 * The new API's view of sorted records. Neighbours are grouped by their raw keys, the key object is
 * overwritten with every value, and values that the reducer skips are still counted. The cursor is
 * always one record ahead of the reducer.
 */
final class NewApiGroups extends TaskInputOutputContextImpl<Object, Object, Object, Object>
    implements ReduceContext<Object, Object, Object, Object>, Closeable {
  private final Reduction reduction;
  private final RecordCursor cursor;
  private final KeyOrder grouping;
  private final Encoding.Decoder keys;
  private final Encoding.Decoder values;
  private final Tally inputRecords;
  private final Values iterator = new Values();
  private @Nullable Object key;
  private @Nullable Object value;
  private boolean more;
  private boolean groupContinues;

  /** The current value opens its group, and the iterator has yet to give it out. */
  private boolean valueWaits;

  /** How many more times the cursor's record is to be read. */
  private int copiesLeft;

  private long groupStart;

  /** Set from a mark until it is cleared and any replay has ended. */
  private @Nullable MarkedValues marked;

  NewApiGroups(Reduction reduction, RecordCursor cursor, PairWriter output) throws IOException {
    super(
        reduction.attempt.conf(),
        reduction.attempt.context().getTaskAttemptID(),
        output,
        reduction.attempt.committer(),
        reduction.attempt.reporter());
    this.reduction = reduction;
    this.cursor = cursor;
    this.grouping = reduction.grouping;
    this.keys = reduction.keys;
    this.values = reduction.values;
    this.inputRecords = reduction.inputRecords;
    this.more = cursor.next();
    this.copiesLeft = cursor.copies;
  }

  @Override
  public boolean nextKey() throws IOException {
    while (groupContinues) {
      read();
    }
    if (!more) {
      return false;
    }
    reduction.inputGroups.increment(1);
    return nextKeyValue();
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    if (!more) {
      key = null;
      value = null;
      return false;
    }
    valueWaits = !groupContinues;
    read();
    return true;
  }

  @Override
  public @Nullable Object getCurrentKey() {
    return key;
  }

  @Override
  public @Nullable Object getCurrentValue() {
    return value;
  }

  @Override
  public Iterable<Object> getValues() {
    return iterator;
  }

  @Override
  public void close() throws IOException {
    iterator.resetBackupStore();
  }

  private void read() throws IOException {
    RecordCursor record = cursor;
    Object newKey = keys.read(key, record.keyBytes, record.keyOffset, record.keyLength);
    Object newValue = values.read(value, record.valueBytes, record.valueOffset, record.valueLength);
    // Storing a reference costs a write barrier, and the objects are nearly always reused.
    if (newKey != key || newValue != value) {
      key = newKey;
      value = newValue;
    }
    if (marked != null) {
      marked.add(record.valueBytes, record.valueOffset, record.valueLength);
    }
    inputRecords.increment(1);
    if (--copiesLeft > 0 && grouping.isExact()) {
      groupContinues = true;
    } else {
      lookAhead();
    }
  }

  private void lookAhead() throws IOException {
    RecordCursor record = cursor;
    byte[] keyBytes = record.keyBytes;
    int keyOffset = record.keyOffset;
    int keyLength = record.keyLength;
    if (copiesLeft == 0) {
      more = record.next();
      copiesLeft = record.copies;
    }
    groupContinues =
        more
            && grouping.same(
                keyBytes,
                keyOffset,
                keyLength,
                record.keyBytes,
                record.keyOffset,
                record.keyLength);
    if (reduction.hotKeys != null) {
      long records = inputRecords.getValue();
      reduction.hotKeys.observe(
          records - groupStart, !groupContinues, keyBytes, keyOffset, keyLength);
      groupStart = groupContinues ? groupStart : records;
    }
  }

  /** As in Hadoop, every call of {@code iterator()} continues the same pass. */
  @SuppressWarnings("IterableAndIterator")
  private final class Values implements ValueIterator<Object>, Iterable<Object> {
    @Override
    public Iterator<Object> iterator() {
      return this;
    }

    @Override
    public boolean hasNext() {
      return valueWaits || groupContinues || (marked != null && marked.isReplaying());
    }

    @Override
    public @Nullable Object next() {
      try {
        if (marked != null && replay(marked)) {
          return value;
        }
        if (valueWaits) {
          valueWaits = false;
        } else if (groupContinues) {
          read();
        } else {
          throw new NoSuchElementException("iterate past last value");
        }
        return value;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private boolean replay(MarkedValues store) throws IOException {
      if (store.isReplaying()) {
        value = store.next(values, value);
        return true;
      }
      if (store.isCleared()) {
        resetBackupStore();
      }
      return false;
    }

    @Override
    public void mark() throws IOException {
      if (marked != null && marked.isAtReplayedValue()) {
        marked.moveMark();
      } else {
        resetBackupStore();
        marked = new MarkedValues(reduction.scratch);
        if (value != null) {
          ByteSink current = reduction.types.value().encode(value);
          marked.add(current.bytes(), 0, current.size());
        }
      }
    }

    @Override
    public void reset() throws IOException {
      if (marked == null || marked.isCleared()) {
        throw new IOException("Reset called without a previous mark");
      }
      valueWaits = false;
      marked.rewind();
    }

    @Override
    public void clearMark() throws IOException {
      if (marked != null && marked.isAtReplayedValue()) {
        marked.clearMark();
      } else {
        resetBackupStore();
      }
    }

    @Override
    public void resetBackupStore() throws IOException {
      if (marked != null) {
        marked.close();
        marked = null;
      }
    }
  }
}
