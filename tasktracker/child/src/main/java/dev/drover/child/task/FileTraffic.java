package dev.drover.child.task;

import java.io.IOException;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes that a task's input or output moves, from its file system's statistics. Reading
 * those around every record, as Hadoop does, costs more than most records; so side files that user
 * code uses on the same file system in between are counted too.
 */
public final class FileTraffic {
  private final Counter counter;
  private final List<FileSystem.Statistics> statistics;
  private final ToLongFunction<FileSystem.Statistics> measure;
  private long baseline;

  @SuppressWarnings("deprecation") // Its successor misses file systems that register nothing.
  private FileTraffic(
      Attempt attempt,
      Enum<?> name,
      @Nullable Path path,
      ToLongFunction<FileSystem.Statistics> measure)
      throws IOException {
    String scheme = path == null ? "" : path.getFileSystem(attempt.conf()).getUri().getScheme();
    this.counter = attempt.context().getCounter(name);
    this.statistics =
        FileSystem.getAllStatistics().stream().filter(s -> s.getScheme().equals(scheme)).toList();
    this.measure = measure;
    skip();
  }

  /** A null path counts nothing. */
  public static FileTraffic reading(Attempt attempt, @Nullable Path path) throws IOException {
    return new FileTraffic(
        attempt, FileInputFormatCounter.BYTES_READ, path, FileSystem.Statistics::getBytesRead);
  }

  /** A null path counts nothing. */
  static FileTraffic writing(Attempt attempt, @Nullable Path path) throws IOException {
    return new FileTraffic(
        attempt,
        FileOutputFormatCounter.BYTES_WRITTEN,
        path,
        FileSystem.Statistics::getBytesWritten);
  }

  /** Counts the traffic since the last call of this or {@link #skip}. */
  public void count() {
    long before = baseline;
    skip();
    counter.increment(baseline - before);
  }

  /** Leaves out the traffic since the last call. */
  public void skip() {
    baseline = 0;
    for (FileSystem.Statistics each : statistics) {
      baseline += measure.applyAsLong(each);
    }
  }
}
