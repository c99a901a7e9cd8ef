package dev.drover.product.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two workers that reach each other only through {@link Relay}s. */
@Tag("slow")
@Timeout(300)
class NetworkFaultsIT {
  private static final List<Relay> RELAYS = new ArrayList<>();
  private static TestCluster cluster;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    cluster =
        Clusters.impatient().workers(2).set("drover.tasktracker.address", Relay.ADDRESS).start();
    for (int port : Clusters.workerPorts(cluster, "shuffle")) {
      RELAYS.add(new Relay(port));
    }
    assertThat(RELAYS).hasSize(2);
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
    for (Relay relay : RELAYS) {
      relay.close();
    }
  }

  @Test
  void aBitFlippedOnTheWireIsFetchedAgainAndNothingRunsTwice() throws Exception {
    RELAYS.forEach(relay -> relay.flipOneBitAfter(5000));
    Scenario run = oneMapOnEachWorker();
    run.expectRightOutput();
    assertThat(RELAYS).anyMatch(Relay::hasFlipped);
    assertThat(run.reached()).allMatch(point -> point.endsWith("_0"));
    RELAYS.forEach(relay -> relay.flipOneBitAfter(-1));
  }

  @Test
  void workersThatCannotReachEachOtherAreNamedAndTheWorkIsMoved() throws Exception {
    RELAYS.forEach(relay -> relay.setCut(true));
    try {
      Scenario run = oneMapOnEachWorker();
      run.expectRightOutput();
      assertThat(run.diagnosticsOf("m0_0") + run.diagnosticsOf("m1_0") + run.diagnosticsOf("r0_0"))
          .contains("tasktracker-1", "tasktracker-2");
    } finally {
      RELAYS.forEach(relay -> relay.setCut(false));
    }
  }

  @Test
  void garbageAndSilentClientsOnEveryPortLeaveTheDaemonsServing() throws Exception {
    List<Integer> ports = new ArrayList<>(Clusters.workerPorts(cluster, "shuffle"));
    ports.addAll(Clusters.workerPorts(cluster, "metrics"));
    ports.add(cluster.statusLink().getPort());
    String tracker = Files.readString(cluster.dataDir().resolve("run/jobtracker.address")).strip();
    ports.add(Integer.valueOf(tracker.substring(tracker.lastIndexOf(':') + 1)));
    assertThat(ports).hasSize(6);

    Random random = new Random(11);
    List<Socket> lingering = new ArrayList<>();
    try {
      for (int port : ports) {
        for (int size : new int[] {0, 1, 3, 9, 24, 100, 5000, 70_000}) {
          lingering.add(new Socket(InetAddress.getLoopbackAddress(), port));
          sendGarbage(lingering.get(lingering.size() - 1), size, random);
        }
      }
      oneMapOnEachWorker().expectRightOutput();
      assertThat(Clusters.get(cluster.statusLink().getPort(), "/health").statusCode())
          .isEqualTo(200);
      for (int port : Clusters.workerPorts(cluster, "metrics")) {
        assertThat(Clusters.get(port, "/health").statusCode()).isEqualTo(200);
      }
    } finally {
      for (Socket socket : lingering) {
        socket.close();
      }
    }
  }

  private Scenario oneMapOnEachWorker() throws Exception {
    Scenario run = new Scenario(cluster, folder, 2, 1).at("m", Step.HOLD).submit();
    assertThat(run.workerPidOf("m0_0")).isNotEqualTo(run.workerPidOf("m1_0"));
    run.release("m");
    return run;
  }

  private static void sendGarbage(Socket socket, int size, Random random) throws IOException {
    byte[] garbage = new byte[size];
    random.nextBytes(garbage);
    try {
      socket.getOutputStream().write(garbage);
    } catch (SocketException hungUp) {
      // The daemon need not listen to the end.
    }
  }
}
