package dev.drover.child.map;

import dev.drover.child.task.Attempt;
import dev.drover.child.task.PairWriter;
import java.io.IOException;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs a mapper of the new API, creating the job's objects in the order that Hadoop does. */
final class NewApiMap {
  private NewApiMap() {}

  @SuppressWarnings("unchecked")
  static void run(Attempt attempt)
      throws IOException, InterruptedException, ClassNotFoundException {
    TaskAttemptContext task = attempt.context();
    var mapper =
        (Mapper<Object, Object, Object, Object>)
            ReflectionUtils.newInstance(task.getMapperClass(), attempt.conf());
    var format =
        (InputFormat<Object, Object>)
            ReflectionUtils.newInstance(task.getInputFormatClass(), attempt.conf());
    InputSplit split = (InputSplit) MapRunner.readSplit(attempt);
    InputTracker tracker = new InputTracker(attempt, split);
    try (TrackedReader input = new TrackedReader(format.createRecordReader(split, task), tracker);
        PairWriter output = MapRunner.openOutput(attempt)) {
      Mapper<Object, Object, Object, Object>.Context context =
          new WrappedMapper<>()
              .getMapContext(
                  new MapContextImpl<>(
                      attempt.conf(),
                      task.getTaskAttemptID(),
                      input,
                      output,
                      attempt.committer(),
                      attempt.reporter(),
                      split));
      input.initialize(split, context);
      mapper.run(context);
      input.close();
      output.close(context);
    }
  }

  private static final class TrackedReader extends RecordReader<Object, Object> {
    private final RecordReader<Object, Object> reader;
    private final InputTracker tracker;
    private final boolean readsLines;
    private boolean closed;

    TrackedReader(RecordReader<Object, Object> reader, InputTracker tracker) {
      this.reader = reader;
      this.tracker = tracker;
      this.readsLines = LineRecordReader.class.equals(reader.getClass());
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context)
        throws IOException, InterruptedException {
      reader.initialize(split, context);
      tracker.opened(reader::getProgress);
    }

    @Override
    public boolean nextKeyValue() throws IOException, InterruptedException {
      tracker.beforeRead();
      if (!reader.nextKeyValue()) {
        tracker.exhausted();
        return false;
      }
      tracker.recordRead();
      if (readsLines) {
        tracker.followLineOffset(reader.getCurrentKey());
      }
      return true;
    }

    @Override
    public Object getCurrentKey() throws IOException, InterruptedException {
      return reader.getCurrentKey();
    }

    @Override
    public Object getCurrentValue() throws IOException, InterruptedException {
      return reader.getCurrentValue();
    }

    @Override
    public float getProgress() throws IOException, InterruptedException {
      return reader.getProgress();
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        tracker.closed();
        reader.close();
      }
    }
  }
}
