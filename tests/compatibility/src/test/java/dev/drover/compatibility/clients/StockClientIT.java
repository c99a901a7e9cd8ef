package dev.drover.compatibility.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.compatibility.JobFixture;
import dev.drover.harness.CommandResult;
import dev.drover.harness.HadoopOracle;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;

/** Hadoop's own client, with {@code drover-client.jar} as the only addition. */
class StockClientIT extends JobFixture {
  private static final String ON_DROVER = "-Dmapreduce.framework.name=drover";

  @Test
  void runsAJarAndListsItFromTheCommandLine() throws Exception {
    Path out = folder.resolve("out");

    String jobId =
        stock(
                RunJar.class.getName(),
                Product.apacheExamplesJar(),
                "wordcount",
                ON_DROVER,
                input("a b a\n"),
                out)
            .jobIds()
            .get(0);

    assertThat(JobOutput.lines(out)).containsExactly("a\t2", "b\t1");
    assertThat(stock(JobClient.class.getName(), ON_DROVER, "-list", "all").out())
        .containsPattern(jobId + "\\s+word count\\s+SUCCEEDED");
  }

  @Test
  void showsStatusCountersAndEvents() throws Exception {
    input("a\nb\nc\n");
    String jobId = run(job -> {}).getJobID().toString();

    assertThat(mapredJob("-status", jobId))
        .contains(jobId, "Job state: SUCCEEDED", "Number of maps: 1", "Map input records=3");
    assertThat(mapredJob("-counter", jobId, TaskCounter.class.getName(), "MAP_INPUT_RECORDS"))
        .isEqualToIgnoringNewLines("3");
    assertThat(mapredJob("-events", jobId, "0", "10"))
        .containsPattern("SUCCEEDED attempt_\\S+_m_000000_0")
        .containsPattern("SUCCEEDED attempt_\\S+_r_000000_0");
  }

  @Test
  void controlsARunningJob() throws Exception {
    input("a\n");
    Job job = newJob(endless -> endless.setMapperClass(Endless.class));
    job.setSpeculativeExecution(false);
    job.setNumReduceTasks(0);
    job.submit();
    String jobId = job.getJobID().toString();
    try {
      assertThat(mapredJob("-list")).contains(jobId);

      mapredJob("-set-priority", jobId, "HIGH");
      assertThat(job.getStatus().getPriority()).isEqualTo(JobPriority.HIGH);

      mapredJob("-kill-task", runningAttempt(job, 0));
      mapredJob("-fail-task", runningAttempt(job, 1));
      runningAttempt(job, 2);
      await().atMost(Duration.ofMinutes(1)).until(() -> job.getTaskCompletionEvents(0).length >= 2);
      assertThat(job.getTaskCompletionEvents(0))
          .extracting(TaskCompletionEvent::getTaskStatus)
          .containsExactlyInAnyOrder(
              TaskCompletionEvent.Status.KILLED, TaskCompletionEvent.Status.FAILED);
    } finally {
      mapredJob("-kill", jobId);
    }

    assertThat(job.waitForCompletion(false)).isFalse();
    assertThat(job.getJobState()).isEqualTo(JobStatus.State.KILLED);
    assertThat(mapredJob("-list")).doesNotContain(jobId);
  }

  private static String runningAttempt(Job job, int number) {
    TaskAttemptID attempt =
        new TaskAttemptID(
            job.getJobID().getJtIdentifier(), job.getJobID().getId(), TaskType.MAP, 0, number);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                Arrays.stream(job.getTaskReports(TaskType.MAP))
                    .anyMatch(
                        report ->
                            report
                                .getRunningTaskAttemptIds()
                                .toString()
                                .contains(attempt.toString())));
    return attempt.toString();
  }

  private static CommandResult stock(Object... mainClassAndArguments) {
    return HadoopOracle.stockClient(
            List.of(Product.lib().resolve("drover-client.jar")), mainClassAndArguments)
        .environment("DROVER_DATA_DIR", TestCluster.shared().dataDir())
        .run()
        .requireSuccess();
  }

  /** Runs the class behind {@code mapred job} in this JVM, which is a stock client too. */
  private static String mapredJob(String... arguments) throws Exception {
    PrintStream console = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      int exitCode =
          ToolRunner.run(TestCluster.shared().configuration(), new JobClient(), arguments);
      assertThat(exitCode).as(printed.toString(UTF_8)).isZero();
    } finally {
      System.setOut(console);
    }
    return printed.toString(UTF_8);
  }

  static final class Endless extends Mapper<Object, Object, Object, Object> {
    @Override
    public void run(Context context) throws InterruptedException {
      Thread.currentThread().join();
    }
  }
}
