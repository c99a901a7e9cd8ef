package dev.drover.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.HadoopOracle;
import dev.drover.harness.JobJar;
import dev.drover.harness.JobOutput;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs jobs from this JVM on the shared cluster. The job jar holds the test class and everything
 * nested in it.
 */
public abstract class JobFixture {
  /** The counters that do not depend on an engine's buffering, for a job without a combiner. */
  private static final Set<TaskCounter> RECORD_COUNTERS =
      Set.of(
          TaskCounter.MAP_INPUT_RECORDS,
          TaskCounter.MAP_OUTPUT_RECORDS,
          TaskCounter.MAP_OUTPUT_BYTES,
          TaskCounter.SPLIT_RAW_BYTES,
          TaskCounter.REDUCE_INPUT_GROUPS,
          TaskCounter.REDUCE_INPUT_RECORDS,
          TaskCounter.REDUCE_OUTPUT_RECORDS);

  @TempDir protected Path folder;
  private int jobCount;

  /** Completes a job that already has its jar, its input folder and a new output folder. */
  @FunctionalInterface
  protected interface JobSetup {
    void apply(Job job) throws Exception;
  }

  protected static org.apache.hadoop.fs.Path hadoopPath(Path path) {
    return new org.apache.hadoop.fs.Path(path.toUri());
  }

  /** The job's live configuration, with the old API's setters. */
  protected static JobConf jobConf(Job job) {
    return (JobConf) job.getConfiguration();
  }

  protected static List<String> output(Job job) throws IOException {
    return JobOutput.lines(FileOutputFormat.getOutputPath(job));
  }

  protected static Map<String, String> outputFiles(Job job) throws IOException {
    return JobOutput.files(FileOutputFormat.getOutputPath(job));
  }

  /** Writes one input file for each text, and returns their folder. */
  protected Path input(String... texts) throws IOException {
    Path input = Files.createDirectories(folder.resolve("in"));
    for (int i = 0; i < texts.length; i++) {
      Files.writeString(input.resolve(i + ".txt"), texts[i]);
    }
    return input;
  }

  protected List<Class<?>> jobClasses() {
    return List.of(getClass(), JobFixture.class);
  }

  /** A job for Drover that has not been submitted. */
  protected Job newJob(JobSetup setup) throws Exception {
    return newJob(TestCluster.shared().configuration(), setup);
  }

  /** Runs a job on Drover, where it must succeed. */
  protected Job run(JobSetup setup) throws Exception {
    return complete(newJob(setup));
  }

  /** Runs a job on Drover and on Hadoop, requires the same results, and returns Drover's job. */
  protected Job runLikeHadoop(JobSetup setup) throws Exception {
    Job expected = complete(newJob(HadoopOracle.configuration(folder), setup));
    Job actual = run(setup);
    assertThat(expected.getJobID().toString()).startsWith("job_local");
    assertThat(actual.getJobID().toString()).doesNotStartWith("job_local");
    assertThat(outputFiles(actual)).isEqualTo(outputFiles(expected));
    assertThat(recordCounters(actual)).isEqualTo(recordCounters(expected));
    return actual;
  }

  private Job newJob(JobConf configuration, JobSetup setup) throws Exception {
    Job job = Job.getInstance(configuration, getClass().getSimpleName());
    job.setJar(JobJar.of(jobClasses().toArray(Class<?>[]::new)).toString());
    FileInputFormat.setInputPaths(job, hadoopPath(input()));
    FileOutputFormat.setOutputPath(job, hadoopPath(folder.resolve("out" + jobCount++)));
    // The local runner insists on this hint for the old API's splits.
    jobConf(job).setNumMapTasks(1);
    setup.apply(job);
    return job;
  }

  private static Job complete(Job job) throws Exception {
    if (!job.waitForCompletion(false)) {
      throw new AssertionError(job.getJobID() + " failed: " + job.getStatus().getFailureInfo());
    }
    return job;
  }

  protected Map<TaskCounter, Long> recordCounters(Job job) throws IOException {
    Counters counters = job.getCounters();
    Map<TaskCounter, Long> values = new TreeMap<>();
    RECORD_COUNTERS.forEach(name -> values.put(name, counters.findCounter(name).getValue()));
    Configuration configuration = job.getConfiguration();
    if (configuration.get(MRJobConfig.COMBINE_CLASS_ATTR) != null
        || configuration.get("mapred.combiner.class") != null) {
      values.remove(TaskCounter.REDUCE_INPUT_RECORDS);
    }
    return values;
  }
}
