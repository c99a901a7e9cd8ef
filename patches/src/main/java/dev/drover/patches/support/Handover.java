package dev.drover.patches.support;

import java.util.Arrays;

/**
 * Finds where one split's records end and the next one's begin. Both readers feed it the bytes from
 * the border on, and so agree.
 *
 * <p>The place is the end of the first delimiter that no earlier one can overlap, whatever came
 * before the border. A reader that starts at the top of the file must take that one as a delimiter,
 * which is not so for the first that shows: with {@code xx}, it may be the middle of {@code xxx}.
 */
public final class Handover {
  private final Delimiter delimiter;
  private final byte[] firstBytes;
  private long position;
  private long lastPossibleEnd;
  private int matched;
  private boolean reached;

  public Handover(Delimiter delimiter) {
    this.delimiter = delimiter;
    this.firstBytes = new byte[delimiter.bytes().length];
  }

  public boolean isReached() {
    return reached;
  }

  /** Takes bytes until the place is reached, and returns the index after the last one taken. */
  public int take(byte[] buffer, int from, int to) {
    int index = from;
    while (index < to && !reached) {
      take(buffer[index++]);
    }
    return index;
  }

  private void take(byte next) {
    int length = firstBytes.length;
    matched = delimiter.advance(matched, next);
    position++;
    if (matched == length) {
      reached = lastPossibleEnd <= position - length;
      lastPossibleEnd = position;
    } else if (position < length) {
      int count = (int) position;
      firstBytes[count - 1] = next;
      if (Arrays.equals(firstBytes, 0, count, delimiter.bytes(), length - count, length)) {
        lastPossibleEnd = position;
      }
    }
  }
}
