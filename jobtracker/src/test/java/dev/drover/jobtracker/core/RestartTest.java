package dev.drover.jobtracker.core;

import static dev.drover.jobtracker.core.Reports.counter;
import static dev.drover.jobtracker.core.Reports.state;
import static dev.drover.protocol.message.JobState.JOB_FAILED;
import static dev.drover.protocol.message.JobState.JOB_SUCCEEDED;
import static dev.drover.protocol.message.TaskKind.JOB_COMMIT;
import static dev.drover.protocol.message.TaskKind.MAP;
import static dev.drover.protocol.message.TaskKind.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.jobtracker.simulation.JobPlan;
import dev.drover.jobtracker.simulation.SimulatedWorker;
import dev.drover.jobtracker.simulation.World;
import dev.drover.protocol.message.JobReport;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartTest {
  private final World world = new World();
  private final SimulatedWorker a = world.addWorker("a", 2);

  @Test
  void finishedTasksStayFinishedAndRunningOnesAreAdopted() {
    JobPlan plan = world.submit(world.newJob(5, 2).taking(id -> 4000));
    for (int crash = 0; crash < 4; crash++) {
      world.runFor(3000);
      world.tracker.crashFor(1500);
    }
    JobReport job = world.await(plan);

    assertThat(state(job)).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.launches(plan, MAP)).hasSize(5);
    assertThat(world.launches(plan, REDUCE)).hasSize(2);
  }

  @Test
  void aCrashAtAnyMomentNeitherRepeatsNorFailsACommit() {
    for (int moment = 3; moment < 200; moment++) {
      World fresh = new World();
      fresh.addWorker("a", 1);
      JobPlan plan = fresh.submit(fresh.newJob(1, 1).taking(id -> 9).committer(false, false, 20));
      fresh.runFor(moment);
      fresh.tracker.crashFor(100);

      assertThat(state(fresh.await(plan)))
          .as("after a crash at %d ms", moment)
          .isEqualTo(JOB_SUCCEEDED);
      assertThat(fresh.launches(plan, JOB_COMMIT)).hasSize(1);
    }
  }

  @Test
  void aJobCommitLostWithItsWorkerIsRepeatedOnlyIfItCanBe() {
    for (boolean repeatable : List.of(true, false)) {
      JobPlan plan = world.submit(world.newJob(1, 0).committer(true, repeatable, 5000));
      world.runUntil(() -> world.hasLaunched(plan.attempt(JOB_COMMIT, 0, 0)));
      world.tracker.crashFor(100);
      a.crash();
      a.start();
      JobReport job = world.await(plan);

      assertThat(state(job)).isEqualTo(repeatable ? JOB_SUCCEEDED : JOB_FAILED);
      assertThat(world.launches(plan, JOB_COMMIT)).hasSize(repeatable ? 2 : 1);
      assertThat(job.getDiagnostics().contains("Part of the output may be visible"))
          .isNotEqualTo(repeatable);
    }
  }

  @Test
  void neitherAPauseNorAJumpOfTheClockExpiresAWorker() {
    JobPlan plan = world.submit(world.newJob(2, 0).taking(id -> 200_000));
    world.runFor(1000);
    world.tracker.freezeFor(120_000);
    world.runFor(125_000);
    world.tracker.jumpClock(86_400_000);
    world.runFor(1000);
    world.tracker.jumpClock(-2 * 86_400_000);

    assertThat(counter(world.await(plan), "TOTAL_LAUNCHED_MAPS")).isEqualTo(2);
  }
}
