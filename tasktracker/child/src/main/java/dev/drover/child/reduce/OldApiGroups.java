package dev.drover.child.reduce;

import dev.drover.child.record.RecordCursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The old API's view of sorted records. The key object stays the group's first key, each following
 * key is compared with it as an object, and only values that the reducer fetches are counted.
 */
final class OldApiGroups implements Iterator<Object> {
  private final Reduction reduction;
  private final RecordCursor cursor;
  private @Nullable Object groupKey;

  /** The key of the cursor's record, whose value is the next to be given out. */
  private @Nullable Object cursorKey;

  private @Nullable Object value;
  private boolean more;
  private boolean groupContinues;
  private int copiesLeft;
  private long groupSize;

  OldApiGroups(Reduction reduction, RecordCursor cursor) throws IOException {
    this.reduction = reduction;
    this.cursor = cursor;
    advance();
  }

  /** Skips the rest of the group and returns the next one's key, or null at the end. */
  @Nullable Object nextGroup() throws IOException {
    while (groupContinues) {
      advance();
    }
    Object reusable = groupKey;
    groupKey = cursorKey;
    cursorKey = reusable;
    groupContinues = more;
    groupSize = 0;
    return more ? groupKey : null;
  }

  @Override
  public boolean hasNext() {
    return groupContinues;
  }

  @Override
  public Object next() {
    if (!groupContinues) {
      throw new NoSuchElementException("iterate past last value");
    }
    try {
      Object next =
          reduction.values.read(value, cursor.valueBytes, cursor.valueOffset, cursor.valueLength);
      value = next;
      reduction.inputRecords.increment(1);
      advance();
      return next;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void advance() throws IOException {
    byte[] keyBytes = cursor.keyBytes;
    int keyOffset = cursor.keyOffset;
    int keyLength = cursor.keyLength;
    if (--copiesLeft <= 0) {
      more = cursor.next();
      copiesLeft = cursor.copies;
    }
    groupContinues = false;
    if (more) {
      Object key =
          reduction.keys.read(cursorKey, cursor.keyBytes, cursor.keyOffset, cursor.keyLength);
      cursorKey = key;
      groupContinues = groupKey != null && reduction.grouping.same(groupKey, key);
    }
    if (reduction.hotKeys != null) {
      reduction.hotKeys.observe(++groupSize, !groupContinues, keyBytes, keyOffset, keyLength);
    }
  }
}
