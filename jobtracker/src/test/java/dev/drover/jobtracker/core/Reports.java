package dev.drover.jobtracker.core;

import dev.drover.jobtracker.simulation.JobPlan;
import dev.drover.jobtracker.simulation.World;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import java.util.List;

/** Short ways into reports. */
final class Reports {
  private Reports() {}

  static JobState state(JobReport job) {
    return job.getSummary().getState();
  }

  static long counter(JobReport job, String name) {
    return job.getCountersList().stream()
        .flatMap(group -> group.getCountersList().stream())
        .filter(counter -> counter.getName().equals(name))
        .mapToLong(Counter::getValue)
        .sum();
  }

  /** Why those of the job's attempts that did not succeed ended. */
  static List<String> reasons(World world, JobPlan plan) {
    return world.endedAttempts(plan).stream()
        .filter(attempt -> attempt.getStatus().hasFailure())
        .map(attempt -> attempt.getStatus().getFailure().getSummary())
        .toList();
  }
}
