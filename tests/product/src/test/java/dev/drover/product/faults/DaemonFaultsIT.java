package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Processes;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DaemonFaultsIT extends OnFaultCluster {
  @Test
  void aKilledJobTrackerAdoptsRunningWorkAndItsClientReconnects() throws Exception {
    Scenario run = scenario(3, 2).at("m1", Step.HOLD).at("m2", Step.HOLD).submit();
    FutureTask<Boolean> client = new FutureTask<>(() -> run.job.waitForCompletion(true));
    run.awaitSuccessOf("m0_0");
    run.awaitPoint("m1_0");
    run.awaitPoint("m2_0");
    new Thread(client).start();

    Processes.kill(CLUSTER.jobTracker());
    run.release("m1");
    CLUSTER.start();
    run.release("m2");

    assertThat(client.get()).isTrue();
    run.expectRightOutput();
    assertThat(run.reached())
        .filteredOn(point -> point.startsWith("m"))
        .containsExactly("m0_0", "m1_0", "m2_0");
  }

  @Test
  @Tag("slow")
  void aKilledWorkersMapsRunAgainAndItsRestartClearsUpAfterIt() throws Exception {
    Scenario run =
        scenario(3, 1)
            .reducersWaitForAllMaps()
            .at("m0_0", Step.HOLD)
            .at("m2_0", Step.SPAWN, Step.HOLD)
            .submit();
    List<ProcessHandle> subprocesses = run.subprocesses(2);
    ProcessHandle jvm = run.jvmOf("m2_0");
    assertThat(run.workerPidOf("m1_0")).isEqualTo(run.workerPidOf("m2_0"));

    Processes.kill(run.workerOf("m2_0"));
    eventually("the child follows its worker", () -> !Processes.isRunning(jvm));
    run.release("m0_0");
    run.expectRightOutput();
    assertThat(run.reached()).contains("m1_1", "m2_1");

    CLUSTER.start();
    assertThat(subprocesses).hasSize(2).noneMatch(Processes::isRunning);
  }

  @Test
  @Tag("slow")
  void aWorkerBackFromAPauseCannotCommitItsStaleWork() throws Exception {
    Scenario run = scenario(1, 1).at("r0_0", Step.HOLD).at("r0_1", Step.HOLD).submit();
    ProcessHandle worker = run.workerOf("r0_0");
    ProcessHandle stale = run.jvmOf("r0_0");
    Processes.signal(worker, "STOP");
    try {
      run.awaitPoint("r0_1");
      run.release("r0_0");
    } finally {
      Processes.signal(worker, "CONT");
    }
    eventually("the stale attempt is killed", () -> !Processes.isRunning(stale));
    run.release("r0_1");

    run.expectRightOutput();
    assertThat(run.reached()).contains("t0_1").doesNotContain("t0_0");
    Scenario later = scenario(2, 1).at("m", Step.HOLD).submit();
    assertThat(List.of(later.workerOf("m0_0"), later.workerOf("m1_0"))).contains(worker);
  }

  @Test
  @Tag("slow")
  void aStragglerIsOvertakenByASpeculativeAttempt() throws Exception {
    Scenario run = scenario(4, 1).set("mapreduce.map.speculative", true).at("m0_0", Step.HOLD);
    run.submit().expectRightOutput();
    assertThat(run.workerPidOf("m0_1")).isNotEqualTo(run.workerPidOf("m0_0"));
  }
}
