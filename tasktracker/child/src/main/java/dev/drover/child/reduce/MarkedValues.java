package dev.drover.child.reduce;

import dev.drover.child.record.ByteSink;
import dev.drover.child.record.Bytes;
import dev.drover.child.record.Encoding;
import dev.drover.child.record.Scratch;
import dev.drover.child.record.ScratchFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values that a reducer has seen since it marked its iterator, each behind its length, kept for
 * replay. They move to a scratch file when there are many.
 */
final class MarkedValues implements Closeable {
  private static final int MAX_MEMORY_BYTES = 1 << 21;

  private final Scratch scratch;
  private final ByteSink memory = new ByteSink(256);
  private @Nullable ScratchFile file;
  private long fileLength;
  private long mark;
  private boolean cleared;

  /** Open from a rewind until a new value is added. */
  private @Nullable DataInputStream replay;

  private long lastReplayed;
  private long nextReplayed;

  MarkedValues(Scratch scratch) {
    this.scratch = scratch;
  }

  void add(byte[] bytes, int offset, int length) throws IOException {
    endReplay();
    memory.writeInt(length);
    memory.write(bytes, offset, length);
    if (memory.size() > MAX_MEMORY_BYTES) {
      file = file != null ? file : new ScratchFile(scratch.newFile("marked"));
      flush(file);
    }
  }

  void rewind() throws IOException {
    endReplay();
    InputStream all;
    if (file == null) {
      all = new ByteArrayInputStream(memory.bytes(), 0, memory.size());
    } else {
      flush(file);
      all = new BufferedInputStream(new FileInputStream(file.path().toFile()));
    }
    replay = new DataInputStream(all);
    all.skipNBytes(mark);
    lastReplayed = mark;
    nextReplayed = mark;
  }

  boolean isReplaying() {
    return replay != null && nextReplayed < fileLength + memory.size();
  }

  /** Returns whether the iterator's current value came from here. */
  boolean isAtReplayedValue() {
    return replay != null;
  }

  Object next(Encoding.Decoder decoder, @Nullable Object reuse) throws IOException {
    DataInputStream in = Objects.requireNonNull(replay);
    int length = in.readInt();
    byte[] bytes = new byte[length + Bytes.SLACK];
    in.readFully(bytes, 0, length);
    lastReplayed = nextReplayed;
    nextReplayed += Integer.BYTES + length;
    return decoder.read(reuse, bytes, 0, length);
  }

  /** Marks the value that was replayed last. */
  void moveMark() {
    mark = lastReplayed;
    cleared = false;
  }

  /** Lets the replay finish, but not start again. */
  void clearMark() {
    cleared = true;
  }

  boolean isCleared() {
    return cleared;
  }

  @Override
  public void close() throws IOException {
    endReplay();
    if (file != null) {
      file.close();
      Files.delete(file.path());
    }
  }

  private void flush(ScratchFile target) throws IOException {
    target.write(fileLength, memory.bytes(), 0, memory.size());
    fileLength += memory.size();
    memory.clear();
  }

  private void endReplay() throws IOException {
    if (replay != null) {
      replay.close();
      replay = null;
    }
  }
}
