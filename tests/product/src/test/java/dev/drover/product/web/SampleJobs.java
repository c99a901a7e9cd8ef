package dev.drover.product.web;

import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Jobs that behave and misbehave in the ways that the status page explains. */
final class SampleJobs {
  static final String HOT_KEY = "<none>";

  private SampleJobs() {}

  /** A job with one map for each text, and no reducer unless the caller asks for some. */
  static Job of(
      TestCluster cluster, Path scratch, Class<? extends LineMapper> mapper, List<String> texts)
      throws IOException {
    Path folder = Files.createTempDirectory(scratch, "job");
    Path input = Files.createDirectory(folder.resolve("in"));
    for (int file = 0; file < texts.size(); file++) {
      Files.writeString(input.resolve(file + ".txt"), texts.get(file));
    }
    Job job = cluster.newJob(SampleJobs.class);
    job.setJobName(mapper.getSimpleName());
    job.setMapperClass(mapper);
    job.setNumReduceTasks(0);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPaths(job, input.toString());
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(folder + "/out"));
    return job;
  }

  /** Ignores its input. */
  static class LineMapper extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {}
  }

  /** For a line "N M", writes N distinct keys and M times the hot one. */
  static final class Emitter extends LineMapper {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] counts = line.toString().split(" ", -1);
      System.out.println("emitting " + line);
      for (int key = Integer.parseInt(counts[0]); key > 0; key--) {
        context.write(new Text("key " + key), NullWritable.get());
      }
      for (int copy = Integer.parseInt(counts[1]); copy > 0; copy--) {
        context.write(new Text(HOT_KEY), NullWritable.get());
      }
    }
  }

  /** Waits until the file that each line names exists. */
  static final class Waiter extends LineMapper {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws InterruptedException {
      System.out.println("waiting for " + line);
      while (!Files.exists(Path.of(line.toString()))) {
        Thread.sleep(20);
        context.progress();
      }
    }
  }

  /** For a line "N PID M", takes M milliseconds on the worker with that process id, else N. */
  static final class Sleeper extends LineMapper {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws InterruptedException {
      String[] words = line.toString().split(" ", -1);
      boolean chosen =
          ProcessHandle.of(Long.parseLong(words[1]))
              .orElseThrow()
              .descendants()
              .anyMatch(ProcessHandle.current()::equals);
      Thread.sleep(Long.parseLong(words[chosen ? 2 : 0]));
    }
  }

  /** Keeps the heap nearly full while it makes garbage, until collecting has taken seconds. */
  static final class Hoarder extends LineMapper {
    @Override
    protected void map(LongWritable offset, Text line, Context context) {
      Runtime runtime = Runtime.getRuntime();
      long end = collectionMillis() + 3_000;
      long[][] hoard = new long[(int) (runtime.maxMemory() / 2 / 64)][];
      while (collectionMillis() < end) {
        Arrays.setAll(hoard, unused -> new long[4]);
      }
    }

    private static long collectionMillis() {
      return ManagementFactory.getGarbageCollectorMXBeans().stream()
          .mapToLong(GarbageCollectorMXBean::getCollectionTime)
          .sum();
    }
  }
}
