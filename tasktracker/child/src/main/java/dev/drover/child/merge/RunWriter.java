package dev.drover.child.merge;

import dev.drover.child.record.ByteSink;
import dev.drover.child.record.Bytes;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.record.RecordLayout;
import dev.drover.child.record.ScratchFile;
import dev.drover.protocol.shuffle.Segment;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a file of runs, one for each partition in turn, behind their {@link Segment} index. */
public final class RunWriter implements Closeable {
  private static final int FLUSH_BYTES = 3 * Block.TARGET_BYTES;

  private final ScratchFile file;
  private final BlockCompression compression;
  private final List<Segment> segments = new ArrayList<>();
  private final ByteSink compressed = new ByteSink(0);

  /** Finished blocks that are not yet in the file, then the open block. */
  private final ByteSink pending = new ByteSink(Block.TARGET_BYTES);

  private int blockStart;
  private long flushedTo;
  private long runStart;
  private long rawLength;
  private long records;

  public RunWriter(Path path, int partitions, BlockCompression compression) throws IOException {
    this.file = new ScratchFile(path);
    this.compression = compression;
    this.flushedTo = (long) partitions * Segment.INDEX_ENTRY_BYTES;
    this.runStart = flushedTo;
    pending.claim(Block.HEADER_BYTES);
  }

  public void appendAll(RecordCursor cursor, Runnable progress) throws IOException {
    while (cursor.next()) {
      append(
          cursor.keyBytes,
          cursor.keyOffset,
          cursor.keyLength,
          cursor.valueBytes,
          cursor.valueOffset,
          cursor.valueLength);
      progress.run();
    }
  }

  public void append(
      byte[] key, int keyOffset, int keyLength, byte[] value, int valueOffset, int valueLength)
      throws IOException {
    boolean largeValue = valueLength > Block.TARGET_BYTES;
    int inBlock = largeValue ? keyLength : keyLength + valueLength;
    int length = RecordLayout.headerLength(keyLength, valueLength) + inBlock;
    if (length > Block.TARGET_BYTES - openBlockLength()) {
      endBlock();
    }
    int record = pending.claim(length);
    byte[] bytes = pending.bytes();
    int target = RecordLayout.putHeader(bytes, record, keyLength, valueLength);
    records++;
    if (key == value && keyOffset + keyLength == valueOffset) {
      Bytes.copy(key, keyOffset, bytes, target, inBlock);
    } else {
      System.arraycopy(key, keyOffset, bytes, target, keyLength);
      System.arraycopy(value, valueOffset, bytes, target + keyLength, inBlock - keyLength);
    }
    if (largeValue) {
      endBlock();
      writeLargeValue(value, valueOffset, valueLength);
    }
  }

  public void endRun(long digest) throws IOException {
    endBlock();
    long end = flushedTo + blockStart;
    segments.add(new Segment(runStart, end - runStart, rawLength, records, digest));
    runStart = end;
    rawLength = 0;
    records = 0;
  }

  /** Completes the file, once each partition's run has ended. */
  public List<Segment> finish() throws IOException {
    flush();
    ByteBuffer index = ByteBuffer.allocate(segments.size() * Segment.INDEX_ENTRY_BYTES);
    for (int partition = 0; partition < segments.size(); partition++) {
      segments.get(partition).writeEntry(index, partition);
    }
    file.write(0, index.array(), 0, index.capacity());
    return segments;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private int openBlockLength() {
    return pending.size() - blockStart - Block.HEADER_BYTES;
  }

  private void endBlock() throws IOException {
    int length = openBlockLength();
    if (length == 0) {
      return;
    }
    int content = blockStart + Block.HEADER_BYTES;
    if (compression.compress(pending.bytes(), content, length, compressed)) {
      pending.truncate(content);
      pending.write(compressed.bytes(), 0, compressed.size());
    }
    seal(pending.bytes(), content, openBlockLength(), length);
    if (blockStart >= FLUSH_BYTES) {
      flush();
    }
  }

  /** Goes straight to the file, since the heap may have no room for another copy. */
  private void writeLargeValue(byte[] value, int offset, int length) throws IOException {
    boolean smaller = compression.compress(value, offset, length, compressed);
    byte[] stored = smaller ? compressed.bytes() : value;
    int storedOffset = smaller ? 0 : offset;
    int storedLength = smaller ? compressed.size() : length;
    seal(stored, storedOffset, storedLength, length);
    flush();
    file.write(flushedTo, stored, storedOffset, storedLength);
    flushedTo += storedLength;
  }

  /** Fills in the open block's header, and opens the next block. */
  private void seal(byte[] stored, int offset, int storedLength, int blockRawLength) {
    int checksum = Block.checksum(stored, offset, storedLength);
    Block.putHeader(pending.bytes(), blockStart, storedLength, blockRawLength, checksum);
    rawLength += blockRawLength;
    blockStart = pending.claim(Block.HEADER_BYTES);
  }

  /** Only while the open block is empty. */
  private void flush() throws IOException {
    file.write(flushedTo, pending.bytes(), 0, blockStart);
    flushedTo += blockStart;
    pending.clear();
    blockStart = pending.claim(Block.HEADER_BYTES);
  }
}
