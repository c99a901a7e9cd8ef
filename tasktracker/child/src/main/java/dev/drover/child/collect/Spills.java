package dev.drover.child.collect;

import dev.drover.child.merge.Run;
import dev.drover.child.merge.RunWriter;
import dev.drover.child.record.RecordCursor;
import dev.drover.child.sort.SortBuffer;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.shuffle.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/** Writes sorted buffers to scratch files, and merges them into the map's output file. */
final class Spills {
  private static final int DEFAULT_MIN_SPILLS_TO_COMBINE = 3;

  private record Spill(Path file, List<Segment> segments) {}

  private interface PartitionWriter {
    void write(int partition, RunWriter writer) throws IOException, InterruptedException;
  }

  private final Engine engine;
  private final TaskReporter reporter;
  private final @Nullable Combiner combiner;
  private final int partitions;
  private final int minSpillsToCombine;
  private final List<Spill> spills = new ArrayList<>();

  Spills(Attempt attempt, Engine engine, @Nullable Combiner combiner) {
    this.engine = engine;
    this.reporter = attempt.reporter();
    this.combiner = combiner;
    this.partitions = attempt.conf().getNumReduceTasks();
    this.minSpillsToCombine =
        attempt.conf().getInt(MRJobConfig.MAP_COMBINE_MIN_SPILLS, DEFAULT_MIN_SPILLS_TO_COMBINE);
  }

  void spill(SortBuffer sorted) throws IOException, InterruptedException {
    Path file = engine.scratch().newFile("spill");
    spills.add(new Spill(file, writeBuffer(sorted, file)));
  }

  /** Writes the output file from the spills and the records that are still in memory. */
  List<Segment> finish(SortBuffer sorted, Path output) throws IOException, InterruptedException {
    if (spills.isEmpty()) {
      return writeBuffer(sorted, output);
    }
    if (combiner != null) {
      // Every record passes the combiner at least once, which the merge does not promise.
      spill(sorted);
    }
    List<Segment> segments =
        writeFile(output, sorted, (partition, writer) -> merge(partition, sorted, writer));
    for (Spill spill : spills) {
      Files.delete(spill.file);
    }
    return segments;
  }

  private List<Segment> writeBuffer(SortBuffer sorted, Path file)
      throws IOException, InterruptedException {
    return writeFile(
        file,
        sorted,
        (partition, writer) -> {
          if (!sorted.isEmpty(partition)) {
            copy(sorted.cursor(partition), combiner, writer);
          }
        });
  }

  private void merge(int partition, SortBuffer sorted, RunWriter writer)
      throws IOException, InterruptedException {
    List<Run> runs = new ArrayList<>();
    for (Spill spill : spills) {
      Segment segment = spill.segments.get(partition);
      if (segment.records() > 0) {
        runs.add(Run.inScratchFile(spill.file, segment));
      }
    }
    List<RecordCursor> inMemory = combiner == null ? List.of(sorted.cursor(partition)) : List.of();
    boolean combineAgain = !runs.isEmpty() && spills.size() >= minSpillsToCombine;
    try (RecordCursor merged = engine.merger().merge(runs, inMemory)) {
      copy(merged, combineAgain ? combiner : null, writer);
    }
  }

  private void copy(RecordCursor records, @Nullable Combiner through, RunWriter writer)
      throws IOException, InterruptedException {
    if (through == null) {
      writer.appendAll(records, reporter::progress);
    } else {
      through.combine(records, writer);
      while (records.next()) {
        // What a combiner leaves unread still belongs in the digest.
      }
    }
  }

  private List<Segment> writeFile(Path file, SortBuffer sorted, PartitionWriter content)
      throws IOException, InterruptedException {
    try (RunWriter writer = new RunWriter(file, partitions, engine.compression())) {
      for (int partition = 0; partition < partitions; partition++) {
        content.write(partition, writer);
        writer.endRun(sorted.digest(partition));
      }
      List<Segment> segments = writer.finish();
      for (Segment segment : segments) {
        reporter.tally(TaskCounter.SPILLED_RECORDS).increment(segment.records());
      }
      return segments;
    }
  }
}
