package dev.drover.client.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.WorkerReport.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DrainingTest {
  @ParameterizedTest
  @ValueSource(strings = {"One", "one-1", "10.0.0.1", "one.example"})
  void waitsForTheNamedHostAlone(String name) {
    Draining draining = Draining.of(name, cluster(State.DRAINING));

    assertThat(draining.isOver(cluster(State.DRAINING))).isFalse();
    assertThat(draining.isOver(cluster(State.DRAINED))).isTrue();
  }

  @Test
  void aLostWorkerIsNotCalledDrained() {
    Draining draining = Draining.of("one", cluster(State.DRAINING));

    assertThatThrownBy(() -> draining.isOver(cluster(State.LOST)))
        .hasMessageContaining("one-1 was lost");
  }

  /** Another host drains all the while, and an earlier worker of this one is long lost. */
  private static ClusterReport cluster(State state) {
    ClusterReport.Builder cluster = ClusterReport.newBuilder();
    cluster
        .addWorkersBuilder()
        .setWorkerId("one-1")
        .setState(state)
        .getInfoBuilder()
        .setHost("one")
        .setShuffleAddress("10.0.0.1")
        .addHostAliases("one.example");
    cluster
        .addWorkersBuilder()
        .setWorkerId("one-0")
        .setState(State.LOST)
        .getInfoBuilder()
        .setHost("one");
    cluster
        .addWorkersBuilder()
        .setWorkerId("two-1")
        .setState(State.DRAINING)
        .getInfoBuilder()
        .setHost("two");
    return cluster.build();
  }
}
