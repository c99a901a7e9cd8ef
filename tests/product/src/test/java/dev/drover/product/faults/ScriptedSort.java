package dev.drover.product.faults;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/**
 * A total sort of generated records, whose attempts follow a script of {@link Step}s once they have
 * written their output. Points in the script are m (map), r (reduce), t (task commit) and j (job
 * commit). Each output line has a key, its number of values, and the sum of their checksums.
 */
@SuppressWarnings("SameNameButDifferent") // Mapper and Reducer each have their own Context.
final class ScriptedSort {
  static final String MAPS = "scripted.maps";
  static final String RECORDS = "scripted.records";
  static final String VALUE_BYTES = "scripted.value.bytes";
  static final String ONE_KEY = "scripted.one.key";
  static final String ORDER_MATTERS = "scripted.order.matters";
  static final String SEED_BY_ATTEMPT = "scripted.seed.by.attempt";

  private static final int KEY_BITS = 40;

  private ScriptedSort() {}

  interface Sink {
    void accept(long key, BytesWritable value) throws IOException, InterruptedException;
  }

  static void generate(Configuration conf, int map, int attempt, Sink sink)
      throws IOException, InterruptedException {
    long salt = conf.getBoolean(SEED_BY_ATTEMPT, false) ? attempt : 0;
    SplittableRandom random = new SplittableRandom((salt << 32) + map);
    BytesWritable value = new BytesWritable(new byte[conf.getInt(VALUE_BYTES, 20)]);
    long keys = conf.getBoolean(ONE_KEY, false) ? 1 : 1L << KEY_BITS;
    for (int left = conf.getInt(RECORDS, 500); left > 0; left--) {
      random.nextBytes(value.getBytes());
      sink.accept(random.nextLong(keys), value);
    }
  }

  static long fold(long sum, BytesWritable value, boolean ordered) {
    CRC32 checksum = new CRC32();
    checksum.update(value.getBytes(), 0, value.getLength());
    return (ordered ? 31 * sum : sum) + checksum.getValue();
  }

  private static void reach(String kind, TaskAttemptContext context) throws IOException {
    TaskAttemptID id = context.getTaskAttemptID();
    Step.perform(kind + id.getTaskID().getId() + "_" + id.getId(), context);
  }

  public static final class Generate
      extends Mapper<NullWritable, NullWritable, LongWritable, BytesWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      TaskAttemptID id = context.getTaskAttemptID();
      generate(
          context.getConfiguration(),
          id.getTaskID().getId(),
          id.getId(),
          (key, value) -> context.write(new LongWritable(key), value));
      context.getCounter("scripted", "maps").increment(1);
      reach("m", context);
    }
  }

  public static final class ByRange extends Partitioner<LongWritable, BytesWritable> {
    @Override
    public int getPartition(LongWritable key, BytesWritable value, int partitions) {
      return (int) ((key.get() * partitions) >> KEY_BITS);
    }
  }

  public static final class Summarise
      extends Reducer<LongWritable, BytesWritable, LongWritable, Text> {
    @Override
    protected void reduce(LongWritable key, Iterable<BytesWritable> values, Context context)
        throws IOException, InterruptedException {
      boolean ordered = context.getConfiguration().getBoolean(ORDER_MATTERS, false);
      long count = 0;
      long sum = 0;
      for (BytesWritable value : values) {
        count++;
        sum = fold(sum, value, ordered);
      }
      context.write(key, new Text(count + "\t" + sum));
    }

    @Override
    protected void cleanup(Context context) throws IOException {
      reach("r", context);
    }
  }

  public static final class Output extends TextOutputFormat<Object, Object> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {
        @Override
        public void commitTask(TaskAttemptContext context) throws IOException {
          super.commitTask(context);
          reach("t", context);
        }

        @Override
        public void commitJob(JobContext job) throws IOException {
          Path reached = Path.of(job.getConfiguration().get(Step.STAGE), "reached");
          try (Stream<Path> points = Files.list(reached)) {
            long earlier = points.filter(p -> p.getFileName().toString().startsWith("j")).count();
            Step.perform("j0_" + earlier, task);
          }
          super.commitJob(job);
        }
      };
    }
  }

  public static final class Input extends InputFormat<NullWritable, NullWritable> {
    @Override
    public List<InputSplit> getSplits(JobContext job) {
      List<InputSplit> splits = new ArrayList<>();
      while (splits.size() < job.getConfiguration().getInt(MAPS, 1)) {
        splits.add(new Split());
      }
      return splits;
    }

    @Override
    public RecordReader<NullWritable, NullWritable> createRecordReader(
        InputSplit split, TaskAttemptContext context) {
      return new NoRecords();
    }
  }

  public static final class Split extends InputSplit implements Writable {
    @Override
    public long getLength() {
      return 0;
    }

    @Override
    public String[] getLocations() {
      return new String[0];
    }

    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}

    @Override
    public String toString() {
      return "generated records";
    }
  }

  private static final class NoRecords extends RecordReader<NullWritable, NullWritable> {
    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) {}

    @Override
    public boolean nextKeyValue() {
      return false;
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public NullWritable getCurrentValue() {
      return NullWritable.get();
    }

    @Override
    public float getProgress() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
