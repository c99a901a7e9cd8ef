package dev.drover.child.merge;

import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordCursor;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted cursors through a tree of losers, with one comparison for each level. Of equal
 * keys, the earlier cursor's comes first. Where the order allows, most comparisons are settled by a
 * cached word of the key.
 */
public final class MergedCursor extends RecordCursor {
  private static final long EXHAUSTED = Long.MAX_VALUE;

  private final RecordCursor[] inputs;
  private final KeyOrder order;
  private final long[] words;
  private final boolean[] exhausted;

  /** Node n has the children 2n and 2n + 1; input i is the leaf {@code inputs.length + i}. */
  private final int[] losers;

  private int winner = -1;
  private long records;
  private @Nullable IOException fault;

  MergedCursor(List<RecordCursor> inputs, KeyOrder order) {
    this.inputs = inputs.toArray(new RecordCursor[0]);
    this.order = order;
    this.words = new long[inputs.size()];
    this.exhausted = new boolean[inputs.size()];
    this.losers = new int[inputs.size()];
  }

  @Override
  public boolean next() throws IOException {
    if (inputs.length == 0) {
      return false;
    }
    try {
      winner = winner < 0 ? playAll(1) : replay(winner);
      return !exhausted[winner] && take(inputs[winner]);
    } catch (IOException e) {
      fault = fault == null ? e : fault;
      throw fault;
    }
  }

  /** Returns how many records have been given out. */
  public long records() {
    return records;
  }

  /** Throws again if reading failed, since user code may have swallowed the exception. */
  @Override
  public void close() throws IOException {
    for (RecordCursor input : inputs) {
      input.close();
    }
    if (fault != null) {
      throw new IOException(fault.getMessage(), fault);
    }
  }

  private boolean take(RecordCursor input) throws IOException {
    if (input instanceof RunReader reader) {
      reader.loadValue();
    }
    keyBytes = input.keyBytes;
    keyOffset = input.keyOffset;
    keyLength = input.keyLength;
    valueBytes = input.valueBytes;
    valueOffset = input.valueOffset;
    valueLength = input.valueLength;
    records++;
    return true;
  }

  private int playAll(int node) throws IOException {
    if (node >= inputs.length) {
      advance(node - inputs.length);
      return node - inputs.length;
    }
    int left = playAll(2 * node);
    int right = playAll(2 * node + 1);
    boolean leftWins = precedes(left, right);
    losers[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  private int replay(int input) throws IOException {
    advance(input);
    int leader = input;
    for (int node = (inputs.length + input) >> 1; node > 0; node >>= 1) {
      int rival = losers[node];
      // Who wins is unpredictable, so the exchange is arithmetic and not a branch.
      int exchange = (rival ^ leader) & (precedes(rival, leader) ? -1 : 0);
      losers[node] = rival ^ exchange;
      leader ^= exchange;
    }
    return leader;
  }

  private void advance(int index) throws IOException {
    RecordCursor input = inputs[index];
    if (!input.next()) {
      exhausted[index] = true;
      words[index] = EXHAUSTED;
    } else if (order.isExact()) {
      words[index] = order.firstWord(input.keyBytes, input.keyOffset, input.keyLength);
    }
  }

  private boolean precedes(int first, int second) {
    long firstWord = words[first];
    long secondWord = words[second];
    return firstWord == secondWord ? precedesOnTie(first, second) : firstWord < secondWord;
  }

  private boolean precedesOnTie(int first, int second) {
    if (exhausted[first] || exhausted[second]) {
      return exhausted[second];
    }
    RecordCursor left = inputs[first];
    RecordCursor right = inputs[second];
    int sign =
        order.isExact() && left.keyLength == right.keyLength && left.keyLength <= Long.BYTES
            ? 0
            : order.compare(
                left.keyBytes,
                left.keyOffset,
                left.keyLength,
                right.keyBytes,
                right.keyOffset,
                right.keyLength);
    return sign == 0 ? first < second : sign < 0;
  }
}
