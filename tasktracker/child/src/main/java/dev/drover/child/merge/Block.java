package dev.drover.child.merge;

import dev.drover.child.record.Bytes;
import dev.drover.child.record.ScratchFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/**
 * The unit in which runs are stored, checked and compressed. Its header has four big-endian ints:
 * the stored length, the raw length (the same if not compressed), the CRC32C of the stored bytes,
 * and the CRC32C of those three, so that a damaged length is never trusted.
 *
 * <p>A block holds whole records, except that a large value has the following block to itself. A
 * merge then holds only the key of each waiting record.
 */
public final class Block {
  static final int HEADER_BYTES = 16;
  static final int TARGET_BYTES = 1 << 16;
  private static final int RAW_LENGTH = 4;
  private static final int CONTENT_CHECKSUM = 8;
  private static final int HEADER_CHECKSUM = 12;

  private final byte[] header = new byte[HEADER_BYTES];

  /** Takes the checked bytes of a run, in pieces. */
  public interface Receiver {
    void accept(byte[] bytes, int length) throws IOException;
  }

  static void putHeader(byte[] target, int at, int storedLength, int rawLength, int checksum) {
    Bytes.putInt(target, at, storedLength);
    Bytes.putInt(target, at + RAW_LENGTH, rawLength);
    Bytes.putInt(target, at + CONTENT_CHECKSUM, checksum);
    Bytes.putInt(target, at + HEADER_CHECKSUM, checksum(target, at, HEADER_CHECKSUM));
  }

  static int checksum(byte[] bytes, int offset, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, offset, length);
    return (int) checksum.getValue();
  }

  /** Copies a run of the given stored length, checking every block, in bounded memory. */
  public static void copyChecked(InputStream in, long length, Receiver receiver)
      throws IOException {
    Block block = new Block();
    byte[] piece = new byte[(int) Math.min(length, 2 * TARGET_BYTES)];
    for (long left = length; left > 0; left -= HEADER_BYTES + block.storedLength()) {
      block.readHeader(in, left);
      receiver.accept(block.header, HEADER_BYTES);
      CRC32C checksum = new CRC32C();
      for (int done = 0; done < block.storedLength(); done += piece.length) {
        int count = Math.min(piece.length, block.storedLength() - done);
        readFully(in, piece, count);
        checksum.update(piece, 0, count);
        receiver.accept(piece, count);
      }
      block.requireChecksum((int) checksum.getValue());
    }
  }

  void readHeader(InputStream in, long bytesLeft) throws IOException {
    readFully(in, header, HEADER_BYTES);
    if (Bytes.getInt(header, HEADER_CHECKSUM) != checksum(header, 0, HEADER_CHECKSUM)
        || storedLength() < 0
        || storedLength() > rawLength()
        || storedLength() > bytesLeft - HEADER_BYTES) {
      throw new DamagedRunException("a block's header is damaged");
    }
  }

  void readContent(InputStream in, byte[] target) throws IOException {
    readFully(in, target, storedLength());
    requireChecksum(checksum(target, 0, storedLength()));
  }

  int storedLength() {
    return Bytes.getInt(header, 0);
  }

  int rawLength() {
    return Bytes.getInt(header, RAW_LENGTH);
  }

  private void requireChecksum(int actual) throws DamagedRunException {
    if (actual != Bytes.getInt(header, CONTENT_CHECKSUM)) {
      throw new DamagedRunException("a block does not match its checksum");
    }
  }

  static void readFully(InputStream in, byte[] target, int length) throws IOException {
    for (int done = 0; done < length; done += ScratchFile.MAX_TRANSFER_BYTES) {
      int count = Math.min(length - done, ScratchFile.MAX_TRANSFER_BYTES);
      if (in.readNBytes(target, done, count) < count) {
        throw new EOFException("the data ends inside a block");
      }
    }
  }
}
