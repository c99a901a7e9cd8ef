package dev.drover.child.map;

import dev.drover.child.task.Attempt;
import dev.drover.child.task.PairWriter;
import java.io.IOException;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LineRecordReader;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ReflectionUtils;

/** Runs the old API's {@link MapRunnable}, creating the job's objects in Hadoop's order. */
final class OldApiMap {
  private OldApiMap() {}

  @SuppressWarnings("unchecked")
  static void run(Attempt attempt)
      throws IOException, InterruptedException, ClassNotFoundException {
    JobConf conf = attempt.conf();
    InputSplit split = (InputSplit) MapRunner.readSplit(attempt);
    if (split instanceof FileSplit file) {
      conf.set(MRJobConfig.MAP_INPUT_FILE, file.getPath().toString());
      conf.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
      // Despite its name, this is the key of the length.
      conf.setLong(MRJobConfig.MAP_INPUT_PATH, file.getLength());
    }
    attempt.reporter().setOldApiSplit(split);
    InputTracker tracker = new InputTracker(attempt, split);
    RecordReader<Object, Object> reader =
        conf.getInputFormat().getRecordReader(split, conf, attempt.reporter());
    try (TrackedReader input = new TrackedReader(reader, tracker);
        PairWriter output = MapRunner.openOutput(attempt)) {
      tracker.opened(reader::getProgress);
      MapRunnable<Object, Object, Object, Object> runner =
          ReflectionUtils.newInstance(conf.getMapRunnerClass(), conf);
      runner.run(input, output, attempt.reporter());
      output.close(attempt.context());
    }
  }

  private static final class TrackedReader implements RecordReader<Object, Object> {
    private final RecordReader<Object, Object> reader;
    private final InputTracker tracker;
    private final boolean readsLines;

    TrackedReader(RecordReader<Object, Object> reader, InputTracker tracker) {
      this.reader = reader;
      this.tracker = tracker;
      this.readsLines = LineRecordReader.class.equals(reader.getClass());
    }

    /** A map runner may read from several threads. */
    @Override
    public synchronized boolean next(Object key, Object value) throws IOException {
      tracker.beforeRead();
      if (!reader.next(key, value)) {
        tracker.exhausted();
        return false;
      }
      tracker.recordRead();
      if (readsLines) {
        tracker.followLineOffset(key);
      }
      return true;
    }

    @Override
    public Object createKey() {
      return reader.createKey();
    }

    @Override
    public Object createValue() {
      return reader.createValue();
    }

    @Override
    public long getPos() throws IOException {
      return reader.getPos();
    }

    @Override
    public float getProgress() throws IOException {
      return reader.getProgress();
    }

    @Override
    public void close() throws IOException {
      tracker.closed();
      reader.close();
    }
  }
}
