package dev.drover.jobtracker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobRecord;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SimulationTest {
  private static final long FIRST = Long.getLong("simulation.first", 0);
  private static final long SEEDS = Long.getLong("simulation.seeds", 1000);

  @Test
  void everySeedKeepsTheInvariantsAndEndsItsJobs() {
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      assertThat(Simulation.run(seed)).isNotEmpty();
    }
  }

  @Test
  void aSeedReplaysExactly() {
    for (long seed = 0; seed < 20; seed++) {
      assertThat(Simulation.run(seed)).isEqualTo(Simulation.run(seed));
    }
  }

  @Test
  void theFaultsReachEveryKindOfRecordAndLoss() {
    Set<JobRecord.ChangeCase> kinds = EnumSet.of(JobRecord.ChangeCase.CHANGE_NOT_SET);
    Set<Failure.Cause> causes = EnumSet.noneOf(Failure.Cause.class);
    boolean speculated = false;
    for (long seed = 0; seed < 100; seed++) {
      List<JobRecord> records = Simulation.run(seed);
      for (JobRecord record : records) {
        kinds.add(record.getChangeCase());
        causes.add(record.getOutputLost().getReason().getCause());
        speculated |= record.getLaunched().getSpeculative();
      }
    }
    assertThat(kinds).containsExactlyInAnyOrder(JobRecord.ChangeCase.values());
    assertThat(causes).contains(Failure.Cause.FETCH, Failure.Cause.WORKER_LOST);
    assertThat(speculated).isTrue();
  }
}
