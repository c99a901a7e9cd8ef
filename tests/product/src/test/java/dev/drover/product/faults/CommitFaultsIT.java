package dev.drover.product.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Processes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CommitFaultsIT extends OnFaultCluster {
  private static final String ALGORITHM = "mapreduce.fileoutputcommitter.algorithm.version";

  @Test
  void aTaskThatDiesWhileCommittingIsCommittedAgainWithoutDuplicates() throws Exception {
    Scenario run = scenario(1, 2).at("t1_0", Step.HALT).submit();
    run.expectRightOutput();
    assertThat(run.reached()).contains("t1_1");
  }

  @Test
  @Tag("slow")
  void aTaskCommitThatIsNotAtomicIsNeverRetried() throws Exception {
    Scenario run = scenario(1, 1).set(ALGORITHM, 2).at("t0_0", Step.HALT).submit();
    assertThat(run.expectFailureLeavingOutput()).containsIgnoringCase("commit");
    assertThat(run.reached()).doesNotContain("t0_1");
  }

  @Test
  void aJobCommitThatCannotBeRepeatedIsNot() throws Exception {
    Scenario run = scenario(1, 1).at("j0_0", Step.HALT).submit();
    assertThat(run.expectFailure()).containsIgnoringCase("commit");
    assertThat(run.reached()).doesNotContain("j0_1");
  }

  @Test
  @Tag("slow")
  void aJobCommitThatCanBeRepeatedIs() throws Exception {
    Scenario run = scenario(1, 1).set(ALGORITHM, 2).at("j0_0", Step.HALT).submit();
    run.expectRightOutput();
    assertThat(run.reached()).contains("j0_1");
  }

  @Test
  @Tag("slow")
  void aJobTrackerKilledDuringJobCommitCommitsOnce() throws Exception {
    Scenario run = scenario(1, 1).at("j", Step.HOLD).submit();
    run.awaitPoint("j0_0");
    Processes.kill(CLUSTER.jobTracker());
    run.release("j");
    CLUSTER.start();
    run.expectRightOutput();
    assertThat(run.reached()).doesNotContain("j0_1");
  }
}
