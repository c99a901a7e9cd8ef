package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;

import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests that share one impatient cluster of two one-core workers. Each leaves the daemons running,
 * and is checked to have left nothing on their disks.
 */
@Timeout(300)
abstract class OnFaultCluster {
  static final int LOG_LIMIT_KB = 256;
  static final TestCluster CLUSTER =
      Clusters.impatient().workers(2).set("drover.tasktracker.log.limit.kb", LOG_LIMIT_KB).start();

  @TempDir Path folder;
  private final List<Scenario> scenarios = new ArrayList<>();

  Scenario scenario(int maps, int reduces) throws IOException {
    Scenario scenario = new Scenario(CLUSTER, folder, maps, reduces);
    scenarios.add(scenario);
    return scenario;
  }

  @AfterEach
  void nothingIsLeftOnDisk() throws IOException {
    for (Scenario scenario : scenarios) {
      if (!scenario.job.isComplete()) {
        scenario.job.killJob();
      }
    }
    eventually("the jobs' files are deleted", () -> WorkerDisks.filesOfJobs(CLUSTER).isEmpty());
  }
}
