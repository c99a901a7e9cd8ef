package dev.drover.child.merge;

import dev.drover.child.record.Bytes;
import dev.drover.child.record.RecordCursor;
import java.io.IOException;
import java.io.InputStream;

/** Reads a run, checking each block before its records are seen and their number at the end. */
final class RunReader extends RecordCursor {
  private static final byte[] NONE = new byte[0];

  private final Run run;
  private final BlockCompression compression;
  private final InputStream in;
  private final Block block = new Block();

  /** Blocks alternate between two arrays, which keeps the previous key readable. */
  private byte[] current = NONE;

  private byte[] previous = NONE;
  private int position;
  private int limit;
  private long bytesLeft;
  private long records;

  RunReader(Run run, BlockCompression compression) throws IOException {
    this.run = run;
    this.compression = compression;
    this.bytesLeft = run.segment().storedLength();
    try {
      this.in = run.source().open();
    } catch (IOException e) {
      throw run.blame().apply(e);
    }
  }

  /** Leaves a large value unread until {@link #loadValue}, which must come before the next call. */
  @Override
  public boolean next() throws IOException {
    if (position >= limit && !nextBlock()) {
      return false;
    }
    position = pointAt(current, position);
    records++;
    return true;
  }

  void loadValue() throws IOException {
    if (valueLength > Block.TARGET_BYTES) {
      valueBytes = readBlock(NONE);
      valueOffset = 0;
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private boolean nextBlock() throws IOException {
    valueBytes = NONE;
    if (bytesLeft == 0) {
      if (records != run.segment().records()) {
        String counts = records + " records were read, but " + run.segment().records();
        throw run.blame().apply(new DamagedRunException(counts + " were written"));
      }
      return false;
    }
    byte[] filled = readBlock(previous);
    previous = current;
    current = filled;
    position = 0;
    limit = block.rawLength();
    return true;
  }

  /** Returns the next block's raw bytes, in the given array if they fit. */
  private byte[] readBlock(byte[] reuse) throws IOException {
    try {
      block.readHeader(in, bytesLeft);
      bytesLeft -= Block.HEADER_BYTES + block.storedLength();
      byte[] raw = reuse;
      if (raw.length - Bytes.SLACK < block.rawLength()) {
        int usual = bytesLeft > 0 ? Block.TARGET_BYTES : 0;
        raw = new byte[Math.max(usual, block.rawLength()) + Bytes.SLACK];
      }
      if (block.storedLength() == block.rawLength()) {
        block.readContent(in, raw);
      } else {
        byte[] stored = new byte[block.storedLength()];
        block.readContent(in, stored);
        compression.decompress(stored, stored.length, raw, block.rawLength());
      }
      return raw;
    } catch (IOException e) {
      throw run.blame().apply(e);
    }
  }
}
