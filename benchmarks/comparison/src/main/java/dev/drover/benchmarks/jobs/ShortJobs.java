package dev.drover.benchmarks.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Measures, from a running driver, what a job and a task cost when they do next to nothing. */
public final class ShortJobs {
  private static final int JOBS = 60;
  private static final int TASKS = 2000;

  private ShortJobs() {}

  public static void main(String[] arguments) throws Exception {
    java.nio.file.Path folder = Files.createTempDirectory("drover-short-jobs");
    try {
      Path oneLine = new Path(Files.writeString(folder.resolve("one"), "line\n").toUri());
      double[] millis = new double[JOBS];
      for (int i = 0; i < JOBS; i++) {
        Job job = newJob(oneLine);
        FileOutputFormat.setOutputPath(job, new Path(folder.resolve("out-" + i).toUri()));
        millis[i] = time(job);
      }
      double first = millis[0];
      Arrays.sort(millis);
      System.out.printf(
          Locale.ROOT,
          "One map and one reduce: first %.0f ms, median of %d %.0f ms%n",
          first,
          JOBS,
          millis[JOBS / 2]);

      Job job =
          newJob(new Path(Files.writeString(folder.resolve("many"), "\n".repeat(TASKS)).toUri()));
      job.setInputFormatClass(NLineInputFormat.class);
      job.setOutputFormatClass(NullOutputFormat.class);
      job.setNumReduceTasks(0);
      int cores = Runtime.getRuntime().availableProcessors();
      System.out.printf(
          Locale.ROOT,
          "An empty task: %.1f ms of a core (%d tasks on this machine's %d cores)%n",
          time(job) * cores / TASKS,
          TASKS,
          cores);
    } finally {
      FileUtil.fullyDelete(folder.toFile());
    }
  }

  private static Job newJob(Path input) throws IOException {
    Job job = Job.getInstance(new Configuration(), "short job");
    job.setJarByClass(ShortJobs.class);
    FileInputFormat.addInputPath(job, input);
    return job;
  }

  private static double time(Job job) throws Exception {
    long start = System.nanoTime();
    if (!job.waitForCompletion(false)) {
      throw new IOException(job.getJobID() + " failed: " + job.getStatus().getFailureInfo());
    }
    return (System.nanoTime() - start) / 1e6;
  }
}
