package dev.drover.jobtracker.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.jobtracker.view.FakeCluster;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.Finding;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.ShuffleTotals;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerReport;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsTest {
  private static final long MB = 1 << 20;

  private final FakeCluster fake = new FakeCluster();

  @ParameterizedTest
  @ValueSource(longs = {50, 2_000, 3_600_000})
  void aHealthyJobOfAnyLengthGetsNone(long millis) {
    Random random = new Random(millis);
    for (int task = 0; task < 200; task++) {
      long took = millis + random.nextLong(millis);
      AttemptStatus.Builder map =
          fake.map("w" + task % 5, took, 128 * MB)
              .getStatusBuilder()
              .setShuffle(ShuffleTotals.newBuilder().setRecords(1_000_000).setBytes(100 * MB));
      count(map, "SPILLED_RECORDS", 1_000_000);
      count(map, "GC_TIME_MILLIS", took / 10);
      long records = 1_000_000L + random.nextInt(1_000_000);
      count(fake.reducer(records, records * 100), "SPILLED_RECORDS", records);
    }

    assertThat(findings()).isEmpty();
  }

  @Test
  void aSampledJobSaysSoAndCountsAllItsFailures() {
    fake.sampled = true;
    fake.map("w1", 100, MB).getStatusBuilder().setState(AttemptState.ATTEMPT_FAILED);
    fake.job.getSummaryBuilder().getMapsBuilder().setFailedAttempts(20_000);

    assertThat(findings())
        .extracting(Finding::getKind)
        .containsExactly("failed-attempts", "sample");
    assertThat(findings().get(0).getTitle())
        .isEqualTo("20,000 attempts failed, on at least 1 worker");
    assertThat(findings().get(0).getDetail()).contains("a recent failure");
  }

  @Test
  void skewIsFoundInASampleOfTheReducers() {
    fake.sampled = true;
    fake.reducer(1_000_000, 90 * MB);
    for (int reducer = 0; reducer < 15_000; reducer++) {
      fake.reducer(10_000, MB);
    }
    fake.job.getSummaryBuilder().getReducesBuilder().setTotal(60_000);

    assertThat(findings()).extracting(Finding::getKind).containsExactly("skew", "sample");
  }

  @Test
  void aJobThatRunsWhileMoreTasksWaitIsHealthy() {
    fake.job.setWaitingReason("90 map tasks wait.");
    fake.map("w1", 100, MB).getStatusBuilder().setState(AttemptState.ATTEMPT_RUNNING);

    assertThat(findings()).isEmpty();
  }

  @Test
  void theRemedyForWaitingFitsItsCause() {
    fake.job.setWaitingReason("The scheduler's reason.");
    assertThat(only("waiting").getDetail()).isEqualTo("The scheduler's reason.");
    assertThat(only("waiting").getRemedy()).contains("mapreduce.map.memory.mb");

    fake.cluster.setUsedCores(2);
    assertThat(only("waiting").getRemedy()).contains("priority");

    fake.cluster.addQueuesBuilder().setName("default").setMaxCores(2).setUsedCores(2);
    assertThat(only("waiting").getRemedy()).contains("mapreduce.job.queuename");

    fake.cluster.getWorkersBuilder(0).setState(WorkerReport.State.LOST);
    assertThat(only("waiting").getRemedy()).contains("start-cluster.sh");
  }

  @Test
  void aFailureIsBlamedOnTheTaskThatFailedTheJob() {
    fake.failedMap(Failure.newBuilder().setSummary("a passing fault"));
    fake.failWith(
        fake.failedMap(
            Failure.newBuilder()
                .setSummary("NumberFormatException: x")
                .addUserFrames("Parse.map(Parse.java:7)")
                .setInputPosition("in.txt at byte 12")
                .setStderrTail("noise\n".repeat(100) + "KeyError: 3\n")));

    Finding finding = only("failure");

    assertThat(finding.getTitle()).isEqualTo("Map 1 failed the job");
    assertThat(finding.getDetail())
        .startsWith("NumberFormatException: x\n  at Parse.map(Parse.java:7)")
        .contains("in.txt at byte 12", "  KeyError: 3", "host-of-w1")
        .doesNotContain("a passing fault")
        .hasLineCount(17);
    assertThat(finding.getAttempt().getTask()).isEqualTo(1);
    assertThat(finding.getRemedy()).contains("first frame");
  }

  @ParameterizedTest
  @CsvSource({
    "OUT_OF_MEMORY, heap, mapreduce.map.memory.mb",
    "TIMEOUT, silent, mapreduce.task.timeout",
    "DISK, full, disks of host-of-w1",
    "EXCEPTION, java.lang.ClassNotFoundException: A, -libjars",
    "EXCEPTION, subprocess failed with code 1, streaming script"
  })
  void theRemedyForAFailureFitsItsCause(Failure.Cause cause, String summary, String remedy) {
    fake.failWith(fake.failedMap(Failure.newBuilder().setCause(cause).setSummary(summary)));

    assertThat(only("failure").getRemedy()).contains(remedy);
  }

  @Test
  void aFailureWithoutACulpritGivesTheDiagnostics() {
    fake.job.setDiagnostics("Records were lost.").getSummaryBuilder().setState(JobState.JOB_FAILED);

    assertThat(only("failure").getDetail()).isEqualTo("Records were lost.");
  }

  @Test
  void failuresThatTheJobSurvivedAreMentioned() {
    fake.failedMap(Failure.newBuilder().setSummary("flaky"));

    assertThat(only("failed-attempts").getTitle()).isEqualTo("1 attempt failed, on 1 worker");
  }

  @Test
  void skewNamesThePartitionAndItsHottestKeys() {
    fake.reducer(10_000, MB);
    fake.reducer(1_000_000, 90 * MB).addHotKeysBuilder().setKey("N/A").setRecords(900_000);
    fake.reducer(10_000, MB);

    Finding finding = only("skew");

    assertThat(finding.getTitle()).startsWith("Partition 1 ");
    assertThat(finding.getDetail()).contains("N/A: 900,000 records (90%)");
    assertThat(finding.getRemedy()).contains("combiner");
  }

  @Test
  void skewWithoutAHotKeyPointsToThePartitioner() {
    fake.reducer(1_000_000, 90 * MB);
    fake.reducer(0, 0);

    assertThat(only("skew").getRemedy()).contains("partitioner");
  }

  @Test
  void skewInATinyJobDoesNotMatter() {
    fake.reducer(1000, 10_000);
    fake.reducer(1, 10);

    assertThat(findings()).isEmpty();
  }

  @Test
  void aReducerThatStillFetchesIsNotCompared() {
    fake.reducer(1_000_000, 90 * MB);
    fake.reducer(10, 100)
        .setState(AttemptState.ATTEMPT_RUNNING)
        .getPhasesBuilder(0)
        .setPhase(Phase.PHASE_FETCH);

    assertThat(findings()).isEmpty();
  }

  @Test
  void aSlowWorkerIsNamedEvenIfItsAttemptsLostTheirRaces() {
    fake.map("fast", 1_000, MB);
    fake.map("slow", 20_000, MB).getStatusBuilder().setState(AttemptState.ATTEMPT_KILLED);
    fake.map("slow", 20_000, MB).getStatusBuilder().setState(AttemptState.ATTEMPT_RUNNING);

    assertThat(only("slow-worker").getTitle()).isEqualTo("The worker slow is slow");
  }

  @Test
  void largeSplitsOrOneHardTaskDoNotMakeAWorkerSlow() {
    for (int task = 0; task < 4; task++) {
      fake.map("a", 1_000, MB);
      fake.map("b", task == 0 ? 60_000 : 1_000, MB);
      fake.map("c", 60_000, 60 * MB);
    }

    assertThat(findings()).isEmpty();
  }

  @Test
  void heavyGarbageCollectionNamesTheSettingOfItsKind() {
    count(fake.task(TaskKind.REDUCE, "w1", 10_000).getStatusBuilder(), "GC_TIME_MILLIS", 6_000);

    assertThat(only("garbage-collection").getDetail()).contains("60%");
    assertThat(only("garbage-collection").getRemedy()).contains("mapreduce.reduce.memory.mb");
  }

  @Test
  void heavySpillingIsFound() {
    AttemptStatus.Builder map = fake.map("w1", 100, MB).getStatusBuilder();
    count(
        map.setShuffle(ShuffleTotals.newBuilder().setRecords(200_000)), "SPILLED_RECORDS", 600_000);

    assertThat(only("spilling").getDetail()).contains("3 times");
  }

  @Test
  void aHugeUnsplittableFileIsNamedUnlessAllAreAlike() {
    fake.map("w1", 100, 2048 * MB).setSplitUnsplittable(true).setSplitDescription("big.gz");
    assertThat(only("unsplittable").getDetail()).contains("big.gz");

    fake.map("w1", 100, 2000 * MB).setSplitUnsplittable(true);
    assertThat(findings()).isEmpty();
  }

  private List<Finding> findings() {
    return Findings.explain(fake, fake.job.build()).getFindingsList();
  }

  private Finding only(String kind) {
    assertThat(findings()).extracting(Finding::getKind).containsExactly(kind);
    return findings().get(0);
  }

  private static void count(AttemptStatus.Builder attempt, String name, long value) {
    attempt
        .addCountersBuilder()
        .setName("org.apache.hadoop.mapreduce.TaskCounter")
        .addCountersBuilder()
        .setName(name)
        .setValue(value);
  }
}
