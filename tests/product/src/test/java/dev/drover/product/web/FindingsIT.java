package dev.drover.product.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import dev.drover.harness.CommandResult;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each finding, caused by a real job. */
class FindingsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final TestCluster cluster = TestCluster.shared();
  private final StatusApi api = new StatusApi(cluster);

  @TempDir Path scratch;

  @Test
  void aHealthyJobGetsNoneWhileItRunsOrAfterwards() throws Exception {
    Job job = job(SampleJobs.Emitter.class, nCopies(6, "100000 10"));
    job.setNumReduceTasks(3);

    assertHealthyThroughout(job);
  }

  @Test
  @Tag("slow")
  void aHealthyJobWithLongTasksGetsNone() throws Exception {
    assertHealthyThroughout(job(SampleJobs.Sleeper.class, nCopies(4, pace(4_000, 4_000))));
  }

  @Test
  void aJobBehindAnotherIsToldWhyItWaits() throws Exception {
    Path gate = scratch.resolve("gate");
    Job blocker = job(SampleJobs.Waiter.class, nCopies(2, gate.toString()));
    Job waiter = job(SampleJobs.LineMapper.class, List.of("a"));
    try {
      blocker.submit();
      String running = "/jobs/" + blocker.getJobID() + "/attempts?kind=map&state=running";
      await().atMost(PATIENCE).until(() -> api.list(running, "attempts").size() == 2);
      waiter.submit();

      assertThat(only("waiting", waiter)).contains("to come free", "priority");
    } finally {
      Files.createFile(gate);
    }
    assertThat(blocker.waitForCompletion(false) && waiter.waitForCompletion(false)).isTrue();
    assertThat(api.findings(waiter)).isEmpty();
  }

  @Test
  void aFailureNamesTheUsersFrameAndThePlaceInTheInput() throws Exception {
    Job job = job(SampleJobs.Emitter.class, List.of("1 1", "1 1\n1 1\noops 1\n"));
    job.setMaxMapAttempts(2);

    assertThat(job.waitForCompletion(false)).isFalse();

    assertThat(only("failure", job))
        .contains("NumberFormatException", "oops", "SampleJobs$Emitter.map", "failed 2 times")
        .containsPattern("1\\.txt\\D+8\\b");
    assertThat(cluster.drover("job", "explain", job.getJobID()).requireSuccess().out())
        .contains("failed the job", "SampleJobs$Emitter.map");
  }

  @Test
  void aStreamingFailureQuotesTheScriptsStandardError() throws Exception {
    Path input = Files.writeString(scratch.resolve("in.txt"), "a\n");
    Path script = Files.writeString(scratch.resolve("map.sh"), "echo 'no column 7' >&2; exit 3\n");

    CommandResult result =
        cluster.drover(
            "streaming",
            "-Dmapreduce.map.maxattempts=1",
            "-input",
            input,
            "-output",
            scratch.resolve("out"),
            "-mapper",
            "sh " + script);

    assertThat(result.exitCode()).isNotZero();
    assertThat(api.list("/jobs/" + result.jobIds().get(0) + "/findings", "findings").toString())
        .contains("no column 7", "streaming script");
  }

  @Test
  void aToleratedFailureIsMentioned() throws Exception {
    Job job = job(SampleJobs.Emitter.class, List.of("1 1", "oops 1"));
    job.setMaxMapAttempts(1);
    ((JobConf) job.getConfiguration()).setMaxMapTaskFailuresPercent(50);

    assertThat(only("failed-attempts", succeed(job))).contains("1 attempt failed", "oops");
  }

  @Test
  void skewNamesThePartitionAndItsHottestKey() throws Exception {
    Job job = job(SampleJobs.Emitter.class, nCopies(2, "3000 100000"));
    job.setNumReduceTasks(3);
    int partition =
        new HashPartitioner<Text, Void>().getPartition(new Text(SampleJobs.HOT_KEY), null, 3);

    assertThat(only("skew", succeed(job)))
        .contains("Partition " + partition, SampleJobs.HOT_KEY + ": 200,000 records");
  }

  @Test
  void aSmallSortBufferCausesSpilling() throws Exception {
    Job job = job(SampleJobs.Emitter.class, List.of("300000 0"));
    job.setNumReduceTasks(1);
    job.getConfiguration().setInt("mapreduce.task.io.sort.mb", 1);

    assertThat(only("spilling", succeed(job))).contains("300,000", "mapreduce.task.io.sort.mb");
  }

  @Test
  void aLargeGzipFileCannotBeSplit() throws Exception {
    Path file = scratch.resolve("large.gz");
    byte[] line = ("x".repeat(1023) + "\n").getBytes(UTF_8);
    try (OutputStream out = new UncompressedGzip(Files.newOutputStream(file))) {
      for (int kilobyte = 0; kilobyte < 40 << 10; kilobyte++) {
        out.write(line);
      }
    }
    Job job = job(SampleJobs.LineMapper.class, List.of("a", "b"));
    FileInputFormat.addInputPaths(job, file.toString());

    assertThat(only("unsplittable", succeed(job))).contains("40 MB", "large.gz");
  }

  @Test
  @Tag("slow")
  void aCrowdedHeapCausesGarbageCollection() throws Exception {
    Job job = job(SampleJobs.Hoarder.class, List.of("a"));
    job.getConfiguration().set("mapreduce.map.java.opts", "-Xmx128m");

    assertThat(only("garbage-collection", succeed(job))).contains("mapreduce.map.memory.mb");
  }

  @Test
  @Tag("slow")
  void aSlowWorkerIsNamed() throws Exception {
    Job job = succeed(job(SampleJobs.Sleeper.class, nCopies(16, pace(500, 4_500))));

    JsonObject longest =
        api.list("/jobs/" + job.getJobID() + "/attempts?kind=map&order=longest", "attempts").get(0);
    assertThat(only("slow-worker", job))
        .startsWith("The worker " + longest.get("workerId").getAsString() + " is slow");
  }

  private void assertHealthyThroughout(Job job) throws Exception {
    job.submit();
    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              boolean complete = job.isComplete();
              assertThat(api.findings(job)).isEmpty();
              return complete;
            });
    assertThat(job.isSuccessful()).isTrue();
  }

  private String pace(int usualMillis, int firstWorkersMillis) {
    return usualMillis + " " + cluster.worker(1).pid() + " " + firstWorkersMillis;
  }

  private Job job(Class<? extends SampleJobs.LineMapper> mapper, List<String> texts)
      throws IOException {
    return SampleJobs.of(cluster, scratch, mapper, texts);
  }

  private static Job succeed(Job job) throws Exception {
    assertThat(job.waitForCompletion(false)).isTrue();
    return job;
  }

  private String only(String kind, Job job) throws Exception {
    Map<String, String> findings = api.findings(job);
    assertThat(findings).containsOnlyKeys(kind);
    return findings.get(kind);
  }

  private static final class UncompressedGzip extends GZIPOutputStream {
    UncompressedGzip(OutputStream out) throws IOException {
      super(out, 1 << 16);
      def.setLevel(Deflater.NO_COMPRESSION);
    }
  }
}
