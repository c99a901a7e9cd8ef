package dev.drover.child.task;

import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import org.apache.hadoop.fs.FSDataOutputStream;

/**
 * Buffers the stream of a stock {@code TextOutputFormat}, which otherwise sends key, tab, value and
 * line end one by one through the file system's layers of locks. The record writer is synchronized,
 * and nothing else can reach its stream.
 */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
final class TextOutputBuffer extends DataOutputStream {
  private final byte[] buffer = new byte[1 << 16];
  private int size;

  private TextOutputBuffer(DataOutputStream out) {
    super(out);
  }

  /**
   * Does nothing for other formats, subclasses included, or for compressed output: some codecs cut
   * their blocks by the sizes of the writes.
   */
  static void install(Object format, Object writer) {
    if (format.getClass() != org.apache.hadoop.mapreduce.lib.output.TextOutputFormat.class
        && format.getClass() != org.apache.hadoop.mapred.TextOutputFormat.class) {
      return;
    }
    try {
      Field stream = writer.getClass().getDeclaredField("out");
      stream.setAccessible(true);
      if (stream.get(writer) instanceof FSDataOutputStream file) {
        stream.set(writer, new TextOutputBuffer(file));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Hadoop's line writer has no protected stream", e);
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    write(bytes, 0, bytes.length);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length > buffer.length - size) {
      drain();
      if (length > buffer.length) {
        out.write(bytes, offset, length);
        return;
      }
    }
    if (length == 1) {
      buffer[size] = bytes[offset];
    } else {
      System.arraycopy(bytes, offset, buffer, size, length);
    }
    size += length;
  }

  @Override
  public void flush() throws IOException {
    drain();
    out.flush();
  }

  private void drain() throws IOException {
    if (size > 0) {
      out.write(buffer, 0, size);
      size = 0;
    }
  }
}
