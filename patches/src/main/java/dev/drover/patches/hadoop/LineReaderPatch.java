package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import dev.drover.patches.support.Delimiter;
import dev.drover.patches.support.Handover;
import dev.drover.patches.support.LineEnds;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * Makes a file's records the same wherever its reads and splits end, and finds line ends faster.
 * The public methods serve the two readers of splits, which never fill a buffer from both sides of
 * a split's end.
 */
@Patch("org.apache.hadoop.util.LineReader")
@SuppressWarnings("NullAway.Init")
abstract class LineReaderPatch {
  /** Callers allow a file's first line this much more. */
  private static final int BYTE_ORDER_MARK_LENGTH = 3;

  @Patch.Existing InputStream in;
  @Patch.Existing byte[] buffer;
  @Patch.Existing int bufferLength;
  @Patch.Existing int bufferPosn;
  @Patch.Existing byte[] recordDelimiterBytes;

  private @Nullable Delimiter delimiter;
  private @Nullable Handover toNextSplit;
  private int buffersPastSplit;
  private boolean splitStarted;
  private boolean splitFinished;
  private boolean lastLineTooLong;

  @Patch.Existing
  abstract int fillBuffer(InputStream in, byte[] buffer, boolean inDelimiter) throws IOException;

  @Patch.Original("readDefaultLine")
  native int readLineAcrossBuffers(Text line, int maxLength, int maxBytes) throws IOException;

  @Patch.Replace
  int readDefaultLine(Text line, int maxLength, int maxBytes) throws IOException {
    byte[] bytes = buffer;
    int start = bufferPosn;
    int end = LineEnds.find(bytes, start, bufferLength);
    // Whether a CR stands alone shows only in the byte after it.
    if (end >= bufferLength - 1) {
      return readLineAcrossBuffers(line, maxLength, maxBytes);
    }
    bufferPosn = end + (bytes[end] == '\r' && bytes[end + 1] == '\n' ? 2 : 1);
    line.clear();
    line.append(bytes, start, Math.max(0, Math.min(end - start, maxLength)));
    return bufferPosn - start;
  }

  @Patch.Replace
  int readCustomLine(Text line, int maxLength, int maxBytes) throws IOException {
    Delimiter sought = delimiter();
    int length = recordDelimiterBytes.length;
    line.clear();
    long consumed = 0;
    int matched = 0;
    while (hasBytes(matched > 0)) {
      int start = bufferPosn;
      int end = start;
      while (end < bufferLength && matched < length) {
        matched = sought.advance(matched, buffer[end++]);
      }
      consumed += consume(end);
      line.append(buffer, start, Math.max(0, Math.min(end - start, maxLength - line.getLength())));
      if (matched == length) {
        line.set(line.getBytes(), 0, (int) Math.min(line.getLength(), consumed - length));
        break;
      }
      if (matched == 0 && consumed >= maxBytes) {
        break;
      }
    }
    return byteCount(consumed);
  }

  /** The buffer has just been filled from beyond the split's end. */
  public final void noteBufferPastSplit() {
    buffersPastSplit = Math.min(buffersPastSplit + 1, 2);
    if (recordDelimiterBytes != null && toNextSplit == null) {
      toNextSplit = new Handover(delimiter());
    }
  }

  /** Reads the split's next line, or returns 0. Asking first for none of a line's text skips. */
  public final int readLineOfSplit(Text line, int maxLength, int maxBytes) throws IOException {
    if (splitFinished) {
      lastLineTooLong = false;
      return 0;
    }
    int consumed;
    if (recordDelimiterBytes == null) {
      // The limit is the rest of the split. A line cut just there would have its end read as
      // another.
      long limit = Math.min(maxBytes + 1L + BYTE_ORDER_MARK_LENGTH, Integer.MAX_VALUE);
      consumed = readDefaultLine(line, maxLength, (int) limit);
      splitFinished = buffersPastSplit > (bufferPosn > 0 ? 0 : 1);
    } else {
      boolean skip = !splitStarted && maxLength == 0;
      splitStarted = true;
      consumed = skip ? skipToHandover() : readCustomLine(line, maxLength, Integer.MAX_VALUE);
      splitFinished = toNextSplit != null && toNextSplit.isReached();
    }
    splitFinished |= consumed == 0;
    lastLineTooLong = consumed >= maxLength - BYTE_ORDER_MARK_LENGTH;
    return consumed;
  }

  /**
   * After a line that is too long the caller must ask again, or it would keep that line's start.
   */
  public final boolean splitMayHaveMore() {
    return !splitFinished || lastLineTooLong;
  }

  private int skipToHandover() throws IOException {
    Handover fromLastSplit = new Handover(delimiter());
    long consumed = 0;
    while (!fromLastSplit.isReached() && hasBytes(false)) {
      consumed += consume(fromLastSplit.take(buffer, bufferPosn, bufferLength));
    }
    return byteCount(consumed);
  }

  private boolean hasBytes(boolean inDelimiter) throws IOException {
    if (bufferPosn >= bufferLength) {
      bufferPosn = 0;
      bufferLength = fillBuffer(in, buffer, inDelimiter);
    }
    return bufferLength > 0;
  }

  private int consume(int end) {
    int start = bufferPosn;
    if (toNextSplit != null) {
      toNextSplit.take(buffer, start, end);
    }
    bufferPosn = end;
    return end - start;
  }

  private Delimiter delimiter() {
    if (delimiter == null) {
      delimiter = new Delimiter(recordDelimiterBytes);
    }
    return delimiter;
  }

  private static int byteCount(long consumed) throws IOException {
    if (consumed > Integer.MAX_VALUE) {
      throw new IOException("Too many bytes before delimiter: " + consumed);
    }
    return (int) consumed;
  }
}
