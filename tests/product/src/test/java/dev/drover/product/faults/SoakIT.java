package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.TestCluster;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many short jobs leave nothing behind. {@code -Ddrover.soak.jobs} sets how many. */
@Tag("slow")
class SoakIT {
  private static final int JOBS = Integer.getInteger("drover.soak.jobs", 120);

  /** Room for pools that grow and shrink, and far less than one of anything for each job. */
  private static final int SPARE_HANDLES = 12;

  private static final long SPARE_HEAP_KB = 1024;

  /** A JVM goes on touching new pages of its heap, and compiling, long after it has started. */
  private static final long SPARE_RESIDENT_KB = 96 << 10;

  @Test
  void memoryThreadsAndOpenFilesStayFlat(@TempDir Path folder) throws Exception {
    // The serial collector otherwise leaves dead space in place, disguised as int arrays.
    try (TestCluster cluster =
        TestCluster.builder()
            .set("drover.tasktracker.children.jvm.options", "-XX:MarkSweepDeadRatio=0")
            .start()) {
      Map<String, ProcessHandle> processes = new LinkedHashMap<>();
      processes.put("child", runJobs(cluster, folder, JOBS / 2));
      processes.put("worker", cluster.worker(1));
      processes.put("JobTracker", cluster.jobTracker());
      Map<String, Footprint> halfway = new LinkedHashMap<>();
      processes.forEach((name, process) -> halfway.put(name, Footprint.of(process)));

      assertThat(runJobs(cluster, folder, JOBS - JOBS / 2))
          .as("one child serves every job")
          .isEqualTo(processes.get("child"));
      SoftAssertions all = new SoftAssertions();
      processes.forEach((name, now) -> expectFlat(all, name, halfway.get(name), Footprint.of(now)));
      all.assertAll();
    }
  }

  private static void expectFlat(
      SoftAssertions all, String name, Footprint before, Footprint after) {
    String figures =
        "%s after %d jobs: %s; halfway: %s; grown most: %s"
            .formatted(name, JOBS, after, before, after.grownMostSince(before));
    System.out.println(figures);
    all.assertThat(after.liveHeapKb() - before.liveHeapKb()).as(figures).isLessThan(SPARE_HEAP_KB);
    all.assertThat(after.residentKb() - before.residentKb())
        .as(figures)
        .isLessThan(SPARE_RESIDENT_KB);
    all.assertThat(after.threads() - before.threads()).as(figures).isLessThan(SPARE_HANDLES);
    all.assertThat(after.openFiles() - before.openFiles()).as(figures).isLessThan(SPARE_HANDLES);
  }

  /** Returns the child that ran the last one. */
  private static ProcessHandle runJobs(TestCluster cluster, Path folder, int count)
      throws Exception {
    ProcessHandle child = null;
    for (int done = 0; done < count; done++) {
      Scenario run = new Scenario(cluster, folder, 1, 1).set(ScriptedSort.RECORDS, 20).submit();
      run.expectRightOutput();
      child = run.jvmOf("r0_0");
    }
    eventually("the jobs' files are deleted", () -> WorkerDisks.filesOfJobs(cluster).isEmpty());
    return child;
  }
}
