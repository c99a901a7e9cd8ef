package dev.drover.product.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Command;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Processes;
import dev.drover.harness.Product;
import dev.drover.harness.RunningCommand;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starting and stopping a cluster on one machine. */
class LocalClusterIT {
  @TempDir Path folder;

  @Test
  void startsWhatIsMissingAndStopsLeavingNothing() throws IOException {
    try (TestCluster cluster = TestCluster.builder().workers(2).start()) {
      ProcessHandle tracker = cluster.jobTracker();
      ProcessHandle first = cluster.worker(1);
      Processes.kill(cluster.worker(2));

      assertThat(cluster.script("start-cluster.sh", "--workers", 2).run().requireSuccess().out())
          .containsPattern("jobtracker +already running \\(pid " + tracker.pid())
          .containsPattern("tasktracker-1 +already running \\(pid " + first.pid())
          .containsPattern("tasktracker-2 +started");
      countWords(cluster, "clustered");
      assertThat(listeningAddresses(cluster.processes()))
          .hasSizeGreaterThanOrEqualTo(4)
          .allMatch(address -> address.contains("0100007F:"));
      assertThat(cluster.children()).isNotEmpty();

      cluster.stop();

      assertThat(cluster.processes()).isEmpty();
      countWords(cluster, "embedded");
    }
  }

  @Test
  void aPortInUseIsOneMessageAndLeavesNothingRunning() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        TestCluster cluster =
            TestCluster.builder().set("drover.jobtracker.port", taken.getLocalPort()).prepare()) {
      assertRefused(cluster, "drover.jobtracker.port", Integer.toString(taken.getLocalPort()));
    }
  }

  @Test
  void aMalformedSettingIsOneMessageAndTheDoctorAlsoSuggestsSpellings() throws IOException {
    try (TestCluster cluster =
        TestCluster.builder()
            .set("drover.tasktracker.cores", "many")
            .set("drover.web.prot", 1)
            .prepare()) {
      assertRefused(cluster, "drover.tasktracker.cores", "'many'");

      CommandResult doctor = cluster.drover("doctor");

      assertThat(doctor.exitCode()).isEqualTo(1);
      assertThat(doctor.text())
          .contains("'many'", "Did you mean drover.web.port?", "Found 2 problems");
    }
  }

  @Test
  void aStalePidFileNeverStopsTheProcessThatNowHasItsId() throws IOException {
    try (TestCluster cluster = TestCluster.builder().prepare();
        RunningCommand bystander = Command.of("cat").start()) {
      Path pidFile =
          Files.createDirectories(cluster.dataDir().resolve("run")).resolve("jobtracker.pid");
      Files.writeString(pidFile, bystander.process().pid() + "\n");

      cluster.stop();

      assertThat(bystander.process().isAlive()).isTrue();
      assertThat(pidFile).doesNotExist();
    }
  }

  private static void assertRefused(TestCluster cluster, String... words) {
    CommandResult start = cluster.script("start-cluster.sh").run();

    assertThat(start.exitCode()).isEqualTo(1);
    assertThat(start.text().lines()).singleElement().asString().contains(words);
    assertThat(cluster.processes()).isEmpty();
    assertThat(cluster.dataDir().resolve("run/jobtracker.address")).doesNotExist();
  }

  private void countWords(TestCluster cluster, String output) throws IOException {
    Path input = Files.writeString(folder.resolve("text"), "b a b\n");
    cluster
        .drover("jar", Product.exampleJar("wordcount"), input, folder.resolve(output))
        .requireSuccess();
    assertThat(JobOutput.lines(folder.resolve(output))).containsExactly("a\t1", "b\t2");
  }

  /** From the kernel's tables, which give each address in hexadecimal with its bytes reversed. */
  private static List<String> listeningAddresses(List<ProcessHandle> processes) throws IOException {
    Set<String> sockets = new HashSet<>();
    for (ProcessHandle process : processes) {
      sockets.addAll(
          Command.of("find", "/proc/" + process.pid() + "/fd", "-printf", "%l\\n")
              .run()
              .out()
              .lines()
              .toList());
    }
    List<String> rows = new ArrayList<>(Files.readAllLines(Path.of("/proc/net/tcp")));
    Path version6 = Path.of("/proc/net/tcp6");
    rows.addAll(Files.exists(version6) ? Files.readAllLines(version6) : List.of());
    return rows.stream()
        .map(row -> row.strip().split(" +"))
        .filter(row -> row[3].equals("0A") && sockets.contains("socket:[" + row[9] + "]"))
        .map(row -> row[1])
        .toList();
  }
}
