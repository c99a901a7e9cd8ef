package dev.drover.admin.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.message.WorkerReport.State;
import org.junit.jupiter.api.Test;

class RegistrationsTest {
  @Test
  void aWorkerThatResumesADrainIsNotPassedOffAsServing() {
    assertThat(describe(State.ACTIVE)).isEqualTo("2 cores, 4096 MB");
    assertThat(describe(State.DRAINING)).endsWith("is being drained and will shut down");
    assertThatThrownBy(() -> describe(State.DRAINED)).hasMessageContaining("Start it again");
  }

  private static String describe(State state) {
    return Registrations.describe(
        WorkerReport.newBuilder()
            .setState(state)
            .setInfo(WorkerInfo.newBuilder().setCores(2).setMemoryMb(4096))
            .build());
  }
}
