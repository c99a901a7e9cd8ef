package dev.drover.product.faults;

import dev.drover.harness.TestCluster;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Looks into the scratch space of a cluster's workers. */
final class WorkerDisks {
  private WorkerDisks() {}

  /** The folders of one kind, such as outputs, one for each worker. */
  static List<Path> areas(TestCluster cluster, String area) {
    return entries(cluster.dataDir().resolve("tasktrackers"))
        .flatMap(worker -> entries(worker.resolve("scratch")))
        .map(run -> run.resolve(area))
        .toList();
  }

  /** What jobs and attempts have on disk; the cache and idle children's folders outlive them. */
  static List<Path> filesOfJobs(TestCluster cluster) {
    return Stream.of("jobs", "attempts", "outputs")
        .flatMap(area -> areas(cluster, area).stream())
        .flatMap(WorkerDisks::entries)
        .toList();
  }

  static List<Path> mapOutputs(TestCluster cluster) {
    return areas(cluster, "outputs").stream().flatMap(WorkerDisks::entries).sorted().toList();
  }

  static Path mapOutput(TestCluster cluster, Object attempt) {
    return mapOutputs(cluster).stream()
        .filter(file -> file.endsWith(attempt.toString()))
        .findAny()
        .orElseThrow();
  }

  /** None if the folder has just been deleted. */
  static Stream<Path> entries(Path folder) {
    File[] files = folder.toFile().listFiles();
    return files == null ? Stream.empty() : Arrays.stream(files).map(File::toPath);
  }
}
