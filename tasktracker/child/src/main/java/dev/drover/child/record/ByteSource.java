package dev.drover.child.record;

import java.io.InputStream;
import org.apache.hadoop.io.DataInputBuffer;

/** The stream that Hadoop gives to deserializers, less the lock that it takes for every byte. */
final class ByteSource extends DataInputBuffer {
  private byte[] bytes = new byte[0];
  private int position;
  private int limit;

  ByteSource() {
    in = new Unlocked();
  }

  @Override
  public void reset(byte[] input, int length) {
    reset(input, 0, length);
  }

  @Override
  public void reset(byte[] input, int start, int length) {
    bytes = input;
    position = start;
    limit = start + length;
  }

  @Override
  public byte[] getData() {
    return bytes;
  }

  @Override
  public int getPosition() {
    return position;
  }

  @Override
  public int getLength() {
    return limit;
  }

  private final class Unlocked extends InputStream {
    private int marked;

    @Override
    public int read() {
      return position < limit ? bytes[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      if (position >= limit) {
        return -1;
      }
      int count = Math.min(length, limit - position);
      System.arraycopy(bytes, position, target, offset, count);
      position += count;
      return count;
    }

    @Override
    public long skip(long wanted) {
      int count = (int) Math.max(0, Math.min(wanted, limit - position));
      position += count;
      return count;
    }

    @Override
    public int available() {
      return limit - position;
    }

    @Override
    public boolean markSupported() {
      return true;
    }

    @Override
    public synchronized void mark(int readLimit) {
      marked = position;
    }

    @Override
    public synchronized void reset() {
      position = marked;
    }
  }
}
