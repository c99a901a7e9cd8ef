package dev.drover.child.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One of an attempt's logs. It is written as it comes, so that nothing is lost when the JVM is
 * killed. Past its limit only the end is kept, in memory until {@link #finish}. The same object
 * serves every attempt, since libraries hold on to the standard streams.
 */
final class CappedLog extends OutputStream {
  private static final int TAIL_BYTES = 4096;
  private static final byte[] NOTICE =
      "\n[This log reached its limit. Its end follows when the attempt ends.]\n".getBytes(UTF_8);

  private final byte[] tail = new byte[TAIL_BYTES];
  private @Nullable Path file;
  private @Nullable OutputStream out;
  private long headLimit;
  private long length;

  /** Follows with the log of a new attempt, whose file is made on first use. */
  synchronized void start(Path newFile, long limit) {
    file = newFile;
    headLimit =
        limit > 0 ? Math.max(limit / 2, limit - TAIL_BYTES - NOTICE.length) : Long.MAX_VALUE;
    length = 0;
  }

  /** Completes the file. What comes after this is dropped. */
  synchronized void finish() {
    if (length > headLimit) {
      byte[] end = lastBytes((int) Math.min(length - headLimit, Math.min(headLimit, TAIL_BYTES)));
      append(end, 0, end.length);
    }
    file = null;
    OutputStream closing = out;
    out = null;
    try {
      if (closing != null) {
        closing.close();
      }
    } catch (IOException e) {
      // Nothing was buffered.
    }
  }

  synchronized String tail() {
    return new String(lastBytes((int) Math.min(length, TAIL_BYTES)), UTF_8);
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int count) {
    if (length <= headLimit) {
      append(bytes, offset, (int) Math.min(count, headLimit - length));
      if (count > headLimit - length) {
        append(NOTICE, 0, NOTICE.length);
      }
    }
    for (int i = Math.max(0, count - TAIL_BYTES); i < count; i++) {
      tail[(int) ((length + i) % TAIL_BYTES)] = bytes[offset + i];
    }
    length += count;
  }

  private byte[] lastBytes(int count) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[i] = tail[(int) ((length - count + i) % TAIL_BYTES)];
    }
    return bytes;
  }

  private void append(byte[] bytes, int offset, int count) {
    try {
      if (file != null && count > 0) {
        if (out == null) {
          Files.createDirectories(file.getParent());
          out = new FileOutputStream(file.toFile(), true);
        }
        out.write(bytes, offset, count);
      }
    } catch (IOException e) {
      // A full disk costs the rest of this log, not the attempt.
      file = null;
    }
  }
}
