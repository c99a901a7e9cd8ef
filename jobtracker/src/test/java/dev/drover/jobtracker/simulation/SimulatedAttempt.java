package dev.drover.jobtracker.simulation;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.FetchFailure;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import dev.drover.protocol.message.ShuffleTotals;
import dev.drover.protocol.message.TaskKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A child at work: it fetches, takes its time, asks to commit, commits and reports. */
final class SimulatedAttempt {
  private static final int STEPS = 3;
  private static final long REFETCH_MILLIS = 1500;
  private static final long OWN_TASK_MILLIS = 20;

  final AttemptId id;
  final JobPlan plan;
  final SimulatedWorker worker;
  final long incarnation;

  /** For a reducer: which attempt of each map it has read. */
  final Map<Integer, Integer> fetched = new HashMap<>();

  boolean committed;

  private final World world;
  private final AttemptStatus.Builder status;
  private final Set<Integer> skipped = new HashSet<>();
  private boolean fetching;
  private boolean refetchDue;

  SimulatedAttempt(World world, SimulatedWorker worker, AttemptId id) {
    this.world = world;
    this.worker = worker;
    this.id = id;
    this.plan = world.plan(id.getJobId());
    this.incarnation = worker.incarnation;
    this.status = AttemptStatus.newBuilder().setId(id);
  }

  boolean isRunning() {
    return worker.running.get(id) == this;
  }

  void start() {
    fetching = id.getKind() == TaskKind.REDUCE;
    enter(fetching ? Phase.PHASE_FETCH : Phase.PHASE_MAP);
    if (fetching) {
      fetch();
    } else {
      work(0);
    }
  }

  /** The process takes a moment to die, in which it may yet finish. */
  void kill() {
    later(
        world.timeline.between(1, 100),
        () -> end(AttemptState.ATTEMPT_KILLED, Failure.Cause.KILLED));
  }

  void granted() {
    world.invariants.committing(this);
    later(
        plan.commitMillis,
        () -> {
          committed = true;
          succeed();
        });
  }

  void fetch() {
    if (!fetching || !isRunning()) {
      return;
    }
    status.clearFetchFailures();
    for (MapOutputLocation location : worker.jobs.get(plan.id).values()) {
      if (location.getState() == MapOutputLocation.State.SKIPPED) {
        skipped.add(location.getMap());
        fetched.remove(location.getMap());
      } else if (location.getState() == MapOutputLocation.State.AVAILABLE
          && !fetched.containsKey(location.getMap())) {
        fetch(location);
      }
    }
    if (fetched.size() + skipped.size() == plan.spec.getMaps()) {
      fetching = false;
      enter(Phase.PHASE_REDUCE);
      work(0);
      return;
    }
    worker.report(status.build());
    if (status.getFetchFailuresCount() > 0 && !refetchDue) {
      refetchDue = true;
      later(
          REFETCH_MILLIS,
          () -> {
            refetchDue = false;
            fetch();
          });
    }
  }

  private void fetch(MapOutputLocation location) {
    SimulatedWorker source = world.worker(location.getWorkerId());
    boolean reached = source.servesFetches() && world.network.connects(worker, source);
    if (reached
        && source.mapOutputs.contains(
            plan.attempt(TaskKind.MAP, location.getMap(), location.getAttempt()))) {
      fetched.put(location.getMap(), location.getAttempt());
    } else {
      status.addFetchFailures(
          FetchFailure.newBuilder()
              .setMap(location.getMap())
              .setMapAttempt(location.getAttempt())
              .setOutputLost(reached)
              .setReason(reached ? "wrong checksum" : "connection timed out"));
    }
  }

  private void work(int step) {
    if (step > 0 && (worker.broken || plan.fails.test(id))) {
      end(
          AttemptState.ATTEMPT_FAILED,
          worker.broken ? Failure.Cause.CHILD_EXITED : Failure.Cause.EXCEPTION);
    } else if (step < STEPS) {
      worker.report(status.setProgress((float) step / STEPS).build());
      later(duration() * worker.slowdown / STEPS, () -> work(step + 1));
    } else if (id.getKind() == TaskKind.REDUCE
        || (id.getKind() == TaskKind.MAP && plan.mapsCommit)) {
      worker.report(status.setState(AttemptState.ATTEMPT_COMMIT_PENDING).build());
    } else {
      succeed();
    }
  }

  private long duration() {
    return switch (id.getKind()) {
      case MAP, REDUCE -> plan.millis.applyAsLong(id);
      case JOB_COMMIT -> plan.commitMillis;
      default -> OWN_TASK_MILLIS;
    };
  }

  private void succeed() {
    ShuffleTotals.Builder shuffle = status.getShuffleBuilder();
    if (id.getKind() == TaskKind.MAP) {
      worker.mapOutputs.add(id);
      for (int partition = 0; partition < plan.spec.getReduces(); partition++) {
        add(shuffle, id.getTask(), id.getAttempt(), partition);
      }
    } else if (id.getKind() == TaskKind.REDUCE) {
      fetched.forEach((map, attempt) -> add(shuffle, map, attempt, id.getTask()));
      shuffle.setRecords(shuffle.getRecords() - plan.recordsDroppedByReducers);
    }
    worker.running.remove(id);
    worker.report(
        status.setState(AttemptState.ATTEMPT_SUCCEEDED).setCommitter(plan.traits()).build());
  }

  private void end(AttemptState state, Failure.Cause cause) {
    worker.running.remove(id);
    worker.report(
        status
            .setState(state)
            .setFailure(Failure.newBuilder().setCause(cause).setSummary("It broke."))
            .build());
  }

  private void enter(Phase phase) {
    status
        .addPhases(PhaseStart.newBuilder().setPhase(phase))
        .clearCounters()
        .addAllCounters(plan.counters.apply(id));
  }

  private void later(long millis, Runnable action) {
    worker.later(
        millis,
        () -> {
          if (isRunning()) {
            action.run();
          }
        });
  }

  /** As with a combiner, each attempt of a map stores another number of records. */
  private void add(ShuffleTotals.Builder totals, int map, int attempt, int partition) {
    totals
        .setRecords(totals.getRecords() + 1 + attempt)
        .setDigest(totals.getDigest() + plan.digest(map, attempt, partition));
  }
}
