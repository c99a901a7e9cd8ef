package dev.drover.child.merge;

import dev.drover.child.record.KeyOrder;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.record.Scratch;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.shuffle.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Merges any number of runs in bounded memory, in several passes if there are too many for one. */
public final class Merger {
  /** Each open run may hold a file descriptor. */
  private static final int MAX_FAN_IN = 1024;

  private final KeyOrder order;
  private final BlockCompression compression;
  private final Scratch scratch;
  private final TaskReporter reporter;
  private final int fanIn;
  private final List<Path> temporaryFiles = new ArrayList<>();

  public Merger(
      KeyOrder order,
      BlockCompression compression,
      Scratch scratch,
      TaskReporter reporter,
      long memoryBytes) {
    this.order = order;
    this.compression = compression;
    this.scratch = scratch;
    this.reporter = reporter;
    this.fanIn = (int) Math.max(2, Math.min(MAX_FAN_IN, memoryBytes / (2 * Block.TARGET_BYTES)));
  }

  /**
   * Merges runs and then cursors, keeping that order among equal keys. The cursor from an earlier
   * call must be closed.
   */
  public MergedCursor merge(List<Run> runs, List<RecordCursor> inMemory) throws IOException {
    for (Path file : temporaryFiles) {
      Files.delete(file);
    }
    temporaryFiles.clear();
    List<Run> remaining = runs.stream().filter(run -> run.segment().records() > 0).toList();
    while (remaining.size() > fanIn) {
      remaining = mergePass(remaining);
    }
    return open(remaining, inMemory);
  }

  /** Merges neighbours, and no more of them than it takes for the rest to fit in the last pass. */
  private List<Run> mergePass(List<Run> runs) throws IOException {
    List<Run> result = new ArrayList<>();
    int excess = runs.size() - fanIn;
    int next = 0;
    while (excess > 0 && next + 1 < runs.size()) {
      int count = Math.min(Math.min(fanIn, excess + 1), runs.size() - next);
      result.add(mergeToFile(runs.subList(next, next + count)));
      excess -= count - 1;
      next += count;
    }
    result.addAll(runs.subList(next, runs.size()));
    return result;
  }

  private Run mergeToFile(List<Run> runs) throws IOException {
    Path file = scratch.newFile("merge");
    temporaryFiles.add(file);
    try (RunWriter writer = new RunWriter(file, 1, compression);
        RecordCursor cursor = open(runs, List.of())) {
      writer.appendAll(cursor, reporter::progress);
      writer.endRun(0);
      Segment segment = writer.finish().get(0);
      reporter.tally(TaskCounter.SPILLED_RECORDS).increment(segment.records());
      return Run.inScratchFile(file, segment);
    }
  }

  private MergedCursor open(List<Run> runs, List<RecordCursor> inMemory) throws IOException {
    List<RecordCursor> inputs = new ArrayList<>();
    for (Run run : runs) {
      inputs.add(new RunReader(run, compression));
    }
    inputs.addAll(inMemory);
    return new MergedCursor(inputs, order);
  }
}
