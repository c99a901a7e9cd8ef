package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Command;
import dev.drover.harness.TestCluster;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many short jobs leave nothing behind. {@code -Ddrover.soak.jobs} sets how many. */
@Tag("slow")
class SoakIT {
  private static final int JOBS = Integer.getInteger("drover.soak.jobs", 120);
  private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

  /** Room for pools that grow and shrink, and far less than one of anything for each job. */
  private static final int SPARE_HANDLES = 12;

  private static final long SPARE_HEAP_KB = 1024;
  private static final long SPARE_RESIDENT_KB = 96 << 10;

  private record Footprint(long liveHeapKb, long residentKb, long threads, long openFiles) {}

  @Test
  void memoryThreadsAndOpenFilesStayFlat(@TempDir Path folder) throws Exception {
    try (TestCluster cluster = TestCluster.builder().start()) {
      Map<String, ProcessHandle> processes = new LinkedHashMap<>();
      processes.put("child", runJobs(cluster, folder, JOBS / 2));
      processes.put("worker", cluster.worker(1));
      processes.put("JobTracker", cluster.jobTracker());
      Map<String, Footprint> halfway = new LinkedHashMap<>();
      processes.forEach((name, process) -> halfway.put(name, measure(process)));

      assertThat(runJobs(cluster, folder, JOBS - JOBS / 2))
          .as("one child serves every job")
          .isEqualTo(processes.get("child"));
      processes.forEach(
          (name, process) -> {
            Footprint before = halfway.get(name);
            Footprint after = measure(process);
            String figures =
                "%s after %d jobs: %s; halfway: %s".formatted(name, JOBS, after, before);
            System.out.println(figures);
            assertThat(after.liveHeapKb() - before.liveHeapKb())
                .as(figures)
                .isLessThan(SPARE_HEAP_KB);
            assertThat(after.residentKb() - before.residentKb())
                .as(figures)
                .isLessThan(SPARE_RESIDENT_KB);
            assertThat(after.threads() - before.threads()).as(figures).isLessThan(SPARE_HANDLES);
            assertThat(after.openFiles() - before.openFiles())
                .as(figures)
                .isLessThan(SPARE_HANDLES);
          });
    }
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

  private static Footprint measure(ProcessHandle process) {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    String histogram =
        Command.of(jcmd, process.pid(), "GC.class_histogram").run().requireSuccess().out();
    Path proc = Path.of("/proc", Long.toString(process.pid()));
    String status = Command.of("cat", proc.resolve("status")).run().requireSuccess().out();
    return new Footprint(
        number(LIVE_BYTES, histogram) >> 10,
        number(Pattern.compile("RssAnon:\\s+(\\d+)"), status),
        WorkerDisks.entries(proc.resolve("task")).count(),
        WorkerDisks.entries(proc.resolve("fd")).count());
  }

  private static long number(Pattern pattern, String text) {
    Matcher found = pattern.matcher(text);
    assertThat(found.find()).as(text).isTrue();
    return Long.parseLong(found.group(1));
  }
}
