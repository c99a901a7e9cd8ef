package dev.drover.benchmarks.engine;

import dev.drover.child.collect.MapOutputCollector;
import dev.drover.child.reduce.ReduceRunner;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.MapOutputDirectory;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.protocol.message.RunTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The engine's cost for each record that a map emits, on each side of the shuffle. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms819m", "-Xmx819m", "-XX:+UseSerialGC"})
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class RecordPathBenchmark {
  private static final int RECORDS = 1_000_000;
  private static final int MAPS = 8;

  /** Kinds of key. */
  public enum Shape {
    RANDOM_TEXT,
    SHARED_PREFIX,
    COMBINED_WORDS,
    NO_RAW_COMPARATOR
  }

  @Param public Shape shape;

  private final JobConf conf = new JobConf();
  private final Object[] keys = new Object[RECORDS];
  private final IntWritable one = new IntWritable(1);
  private Path folder;

  @Setup
  public void writeMapOutputs() throws Exception {
    folder = Files.createTempDirectory("drover-benchmark");
    conf.setMapOutputKeyClass(shape == Shape.NO_RAW_COMPARATOR ? VLongWritable.class : Text.class);
    conf.setMapOutputValueClass(IntWritable.class);
    conf.setUseNewMapper(true);
    conf.setUseNewReducer(true);
    if (shape == Shape.COMBINED_WORDS) {
      conf.setClass(MRJobConfig.COMBINE_CLASS_ATTR, IntSumReducer.class, Reducer.class);
    }
    SplittableRandom random = new SplittableRandom(1);
    for (int map = 0; map < MAPS; map++) {
      for (int i = 0; i < RECORDS; i++) {
        keys[i] = key(random);
      }
      collect(map);
    }
  }

  @TearDown
  public void removeFiles() {
    FileUtil.fullyDelete(folder.toFile());
  }

  /** Serializes, sorts, combines and writes. */
  @Benchmark
  @OperationsPerInvocation(RECORDS)
  public void map() throws Exception {
    collect(MAPS);
  }

  /** Reads, checks, merges, groups and deserializes. */
  @Benchmark
  @OperationsPerInvocation(RECORDS * MAPS)
  public void reduce() throws Exception {
    Attempt attempt = attempt(0);
    for (int map = 0; map < MAPS; map++) {
      MapOutputSource source =
          MapOutputSource.newBuilder()
              .setLocation(MapOutputLocation.newBuilder().setMap(map))
              .setLocalFile(outputFile(map))
              .build();
      attempt.mapOutputs().update(List.of(source));
    }
    ReduceRunner.run(attempt);
  }

  private Object key(SplittableRandom random) {
    return switch (shape) {
      case RANDOM_TEXT -> new Text(Long.toString(random.nextLong(), 36));
      case SHARED_PREFIX -> new Text("/a/long/shared/path".repeat(4) + random.nextInt());
      case COMBINED_WORDS -> new Text("w" + (int) Math.pow(RECORDS, random.nextDouble()));
      case NO_RAW_COMPARATOR -> new VLongWritable(random.nextInt());
    };
  }

  private void collect(int map) throws IOException, InterruptedException, ClassNotFoundException {
    Attempt attempt = attempt(map);
    MapOutputCollector collector = new MapOutputCollector(attempt);
    for (Object key : keys) {
      collector.write(key, one);
    }
    collector.close(attempt.context());
  }

  private String outputFile(int map) {
    return folder.resolve("output-" + map).toString();
  }

  private Attempt attempt(int map) {
    JobDescriptor.Builder job =
        JobDescriptor.newBuilder().setSpec(JobSpec.newBuilder().setMaps(MAPS));
    RunTask order =
        RunTask.newBuilder()
            .setJob(LocalJob.newBuilder().setJob(job))
            .addScratchFolders(folder.toString())
            .setMapOutputFile(outputFile(map))
            .build();
    TaskReporter reporter = new TaskReporter(0, () -> {});
    var context = new TaskAttemptContextImpl(conf, new TaskAttemptID(), reporter);
    NullOutputFormat<?, ?> format = new NullOutputFormat<>();
    return new Attempt(
        order,
        conf,
        context,
        format.getOutputCommitter(context),
        format,
        reporter,
        new MapOutputDirectory());
  }
}
