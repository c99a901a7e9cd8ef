package dev.drover.child.shuffle;

import dev.drover.child.merge.Block;
import dev.drover.child.merge.Run;
import dev.drover.child.record.Scratch;
import dev.drover.child.record.ScratchFile;
import dev.drover.protocol.shuffle.Segment;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps fetched runs: in memory while one budget lasts, then in scratch files. No fetch ever waits
 * for memory. Thread-safe.
 */
final class RunStore {
  private static final long MAX_ARRAY_BYTES = 1 << 30;

  private final Scratch scratch;
  private final AtomicLong freeBytes;

  RunStore(Scratch scratch, long memoryBytes) {
    this.scratch = scratch;
    this.freeBytes = new AtomicLong(memoryBytes);
  }

  /** Copies a run from a stream, checking it on the way. */
  Run store(Segment segment, InputStream in) throws IOException {
    long length = segment.storedLength();
    if (length <= MAX_ARRAY_BYTES && reserve(length)) {
      try {
        ByteBuffer bytes = ByteBuffer.allocate((int) length);
        Block.copyChecked(in, length, (piece, count) -> bytes.put(piece, 0, count));
        return Run.inMemory(bytes.array(), segment);
      } catch (IOException e) {
        freeBytes.addAndGet(length);
        throw e;
      }
    }
    try (FileReceiver receiver = new FileReceiver(new ScratchFile(scratch.newFile("fetched")))) {
      Block.copyChecked(in, length, receiver);
      return Run.inScratchFile(
          receiver.file.path(),
          new Segment(0, length, segment.rawLength(), segment.records(), segment.digest()));
    }
  }

  private boolean reserve(long bytes) {
    return freeBytes.getAndUpdate(free -> free >= bytes ? free - bytes : free) >= bytes;
  }

  private static final class FileReceiver implements Block.Receiver, Closeable {
    private final ScratchFile file;
    private long position;

    FileReceiver(ScratchFile file) {
      this.file = file;
    }

    @Override
    public void accept(byte[] bytes, int length) throws IOException {
      file.write(position, bytes, 0, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
