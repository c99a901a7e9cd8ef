package dev.drover.jobtracker.core;

import static dev.drover.jobtracker.core.Reports.counter;
import static dev.drover.jobtracker.core.Reports.reasons;
import static dev.drover.jobtracker.core.Reports.state;
import static dev.drover.protocol.message.JobState.JOB_FAILED;
import static dev.drover.protocol.message.JobState.JOB_SUCCEEDED;
import static dev.drover.protocol.message.TaskKind.MAP;
import static dev.drover.protocol.message.TaskKind.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.jobtracker.simulation.JobPlan;
import dev.drover.jobtracker.simulation.SimulatedWorker;
import dev.drover.jobtracker.simulation.World;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.Split;
import dev.drover.protocol.message.WorkerReport;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkerFaultTest {
  private final World world = new World();
  private final SimulatedWorker a = world.addWorker("a", 1);
  private final SimulatedWorker b = world.addWorker("b", 1);

  @Test
  void aSilentWorkerExpiresAfterThirtySecondsAndItsWorkIsRunAgain() {
    JobPlan plan = world.submit(world.newJob(4, 1));
    world.runUntil(() -> world.hasLaunched(plan.attempt(MAP, 3, 0)));
    b.cutOff = true;
    world.runFor(28_000);
    assertThat(world.report(b).getState()).isEqualTo(WorkerReport.State.UNHEALTHY);
    world.runFor(4000);
    assertThat(world.report(b).getState()).isEqualTo(WorkerReport.State.LOST);

    JobReport job = world.await(plan);
    assertThat(state(job)).isEqualTo(JOB_SUCCEEDED);
    assertThat(counter(job, "NUM_KILLED_MAPS")).isEqualTo(2);
    assertThat(counter(job, "NUM_FAILED_MAPS")).isZero();
  }

  @Test
  void aWorkerThatReturnsFromAPauseCommitsNothingStaleAndServesAgain() {
    JobPlan plan =
        world.submit(world.newJob(2, 0).taking(id -> id.getAttempt() == 0 ? 3000 : 30_000));
    world.runFor(1000);
    AttemptId stale = b.attempts().get(0);
    b.freezeFor(40_000);

    assertThat(state(world.await(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.records()).map(JobRecord::getGranted).doesNotContain(stale);
    assertThat(world.report(b).getState()).isEqualTo(WorkerReport.State.ACTIVE);
  }

  @Test
  void aWorkerThatGetsNoRepliesIsGivenUpBeforeAndAfterARestart() {
    SimulatedWorker c = world.addWorker("c", 1);
    b.deaf = true;
    assertThat(state(world.run(world.newJob(6, 1)))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.report(b).getStateReason()).contains("did not receive");

    c.deaf = true;
    world.tracker.crashFor(100);
    world.runFor(45_000);
    assertThat(world.report(c).getStateReason()).contains("did not receive");
  }

  @Test
  void workersThatFallSilentTogetherAreGivenLongerButNotForEver() {
    List<SimulatedWorker> many =
        IntStream.range(0, 20).mapToObj(i -> world.addWorker("w" + i, 1)).toList();
    many.forEach(worker -> worker.cutOff = true);
    world.runFor(290_000);
    assertThat(many)
        .map(worker -> world.report(worker).getState())
        .containsOnly(WorkerReport.State.UNHEALTHY);
    world.runFor(20_000);
    assertThat(many)
        .map(worker -> world.report(worker).getState())
        .containsOnly(WorkerReport.State.LOST);
  }

  @Test
  void aLaunchThatNeverStartsIsFailedAndTriedElsewhere() {
    b.stuck = true;
    JobPlan plan = world.newJob(2, 0);

    assertThat(state(world.run(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(reasons(world, plan))
        .singleElement()
        .asString()
        .contains("Worker b did not start it within 600 s");
  }

  @Test
  void reducersThatFillTheClusterGiveWayToALostMap() {
    JobPlan plan = world.submit(world.newJob(2, 2));
    world.runUntil(() -> world.report(plan).getSummary().getMaps().getSucceeded() == 2);
    a.damageMapOutputs();
    b.damageMapOutputs();

    assertThat(state(world.await(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(reasons(world, plan)).contains("It gave way to a map that it was waiting for.");
  }

  @Test
  void aBrokenLinkIsNamedAndTheWorkMoved() {
    world.network.breakLink(a, b);

    assertThat(state(world.run(world.newJob(4, 2)))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.records())
        .map(record -> record.getOutputLost().getReason().getSummary())
        .anyMatch(
            reason ->
                reason.contains("worker a")
                    && reason.contains("worker b")
                    && reason.contains("timed out"));
  }

  @Test
  void aMapThatRunsAgainWithOtherRecordsRestartsTheReducers() {
    world.addWorker("c", 1);
    JobPlan plan =
        world.submit(
            world
                .newJob(2, 1)
                .nondeterministic()
                .taking(id -> id.getKind() == MAP ? 1000 : 20_000));
    world.runFor(5000);
    b.shutDown();

    assertThat(state(world.await(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(reasons(world, plan)).singleElement().asString().contains("gave different records");
  }

  @Test
  void aMapThatRunsAgainWithOtherRecordsFailsTheJobOnceAReducerHasCommitted() {
    JobPlan plan =
        world.submit(
            world
                .newJob(2, 2)
                .nondeterministic()
                .taking(id -> id.getKind() == REDUCE && id.getTask() == 1 ? 60_000 : 1000));
    world.runFor(5000);
    b.shutDown();

    assertThat(world.await(plan).getDiagnostics())
        .contains("gave different records", "already committed");
  }

  @Test
  void aMapThatRunsAgainWithTheSameRecordsCombinedOtherwiseDisturbsNoReducer() {
    world.addWorker("c", 1);
    JobPlan plan =
        world.submit(world.newJob(2, 1).taking(id -> id.getKind() == MAP ? 1000 : 20_000));
    world.runFor(5000);
    b.shutDown();

    assertThat(state(world.await(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.launches(plan, REDUCE)).hasSize(1);
    assertThat(world.launches(plan, MAP)).hasSize(3);
  }

  @Test
  void theGrantOfADeadHolderPassesOnOnlyIfTheCommitCanBeRepeated() {
    for (boolean repeatable : List.of(true, false)) {
      JobPlan plan = world.submit(world.newJob(1, 0).committer(repeatable, true, 5000));
      world.runFor(3000);
      SimulatedWorker holder = world.workerOf(plan.attempt(MAP, 0, 0));
      holder.crash();
      holder.start();
      JobReport job = world.await(plan);

      assertThat(state(job)).isEqualTo(repeatable ? JOB_SUCCEEDED : JOB_FAILED);
      assertThat(world.launches(plan, MAP)).hasSize(repeatable ? 2 : 1);
    }
  }

  @Test
  void aMapsOwnOutputIsNotCommittedTwiceIfThatCannotBeRepeated() {
    JobPlan plan =
        world.submit(
            world
                .newJob(2, 3)
                .withSideOutputFromMaps()
                .committer(false, true, 20)
                .taking(id -> 3000));
    world.runFor(4000);
    b.shutDown();

    assertThat(world.await(plan).getDiagnostics()).contains("already committed output of its own");
  }

  @Test
  void aStragglerGetsARivalAndLoses() {
    b.slowdown = 1000;
    JobPlan plan = world.newJob(4, 0).tasks(task -> task.setSpeculative(true));

    assertThat(state(world.run(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.timeline.now()).isLessThan(20_000);
    assertThat(reasons(world, plan)).singleElement().asString().endsWith("finished first.");
  }

  @Test
  void noReducerGivesWayToARivalThatCannotUseItsPlace() {
    world.submit(world.newJob(2, 0).taking(id -> 600_000));
    world.runFor(1000);
    world.addWorker("c", 2);
    JobPlan plan =
        world
            .newJob(2, 1)
            .tasks(task -> task.setSpeculative(true))
            .taking(id -> id.getTask() == 1 ? 100_000 : 1000);

    assertThat(state(world.run(plan))).isEqualTo(JOB_SUCCEEDED);
    assertThat(reasons(world, plan)).isEmpty();
  }

  @Test
  void aJobThatForbidsSpeculationWaitsForItsStraggler() {
    b.slowdown = 100;
    JobPlan plan = world.newJob(4, 0);

    assertThat(counter(world.run(plan), "TOTAL_LAUNCHED_MAPS")).isEqualTo(4);
  }

  @Test
  void aMapThatIsLongForItsLargeSplitGetsNoRival() {
    JobPlan plan =
        world
            .newJob(4, 0)
            .tasks(task -> task.setSpeculative(true))
            .splits(map -> Split.newBuilder().setLength(map == 0 ? 100 : 1).build())
            .taking(id -> id.getTask() == 0 ? 100_000 : 1000);

    assertThat(counter(world.run(plan), "TOTAL_LAUNCHED_MAPS")).isEqualTo(4);
  }

  @Test
  void aBadWorkerIsSetAsideAndLaterForgiven() {
    b.broken = true;
    assertThat(state(world.run(world.newJob(10, 0)))).isEqualTo(JOB_SUCCEEDED);
    assertThat(world.report(b).getState()).isEqualTo(WorkerReport.State.SET_ASIDE);
    assertThat(counter(world.run(world.newJob(10, 0)), "NUM_FAILED_MAPS")).isZero();

    world.runFor(300_000);
    assertThat(world.report(b).getState()).isEqualTo(WorkerReport.State.ACTIVE);
  }

  @Test
  void aBadJobHarmsNoWorkersName() {
    assertThat(state(world.run(world.newJob(10, 0).failing(id -> id.getKind() == MAP))))
        .isEqualTo(JOB_FAILED);
    assertThat(List.of(a, b))
        .map(worker -> world.report(worker).getState())
        .containsOnly(WorkerReport.State.ACTIVE);
  }

  @Test
  void aTaskThatBringsDownEveryWorkerEndsItsJob() {
    JobPlan plan = world.submit(world.newJob(1, 0).taking(id -> 60_000));
    for (int attempt = 0; attempt < Outcomes.MAX_LOSSES; attempt++) {
      AttemptId id = plan.attempt(MAP, 0, attempt);
      world.runUntil(() -> world.hasLaunched(id));
      world.workerOf(id).crash();
      world.workerOf(id).start();
    }

    assertThat(world.await(plan).getDiagnostics()).contains("was lost 16 times");
  }

  @Test
  void aDrainOutlastsACrashAndAPauseButNotAShutdown() {
    SimulatedWorker c = world.addWorker("c", 1);
    world.submit(world.newJob(3, 0).taking(id -> 600_000));
    world.runFor(1000);
    List.of("a", "b", "c").forEach(host -> world.tracker.deliver(core -> core.drain(host)));

    a.crash();
    a.start();
    b.freezeFor(40_000);
    c.shutDown();
    world.runFor(1000);
    c.start();
    world.runFor(45_000);

    assertThat(List.of(a, b, c))
        .map(worker -> world.report(worker).getState())
        .containsExactly(
            WorkerReport.State.DRAINED, WorkerReport.State.DRAINED, WorkerReport.State.ACTIVE);
    assertThat(List.of(a, b)).noneMatch(SimulatedWorker::isUp);
    a.start();
    world.runFor(1000);
    assertThat(world.report(a).getState()).isEqualTo(WorkerReport.State.ACTIVE);
  }

  @Test
  void drainingRepeatsNoWorkAndWaitsForTheReducers() {
    JobPlan plan = world.submit(world.newJob(6, 2));
    world.runFor(1500);
    world.tracker.deliver(core -> core.drain(" B "));
    world.runUntil(() -> world.hasLaunched(plan.attempt(REDUCE, 1, 0)));
    assertThat(world.report(b).getState()).isEqualTo(WorkerReport.State.DRAINING);
    JobReport job = world.await(plan);
    world.runFor(1000);

    assertThat(counter(job, "TOTAL_LAUNCHED_MAPS")).isEqualTo(6);
    assertThat(world.launches(plan, REDUCE)).map(world::workerOf).containsExactly(a, a);
    assertThat(world.report(b).getState()).isEqualTo(WorkerReport.State.DRAINED);
    assertThat(b.isUp()).isFalse();
    assertThatThrownBy(() -> world.tracker.deliver(core -> core.drain("nowhere")))
        .hasMessageContaining("No worker is running on 'nowhere'");
  }
}
