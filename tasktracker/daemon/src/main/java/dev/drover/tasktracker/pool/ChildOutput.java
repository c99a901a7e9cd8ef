package dev.drover.tasktracker.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.protocol.message.LogStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** What a child writes to its own descriptors: passed on, and the end of it kept. Thread-safe. */
final class ChildOutput {
  private static final int TAIL_BYTES = 4 << 10;

  private volatile Child.Output destination = Child.Output.DISCARD;
  private byte[] tail = new byte[0];

  synchronized void redirect(Child.Output output) {
    destination = output;
    tail = new byte[0];
  }

  synchronized String tail() {
    return new String(tail, UTF_8).strip();
  }

  /** Returns when the pipe closes. */
  void pump(InputStream pipe, LogStream stream) {
    byte[] buffer = new byte[16 << 10];
    try (pipe) {
      for (int length; (length = pipe.read(buffer)) >= 0; ) {
        remember(buffer, length);
        destination.write(stream, buffer, length);
      }
    } catch (IOException closed) {
      // The JDK closes the pipe when the process ends.
    }
  }

  private synchronized void remember(byte[] data, int length) {
    byte[] joined = Arrays.copyOf(tail, tail.length + length);
    System.arraycopy(data, 0, joined, tail.length, length);
    tail = Arrays.copyOfRange(joined, Math.max(0, joined.length - TAIL_BYTES), joined.length);
  }
}
