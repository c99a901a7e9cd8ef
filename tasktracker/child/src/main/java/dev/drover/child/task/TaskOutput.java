package dev.drover.child.task;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Locale;
import java.util.Objects;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** The record writer of the job's output format, of either API, with its counters. */
public final class TaskOutput extends PairWriter {
  private final RecordWriter<Object, Object> writer;
  private final Tally records;
  private final FileTraffic traffic;
  private final TaskAttemptContext attemptContext;
  private boolean closed;

  @SuppressWarnings("unchecked")
  public TaskOutput(Attempt attempt, TaskCounter recordCounter)
      throws IOException, InterruptedException {
    JobConf conf = attempt.conf();
    attemptContext = attempt.context();
    records = attempt.reporter().tally(recordCounter);
    OutputFormat<?, ?> format = attempt.outputFormat();
    org.apache.hadoop.mapred.OutputFormat<Object, Object> oldFormat =
        format == null ? conf.getOutputFormat() : null;
    boolean toFiles =
        format instanceof FileOutputFormat
            || oldFormat instanceof org.apache.hadoop.mapred.FileOutputFormat;
    traffic =
        FileTraffic.writing(
            attempt, toFiles ? FileOutputFormat.getOutputPath(attempt.context()) : null);
    if (format == null) {
      writer = openOldApi(attempt, Objects.requireNonNull(oldFormat));
    } else {
      writer = (RecordWriter<Object, Object>) format.getRecordWriter(attempt.context());
      TextOutputBuffer.install(format, writer);
    }
  }

  @Override
  public void write(Object key, Object value) throws IOException {
    try {
      writer.write(key, value);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    // A multithreaded map runner writes from several threads at once.
    synchronized (records) {
      records.increment(1);
    }
  }

  @Override
  public void close(TaskAttemptContext context) throws IOException, InterruptedException {
    closed = true;
    writer.close(context);
    traffic.count();
  }

  @Override
  public void close() throws IOException {
    try {
      if (!closed) {
        close(attemptContext);
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static IOException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return (IOException) new InterruptedIOException("writing was interrupted").initCause(cause);
  }

  private static RecordWriter<Object, Object> openOldApi(
      Attempt attempt, org.apache.hadoop.mapred.OutputFormat<Object, Object> format)
      throws IOException {
    JobConf conf = attempt.conf();
    String name = String.format(Locale.ROOT, "part-%05d", attempt.order().getId().getTask());
    org.apache.hadoop.mapred.RecordWriter<Object, Object> writer =
        format.getRecordWriter(FileSystem.get(conf), conf, name, attempt.reporter());
    TextOutputBuffer.install(format, writer);
    return new RecordWriter<>() {
      @Override
      public void write(Object key, Object value) throws IOException {
        writer.write(key, value);
      }

      @Override
      public void close(TaskAttemptContext context) throws IOException {
        writer.close(attempt.reporter());
      }
    };
  }
}
