package dev.drover.jobtracker.core;

import static dev.drover.jobtracker.core.Reports.counter;
import static dev.drover.jobtracker.core.Reports.reasons;
import static dev.drover.jobtracker.core.Reports.state;
import static dev.drover.protocol.message.JobState.JOB_FAILED;
import static dev.drover.protocol.message.JobState.JOB_KILLED;
import static dev.drover.protocol.message.JobState.JOB_SUCCEEDED;
import static dev.drover.protocol.message.TaskKind.JOB_ABORT;
import static dev.drover.protocol.message.TaskKind.JOB_COMMIT;
import static dev.drover.protocol.message.TaskKind.JOB_SETUP;
import static dev.drover.protocol.message.TaskKind.MAP;
import static dev.drover.protocol.message.TaskKind.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.jobtracker.simulation.JobPlan;
import dev.drover.jobtracker.simulation.SimulatedWorker;
import dev.drover.jobtracker.simulation.World;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.JobReport;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobLifeCycleTest {
  private final World world = new World();
  private final SimulatedWorker a = world.addWorker("a", 2);
  private final SimulatedWorker b = world.addWorker("b", 2);

  @Test
  void aHealthyJobRunsEachTaskOnceAndWaitsForNoTimer() {
    long start = world.timeline.now();
    JobReport job =
        world.run(world.newJob(4, 2).taking(id -> 0).tasks(task -> task.setSpeculative(true)));

    assertThat(state(job)).isEqualTo(JOB_SUCCEEDED);
    assertThat(counter(job, "TOTAL_LAUNCHED_MAPS")).isEqualTo(4);
    assertThat(counter(job, "TOTAL_LAUNCHED_REDUCES")).isEqualTo(2);
    assertThat(job.getEventCount()).isEqualTo(6);
    assertThat(world.timeline.now() - start).as("simulated milliseconds").isLessThan(150);
  }

  @Test
  void jobsWithoutMapsOrWithoutAnyTaskSucceed() {
    JobPlan noMaps = world.newJob(0, 2);
    JobPlan nothing = world.newJob(0, 0);

    assertThat(state(world.run(noMaps))).isEqualTo(JOB_SUCCEEDED);
    assertThat(state(world.run(nothing))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.launches(noMaps, REDUCE)).hasSize(2);
    assertThat(world.launches(nothing, JOB_COMMIT)).hasSize(1);
  }

  @Test
  void aFailedAttemptIsTriedAgainElsewhere() {
    JobPlan plan = world.newJob(1, 0).failing(id -> id.getKind() == MAP && id.getAttempt() == 0);
    JobReport job = world.run(plan);

    assertThat(state(job)).isEqualTo(JOB_SUCCEEDED);
    assertThat(counter(job, "NUM_FAILED_MAPS")).isEqualTo(1);
    assertThat(world.launches(plan, MAP)).map(world::workerOf).containsExactly(a, b);
  }

  @Test
  void aRetryGoesBackToAnIdleWorkerRatherThanWaitLongButNotItsLastAttempt() {
    JobPlan plan =
        world
            .newJob(2, 0)
            .tasks(task -> task.setCores(2))
            .taking(id -> id.getTask() == 1 ? 100_000 : 300)
            .failing(id -> id.getKind() == MAP && id.getTask() == 0 && id.getAttempt() < 3);

    assertThat(state(world.run(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.launches(plan, MAP))
        .filteredOn(id -> id.getTask() == 0)
        .map(world::workerOf)
        .containsExactly(a, a, a, b);
  }

  @Test
  void aTaskThatKeepsFailingFailsTheJobWhichIsAborted() {
    JobPlan plan = world.newJob(3, 1).failing(id -> id.getKind() == MAP && id.getTask() == 1);
    JobReport job = world.run(plan);

    assertThat(state(job)).isEqualTo(JOB_FAILED);
    assertThat(job.getDiagnostics()).contains("task_1_1_m_000001 failed 4 times", "It broke.");
    assertThat(job.getSummary().getMaps().getProgress()).isLessThan(1);
    assertThat(job.getCulprit().getStatus().getId()).isEqualTo(plan.attempt(MAP, 1, 3));
    assertThat(world.launches(plan, JOB_ABORT)).hasSize(1);
    assertThat(world.launches(plan, JOB_COMMIT)).isEmpty();
  }

  @Test
  void failuresAreToleratedUpToThePercentageAndNoFurther() {
    for (int failing = 1; failing <= 2; failing++) {
      int limit = failing;
      JobPlan plan =
          world
              .newJob(4, 4)
              .tasks(task -> task.setMaxFailurePercent(25))
              .failing(id -> id.getKindValue() <= REDUCE.getNumber() && id.getTask() < limit);
      assertThat(state(world.run(plan))).isEqualTo(failing == 1 ? JOB_SUCCEEDED : JOB_FAILED);
    }
  }

  @Test
  void aCommitterThatThrowsInSetUpIsNotCalledAgain() {
    JobPlan plan = world.newJob(1, 1).failing(id -> id.getKind() == JOB_SETUP);

    assertThat(world.run(plan).getDiagnostics()).contains("The job set-up failed", "It broke.");
    assertThat(world.launches(plan, JOB_SETUP)).hasSize(1);
    assertThat(world.launches(plan, MAP)).isEmpty();
  }

  @Test
  void aKilledJobIsAbortedAfterItsAttemptsHaveStopped() {
    JobPlan plan = world.submit(world.newJob(3, 1).taking(id -> 60_000));
    world.runFor(1000);
    world.tracker.deliver(core -> core.killJob(plan.id, "bob"));
    world.runUntil(() -> world.hasLaunched(plan.attempt(JOB_ABORT, 0, 0)));

    assertThat(a.attempts().size() + b.attempts().size()).isEqualTo(1);
    assertThat(state(world.await(plan))).isEqualTo(JOB_KILLED);
    assertThat(world.report(plan).getDiagnostics()).isEqualTo("Killed by bob.");
  }

  @Test
  void aJobThatIsCommittingCannotBeKilled() {
    JobPlan plan = world.submit(world.newJob(1, 0).committer(true, false, 5000));
    world.runUntil(() -> world.hasLaunched(plan.attempt(JOB_COMMIT, 0, 0)));

    assertThatThrownBy(() -> world.tracker.deliver(core -> core.killJob(plan.id, "ann")))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("committing");
    assertThat(state(world.await(plan))).isEqualTo(JOB_SUCCEEDED);
  }

  @Test
  void aKilledJobEndsEvenWithNoWorkerLeftToAbortIt() {
    JobPlan plan = world.submit(world.newJob(1, 0).taking(id -> 60_000));
    world.runFor(1000);
    a.crash();
    b.crash();
    world.tracker.deliver(core -> core.killJob(plan.id, "ann"));

    assertThat(world.await(plan).getDiagnostics()).contains("could not be removed");
  }

  @Test
  void anAttemptKilledByAUserCountsOnlyIfAskedTo() {
    JobPlan plan = world.submit(world.newJob(2, 0).taking(id -> 5000));
    world.runFor(1000);
    world.tracker.deliver(core -> core.killAttempt(plan.attempt(MAP, 0, 0), false, "ann"));
    world.tracker.deliver(core -> core.killAttempt(plan.attempt(MAP, 1, 0), true, "ann"));
    JobReport job = world.await(plan);

    assertThat(counter(job, "NUM_KILLED_MAPS")).isEqualTo(1);
    assertThat(counter(job, "NUM_FAILED_MAPS")).isEqualTo(1);
    assertThat(reasons(world, plan)).containsExactlyInAnyOrder("Killed by ann.", "Failed by ann.");
  }

  @Test
  void countersAreThoseOfWinnersPeaksMergeByMaximumAndHadoopsOwnAreNotLimited() {
    JobPlan plan =
        world
            .newJob(3, 0)
            .spec(spec -> spec.setMaxCounters(1))
            .failing(id -> id.getKind() == MAP && id.getAttempt() == 0)
            .counting(
                id ->
                    List.of(
                        group(
                            "org.apache.hadoop.mapreduce.TaskCounter",
                            "MAP_PHYSICAL_MEMORY_BYTES_MAX",
                            10 + id.getTask()),
                        group("mine", "ALSO_MAX", -5)));
    JobReport job = world.run(plan);

    assertThat(counter(job, "MAP_PHYSICAL_MEMORY_BYTES_MAX")).isEqualTo(12);
    assertThat(counter(job, "ALSO_MAX")).isEqualTo(-15);
  }

  @Test
  void tooManyCountersFailTheJobAtOnceAndTheOffenderIsNamed() {
    JobPlan plan =
        world
            .newJob(1, 1)
            .taking(id -> 600_000)
            .spec(spec -> spec.setMaxCounters(200))
            .counting(
                id ->
                    id.getKind() != MAP
                        ? List.of()
                        : IntStream.rangeClosed(0, 200)
                            .mapToObj(i -> group("words", "w" + i, 1))
                            .toList());

    assertThat(world.run(plan).getDiagnostics())
        .contains("more than 200 counters", "'w200'", "'words'");
    assertThat(world.timeline.now()).isLessThan(5000);
  }

  @Test
  void aJobWhoseReducersMissARecordIsNotCommitted() {
    JobPlan plan = world.newJob(3, 2).withReducersDroppingARecord();

    assertThat(world.run(plan).getDiagnostics()).contains("6 written", "4 read");
    assertThat(world.launches(plan, JOB_COMMIT)).isEmpty();
  }

  @Test
  void aReducerGetsTheLocationsOfMoreMapsThanOneReplyHolds() {
    World large = new World();
    // Each location names the worker twice, and so takes 2 kB.
    large.addWorker("w".repeat(1000), 64);

    assertThat(state(large.run(large.newJob(2500, 1).taking(id -> 0)))).isEqualTo(JOB_SUCCEEDED);
  }

  private static CounterGroup group(String group, String name, long value) {
    return CounterGroup.newBuilder()
        .setName(group)
        .addCounters(Counter.newBuilder().setName(name).setValue(value))
        .build();
  }
}
