package dev.drover.child.task;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Where a mapper, combiner or reducer of either API puts its output. */
public abstract class PairWriter extends RecordWriter<Object, Object>
    implements OutputCollector<Object, Object>, Closeable {

  @Override
  public abstract void write(Object key, Object value) throws IOException;

  @Override
  public final void collect(Object key, Object value) throws IOException {
    write(key, value);
  }

  /** Completes the output. */
  @Override
  public void close(TaskAttemptContext context) throws IOException, InterruptedException {}

  /** Releases what an output holds if it was never completed. */
  @Override
  public void close() throws IOException {}
}
