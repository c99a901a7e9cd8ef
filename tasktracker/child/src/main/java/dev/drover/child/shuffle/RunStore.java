package dev.drover.child.shuffle;

import dev.drover.child.merge.Block;
import dev.drover.child.merge.Run;
import dev.drover.child.record.Scratch;
import dev.drover.child.record.ScratchFile;
import dev.drover.protocol.shuffle.Segment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps fetched runs: in memory while one budget lasts, then in scratch files. No fetch ever waits
 * for memory. Thread-safe.
 */
final class RunStore {
  private static final long MAX_ARRAY_BYTES = 1 << 30;

  /** Small runs share a file up to this size, after which the next disk has its turn. */
  private static final long FULL_FILE_BYTES = 16 << 20;

  /** Where a file's next run goes. One thread has it at a time. */
  private record Tail(Path file, long offset) {}

  private final Queue<Tail> tails = new ConcurrentLinkedQueue<>();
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
    return append(segment, in);
  }

  /** A copy that fails is overwritten by the next. */
  private Run append(Segment segment, InputStream in) throws IOException {
    Tail free = tails.poll();
    Tail tail = free != null ? free : new Tail(scratch.newFile("fetched"), 0);
    long end = tail.offset;
    try (ScratchFile file = new ScratchFile(tail.file)) {
      Block.copyChecked(in, segment.storedLength(), new FileReceiver(file, tail.offset));
      end += segment.storedLength();
    } finally {
      if (end < FULL_FILE_BYTES) {
        tails.add(new Tail(tail.file, end));
      }
    }
    return Run.inScratchFile(
        tail.file,
        new Segment(
            tail.offset,
            segment.storedLength(),
            segment.rawLength(),
            segment.records(),
            segment.digest()));
  }

  private boolean reserve(long bytes) {
    return freeBytes.getAndUpdate(free -> free >= bytes ? free - bytes : free) >= bytes;
  }

  private static final class FileReceiver implements Block.Receiver {
    private final ScratchFile file;
    private long position;

    FileReceiver(ScratchFile file, long position) {
      this.file = file;
      this.position = position;
    }

    @Override
    public void accept(byte[] bytes, int length) throws IOException {
      file.write(position, bytes, 0, length);
      position += length;
    }
  }
}
