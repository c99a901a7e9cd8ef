package dev.drover.jobtracker.simulation;

import dev.drover.jobtracker.core.Core;
import dev.drover.jobtracker.core.Splits;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.settings.Settings;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The real core in a process that can crash and freeze, with a clock that can jump. */
public final class SimulatedTracker {
  private static final long TICK_MILLIS = 250;
  private static final long START_OF_TIME = 1_800_000_000_000L;

  final SimulatedDisk disk;
  long events;
  private final World world;
  private final Timeline timeline;
  private final Settings settings;
  private @Nullable Core core;
  private long clockOffset = START_OF_TIME;
  private long frozenUntil;

  SimulatedTracker(World world, Settings settings) {
    this.world = world;
    this.timeline = world.timeline;
    this.settings = settings;
    this.disk = new SimulatedDisk(timeline, world.invariants);
    start();
    tick();
  }

  public Core core() {
    return Objects.requireNonNull(core, "The JobTracker is down");
  }

  public boolean isUp() {
    return core != null;
  }

  public void crashFor(long millis) {
    if (core != null) {
      core = null;
      disk.crash();
      world.network.breakAllCalls();
      timeline.after(millis, this::start);
    }
  }

  public void freezeFor(long millis) {
    frozenUntil = Math.max(frozenUntil, timeline.now() + millis);
  }

  public void jumpClock(long millis) {
    clockOffset += millis;
  }

  /** Gives the core an event, as its thread would. The event is lost if the process is down. */
  public void deliver(Consumer<Core> event) {
    Core target = core;
    if (target == null) {
      return;
    }
    if (timeline.now() < frozenUntil) {
      timeline.after(frozenUntil - timeline.now(), () -> deliver(event));
      return;
    }
    events++;
    target.tick(timeline.now() + clockOffset);
    try {
      event.accept(target);
    } finally {
      target.settle();
    }
  }

  /** As a client does: again and again, until the job is known to be accepted. */
  void submit(JobPlan plan) {
    if (world.invariants.isAcknowledged(plan)) {
      return;
    }
    deliver(
        target -> {
          if (!world.invariants.isOnDisk(plan) && disk.isSynced()) {
            try {
              submitNow(target, plan);
            } catch (UserException noWorkerIsLargeEnough) {
              // One that is will be back.
            }
          } else if (world.invariants.isOnDisk(plan)) {
            world.invariants.acknowledged(plan);
          }
        });
    timeline.after(500, () -> submit(plan));
  }

  void submitNow(Core target, JobPlan plan) {
    target.submit(
        JobDescriptor.newBuilder().setSpec(plan.spec).setOwner(plan.owner).build(), splitsOf(plan));
    disk.whenDurable(() -> world.invariants.acknowledged(plan));
  }

  private void start() {
    long wall = timeline.now() + clockOffset;
    disk.epoch = Math.max(disk.epoch + 1, wall);
    Core recovered =
        new Core(
            settings,
            disk,
            disk.epoch,
            disk.lastJobNumber,
            wall,
            (spec, report) -> world.invariants.announced(report));
    disk.workers.values().forEach(recovered::recoverWorker);
    disk.unfinished.forEach(
        (number, records) ->
            records.forEach(
                recovered.recoverJob(number, spec -> splitsOf(world.plan(spec.getJobId())))));
    core = recovered;
    frozenUntil = 0;
  }

  private void tick() {
    if (timeline.now() >= frozenUntil) {
      deliver(target -> {});
    }
    timeline.after(TICK_MILLIS, this::tick);
  }

  private static Splits splitsOf(JobPlan plan) {
    return new Splits(plan.splitBytes(), plan.spec.getMaps());
  }
}
