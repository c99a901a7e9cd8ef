package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Processes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AttemptFaultsIT extends OnFaultCluster {
  @Test
  void anAttemptThatThrowsExitsOrIsKilledIsRetriedAndSaysWhy() throws Exception {
    Scenario run =
        scenario(3, 2)
            .at("m0_0", Step.SPAWN, Step.HOLD)
            .at("m1_0", Step.EXIT)
            .at("r1_0", Step.THROW)
            .submit();
    List<ProcessHandle> subprocesses = run.subprocesses(2);
    assertThat(subprocesses).hasSize(2).allMatch(Processes::isRunning);
    Processes.kill(run.jvmOf("m0_0"));

    run.expectRightOutput();
    assertThat(subprocesses).noneMatch(Processes::isRunning);
    assertThat(run.diagnosticsOf("m0_0")).contains("signal 9");
    assertThat(run.diagnosticsOf("m1_0")).contains("code 7", Step.EXCUSE);
    assertThat(run.diagnosticsOf("r1_0")).contains("IllegalStateException", Step.EXCUSE);
  }

  @Test
  void aTaskThatKeepsFailingIsTriedElsewhereThenFailsTheJobAndLeavesNoOutput() throws Exception {
    Scenario run =
        scenario(2, 0).set("mapreduce.map.maxattempts", 2).at("m1", Step.HOLD, Step.THROW).submit();
    run.awaitSuccessOf("m0_0");
    run.release("m1");

    assertThat(run.expectFailure()).contains(Step.EXCUSE);
    assertThat(run.reached()).filteredOn(point -> point.startsWith("m1")).hasSize(2);
    assertThat(run.workerPidOf("m1_1")).isNotEqualTo(run.workerPidOf("m1_0"));
  }

  @Test
  void theSubprocessesOfASuccessfulAttemptDieWithIt() throws Exception {
    Scenario run = scenario(1, 1).at("m0", Step.SPAWN, Step.HOLD).at("r0", Step.HOLD).submit();
    List<ProcessHandle> subprocesses = run.subprocesses(2);
    assertThat(subprocesses).hasSize(2);
    run.release("m0");
    eventually("they die", () -> subprocesses.stream().noneMatch(Processes::isRunning));
    run.release("r0");
    run.expectRightOutput();
  }

  @Test
  void killingAJobEndsItsProcessTreesEvenIfTheyAreStopped() throws Exception {
    Scenario run = scenario(1, 1).at("m0", Step.SPAWN, Step.HANG).submit();
    List<ProcessHandle> subprocesses = run.subprocesses(2);
    ProcessHandle jvm = run.jvmOf("m0_0");
    Processes.signal(jvm, "STOP");
    run.job.killJob();
    run.expectFailure();
    assertThat(subprocesses).hasSize(2).noneMatch(Processes::isRunning);
    assertThat(Processes.isRunning(jvm)).isFalse();
  }

  @Test
  @Tag("slow")
  void aSilentAttemptTimesOutWithItsStackWhileOneThatReportsProgressLivesOn() throws Exception {
    Scenario run =
        scenario(2, 1)
            .set("mapreduce.task.timeout", 2000)
            .at("m0", Step.HOLD)
            .at("m1_0", Step.HANG)
            .submit();
    eventually("it times out", () -> !run.diagnosticsOf("m1_0").isEmpty());
    run.release("m0");

    run.expectRightOutput();
    assertThat(run.diagnosticsOf("m1_0")).contains("mapreduce.task.timeout", "hangInSilence");
    assertThat(run.reached()).doesNotContain("m0_1");
  }

  /** Every JVM here reserves gigabytes of address space, and the sound attempts are not killed. */
  @Test
  @Tag("slow")
  void anAttemptThatFillsItsHeapOrHoldsTooMuchResidentMemoryIsRetried() throws Exception {
    Scenario run =
        scenario(3, 1)
            .memoryMb(100)
            .set("mapred.child.java.opts", "-XX:MaxDirectMemorySize=1g")
            .at("m0_0", Step.FILL_NATIVE_MEMORY, Step.HOLD)
            .at("m1_0", Step.SPAWN_MEMORY_HOG, Step.HOLD)
            .at("m2_0", Step.FILL_HEAP)
            .submit();

    run.expectRightOutput();
    assertThat(run.diagnosticsOf("m0_0")).contains("JVM held", "mapreduce.map.memory.mb");
    assertThat(run.diagnosticsOf("m1_0")).contains("subprocesses held");
    assertThat(run.diagnosticsOf("m2_0")).contains("OutOfMemoryError");
  }

  @Test
  void aJvmThatCannotStartFailsTheJobWithItsComplaint() throws Exception {
    Scenario run = scenario(1, 1).set("mapreduce.reduce.java.opts", "-XX:+NoSuchOption").submit();
    assertThat(run.expectFailure()).contains("JVM options", "NoSuchOption");
  }

  @Test
  void tooManyCountersFailTheJobAndNameTheLimit() throws Exception {
    Scenario run =
        scenario(1, 0)
            .set("mapreduce.map.maxattempts", 1)
            .at("m0", Step.USE_TOO_MANY_COUNTERS)
            .submit();
    assertThat(run.expectFailure()).contains("mapreduce.job.counters.max", "per customer");
  }

  @Test
  void logsStopGrowingAtTheirLimitAndTheTaskGoesOn() throws Exception {
    Scenario run = scenario(1, 1).at("m0", Step.CHATTER).submit();
    run.expectRightOutput();
    Path logs =
        WorkerDisks.entries(CLUSTER.dataDir().resolve("logs/attempts"))
            .map(worker -> worker.resolve(run.job.getJobID() + "/" + run.attempt("m0_0")))
            .filter(Files::exists)
            .findAny()
            .orElseThrow();
    for (String log : List.of("syslog", "stdout", "stderr")) {
      assertThat(Files.size(logs.resolve(log)) >> 10)
          .as(log)
          .isBetween(LOG_LIMIT_KB - 2L, LOG_LIMIT_KB + 1L);
    }
  }
}
