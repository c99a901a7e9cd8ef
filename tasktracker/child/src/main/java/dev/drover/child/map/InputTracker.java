package dev.drover.child.map;

import dev.drover.child.task.Attempt;
import dev.drover.child.task.FileTraffic;
import dev.drover.child.task.Tally;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/** Follows a map's record reader, of either API: its counters, progress and position. */
final class InputTracker {
  /** Hadoop's share of a map's progress that is not sorting. */
  private static final float MAP_SHARE = 0.667f;

  private final Tally records;
  private final FileTraffic traffic;
  private final @Nullable Path file;
  private final float share;
  private final Thread taskThread = Thread.currentThread();
  private Callable<Float> readerProgress = () -> 0f;
  private @Nullable LongWritable lineOffset;

  /** Readers are not thread-safe, so other threads get a copy and ask for a newer one. */
  private volatile boolean refreshWanted = true;

  private volatile float fraction;
  private boolean started;
  private boolean exhausted;
  private boolean closed;

  InputTracker(Attempt attempt, Object split) throws IOException {
    if (split instanceof FileSplit fileSplit) {
      file = fileSplit.getPath();
    } else {
      file = split instanceof org.apache.hadoop.mapred.FileSplit old ? old.getPath() : null;
    }
    records = attempt.reporter().tally(TaskCounter.MAP_INPUT_RECORDS);
    traffic = FileTraffic.reading(attempt, file);
    share = attempt.conf().getNumReduceTasks() == 0 ? 1 : MAP_SHARE;
    attempt.reporter().followProgress(this::progress);
    attempt.reporter().followInputPosition(this::position);
  }

  /** Call once the reader is ready, before the mapper is set up. */
  void opened(Callable<Float> progress) {
    readerProgress = progress;
    traffic.count();
  }

  void beforeRead() {
    if (refreshWanted) {
      refreshWanted = false;
      if (started) {
        refresh();
        traffic.count();
      } else {
        started = true;
        traffic.skip();
      }
    }
  }

  void recordRead() {
    records.increment(1);
  }

  /** Names the key in which a line reader keeps the current line's offset. */
  void followLineOffset(Object key) {
    if (key != lineOffset && key instanceof LongWritable offset) {
      lineOffset = offset;
    }
  }

  /** Call when the reader has no more records; a failure from then on is about none of them. */
  void exhausted() {
    if (!closed) {
      refresh();
    }
    exhausted = true;
    closed();
  }

  void closed() {
    if (!closed) {
      closed = true;
      traffic.count();
    }
  }

  private double progress() {
    if (Thread.currentThread() == taskThread && started && !closed) {
      refresh();
    }
    refreshWanted = true;
    return share * fraction;
  }

  private void refresh() {
    try {
      fraction = readerProgress.call();
    } catch (Exception e) {
      throw new IllegalStateException("The record reader cannot tell its progress", e);
    }
  }

  private String position() {
    if (records.getValue() == 0 || exhausted) {
      return "";
    }
    if (file != null && lineOffset != null) {
      return file + " at byte offset " + lineOffset.get();
    }
    return "record " + records.getValue() + " of the split" + (file == null ? "" : " of " + file);
  }
}
