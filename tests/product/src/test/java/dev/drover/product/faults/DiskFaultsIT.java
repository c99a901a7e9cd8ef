package dev.drover.product.faults;

import static dev.drover.product.faults.Scenario.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One worker with two disks. */
@Tag("slow")
@Timeout(300)
class DiskFaultsIT {
  @TempDir static Path folder;
  private static TestCluster cluster;
  private static List<Path> disks;

  @BeforeAll
  static void start() {
    disks = List.of(folder.resolve("disk1"), folder.resolve("disk2"));
    cluster =
        Clusters.impatient()
            .set("mapreduce.cluster.local.dir", disks.get(0) + ", " + disks.get(1))
            .start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aDiskThatFailsMidwayIsLeftOutAndItsMapOutputMadeAgain() throws Exception {
    Scenario run = scenario(5).at("m4_0", Step.HOLD).submit();
    run.awaitPoint("m4_0");
    for (Path disk : disks) {
      assertThat(outputs(disk)).isNotEmptyDirectory();
    }
    fail(disks.get(0));
    try {
      run.release("m4_0");
      run.expectRightOutput();
    } finally {
      repair(disks.get(0));
    }
  }

  @Test
  void aWriteThatFindsTheDiskFullFailsOnlyItsAttempt() throws Exception {
    Scenario run = scenario(1).at("m0_0", Step.HOLD).submit();
    run.awaitPoint("m0_0");
    for (Path disk : disks) {
      Path file = outputs(disk).resolve(run.attempt("m0_0").toString());
      Files.createSymbolicLink(file, Path.of("/dev/full"));
    }
    run.release("m0_0");
    run.expectRightOutput();
    assertThat(run.diagnosticsOf("m0_0")).contains("No space left");
    for (Path disk : disks) {
      Files.deleteIfExists(outputs(disk).resolve(run.attempt("m0_0").toString()));
    }
  }

  @Test
  void aWorkerWithoutADiskSaysSoAndWorksAgainOnceOneIsBack() throws Exception {
    for (Path disk : disks) {
      fail(disk);
    }
    eventually(
        "the worker is shown as unhealthy",
        () -> cluster.drover("cluster", "status").text().contains("No scratch disk is usable"));
    int port = Clusters.workerPorts(cluster, "metrics").get(0);
    assertThat(Clusters.get(port, "/health").statusCode()).isEqualTo(503);
    Scenario run = scenario(1).submit();
    assertThat(cluster.drover("job", "explain", run.job.getJobID()).text()).contains("No worker");
    for (Path disk : disks) {
      repair(disk);
    }
    run.expectRightOutput();
    assertThat(Clusters.get(port, "/health").statusCode()).isEqualTo(200);
    assertThat(Clusters.get(port, "/metrics").body())
        .containsPattern("drover_tasktracker_attempts_total\\{outcome=\"succeeded\"} [1-9]")
        .containsPattern("drover_tasktracker_disk_free_bytes\\{disk=\"1\"} [1-9]");
  }

  private static Scenario scenario(int maps) throws IOException {
    return new Scenario(cluster, folder, maps, 1).reducersWaitForAllMaps();
  }

  /** A file in the folder's place stops even root, where taking permissions away would not. */
  private static void fail(Path disk) throws IOException {
    Path wreck = Files.createTempDirectory(folder, "wreck").resolve("disk");
    Files.move(disk, wreck);
    Files.createFile(disk);
  }

  private static void repair(Path disk) throws IOException {
    Files.delete(disk);
    eventually("the disk is in use again", () -> Files.exists(outputs(disk)));
  }

  private static Path outputs(Path disk) {
    return WorkerDisks.entries(disk)
        .flatMap(WorkerDisks::entries)
        .findAny()
        .orElse(disk)
        .resolve("outputs");
  }
}
