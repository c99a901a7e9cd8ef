package dev.drover.child.record;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/**
 * A file on the worker's disk, open for writing, whose faults are {@link ScratchException}s. It is
 * no channel, since a channel closes when user code leaves its thread interrupted.
 */
public final class ScratchFile implements Closeable {
  /** The JDK copies each transfer through native memory of its size. */
  public static final int MAX_TRANSFER_BYTES = 1 << 20;

  private final Path path;
  private final RandomAccessFile file;

  public ScratchFile(Path path) throws ScratchException {
    this.path = path;
    try {
      this.file = new RandomAccessFile(path.toFile(), "rw");
    } catch (IOException e) {
      throw new ScratchException(path, e);
    }
  }

  public Path path() {
    return path;
  }

  public void write(long position, byte[] bytes, int offset, int length) throws ScratchException {
    try {
      file.seek(position);
      for (int done = 0; done < length; done += MAX_TRANSFER_BYTES) {
        file.write(bytes, offset + done, Math.min(length - done, MAX_TRANSFER_BYTES));
      }
    } catch (IOException e) {
      throw new ScratchException(path, e);
    }
  }

  @Override
  public void close() throws ScratchException {
    try {
      file.close();
    } catch (IOException e) {
      throw new ScratchException(path, e);
    }
  }
}
