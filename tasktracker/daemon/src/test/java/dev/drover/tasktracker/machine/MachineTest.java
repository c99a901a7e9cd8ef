package dev.drover.tasktracker.machine;

import static dev.drover.protocol.settings.TaskTrackerSettings.ADDRESS;
import static dev.drover.protocol.settings.TaskTrackerSettings.CORES;
import static dev.drover.protocol.settings.TaskTrackerSettings.MEMORY_MB;
import static dev.drover.protocol.settings.TaskTrackerSettings.RACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MachineTest {
  private static final Settings DEFAULTS = new Settings(Map.of());

  /** Debian maps a machine's own name to this address. */
  private static final WorkerSecurity OWN_NAME =
      new WorkerSecurity(
          new HostAndPort("127.0.1.1", 1), new Credential("w", "t", null, null), null);

  @Test
  void workersShareTheMachineButEachCanRunADefaultTask() {
    assertThat(Machine.sized(DEFAULTS, 1).get(CORES))
        .isEqualTo(Runtime.getRuntime().availableProcessors());
    Settings crowded = Machine.sized(DEFAULTS, 100_000);
    assertThat(crowded.get(CORES)).isEqualTo(1);
    assertThat(crowded.get(MEMORY_MB)).isEqualTo(1024);
  }

  @Test
  void whatIsSetIsNotDivided() {
    Settings settings =
        DEFAULTS.with(CORES, 7).with(MEMORY_MB, 512).with(RACK, "/r2").with(ADDRESS, "storage-lan");
    WorkerInfo info = Machine.describe(Machine.sized(settings, 3), OWN_NAME);
    assertThat(info.getCores()).isEqualTo(7);
    assertThat(info.getMemoryMb()).isEqualTo(512);
    assertThat(info.getRack()).isEqualTo("/r2");
    assertThat(info.getShuffleAddress()).isEqualTo("storage-lan");
  }

  @Test
  void aOneMachineClusterAdvertisesLoopbackAndIsLocalToLocalFiles() {
    WorkerInfo info = Machine.describe(DEFAULTS, OWN_NAME);
    assertThat(info.getShuffleAddress()).isEqualTo("127.0.0.1");
    assertThat(info.toBuilder().addHostAliases(info.getHost()).getHostAliasesList())
        .contains("localhost");
  }
}
