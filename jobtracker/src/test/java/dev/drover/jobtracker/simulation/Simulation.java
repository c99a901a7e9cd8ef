package dev.drover.jobtracker.simulation;

import com.google.protobuf.TextFormat;
import dev.drover.jobtracker.core.Core;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.Split;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One run from one seed: a random cluster and jobs, a storm of faults, then calm but for the faults
 * that stay for good. Every job must end, and succeed unless it had reason not to.
 */
public final class Simulation {
  private static final int STORM_MILLIS = 40_000;
  private static final List<CounterGroup> ONE_TASK =
      List.of(
          CounterGroup.newBuilder()
              .setName("tasks")
              .addCounters(Counter.newBuilder().setName("done").setValue(1))
              .build());

  private final Timeline dice;
  private final World world;
  private final List<JobPlan> plans = new ArrayList<>();

  /** Jobs that have a reason to end otherwise than in success. */
  private final Set<JobPlan> excused = new HashSet<>();

  /** No fault of this worker is permanent, and it can hold any task. */
  private final SimulatedWorker survivor;

  private Simulation(long seed) {
    dice = new Timeline(seed);
    world = new World(dice, randomSettings());
    survivor =
        world.addWorker(
            "w0", WorkerInfo.newBuilder().setCores(dice.between(2, 3)).setMemoryMb(4096));
  }

  /** Returns all that was journalled. Throws, naming the seed, if an invariant breaks. */
  public static List<JobRecord> run(long seed) {
    Simulation simulation = new Simulation(seed);
    try {
      return simulation.run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed %1$d (replay it with -Dsimulation.first=%1$d -Dsimulation.seeds=1): %2$s%nThe journal:%n%3$s"
              .formatted(seed, e.getMessage(), simulation.journalText()),
          e);
    }
  }

  private List<JobRecord> run() {
    for (int i = dice.between(0, 3); i > 0; i--) {
      world.addWorker(
          "w" + i,
          WorkerInfo.newBuilder()
              .setCores(dice.between(1, 4))
              .setMemoryMb(1024 * dice.between(1, 4))
              .setRack("r" + dice.between(0, 1)));
    }
    for (int i = dice.between(1, 4); i > 0; i--) {
      JobPlan plan = randomJob();
      plans.add(plan);
      dice.after(dice.between(0, STORM_MILLIS / 3), () -> world.tracker.submit(plan));
    }
    world.network.trouble = pick(List.of(0.0, 0.01, 0.05, 0.15));
    world.tracker.disk.slowestSyncMillis = pick(List.of(2, 50, 400));
    for (int i = dice.between(0, 14); i > 0; i--) {
      dice.after(dice.between(0, pick(List.of(STORM_MILLIS / 3, STORM_MILLIS))), this::randomFault);
    }
    dice.after(STORM_MILLIS, () -> world.network.trouble = 0);

    world.runUntil(() -> plans.stream().allMatch(world::hasEnded));
    world.runUntil(
        () -> world.workers().stream().allMatch(w -> w.deaf || w.cutOff || w.holdsNothing()));
    plans.forEach(this::checkOutcome);
    return world.records();
  }

  private String journalText() {
    TextFormat.Printer printer = TextFormat.printer().emittingSingleLine(true);
    return world.records().stream().map(printer::printToString).collect(Collectors.joining("\n"));
  }

  private void checkOutcome(JobPlan plan) {
    JobReport report = world.report(plan);
    if (report.getSummary().getState() != JobState.JOB_SUCCEEDED) {
      Invariants.require(
          excused.contains(plan) || world.workers().stream().anyMatch(worker -> worker.broken),
          "a sound job failed: " + report.getDiagnostics());
      return;
    }
    long counted =
        report.getCountersList().stream()
            .filter(group -> group.getName().equals("tasks"))
            .mapToLong(group -> group.getCounters(0).getValue())
            .sum();
    int succeeded =
        report.getSummary().getMaps().getSucceeded()
            + report.getSummary().getReduces().getSucceeded();
    Invariants.require(
        counted == succeeded, "the counters are not those of one attempt for each task");
  }

  private Settings randomSettings() {
    return new Settings(Map.of())
        .with(JobTrackerSettings.WORKER_EXPIRY, pick(List.of(5000, 12_000, 30_000)))
        .with(JobTrackerSettings.FETCH_PATIENCE, pick(List.of(2000, 10_000)))
        .with(JobTrackerSettings.SPECULATION_DELAY, pick(List.of(0, 2000)))
        .with(JobTrackerSettings.PREEMPTION_DELAY, pick(List.of(1000, 30_000)))
        .with(JobTrackerSettings.SET_ASIDE, 20_000)
        .with(JobTrackerSettings.SCHEDULER, pick(List.of("fair", "fair", "fifo")))
        .with(JobTrackerSettings.QUEUES, pick(List.of("", "q0:weight=3", "q0:max-cores=2")))
        .with(JobTrackerSettings.USERS, pick(List.of("", "u0:max-cores=2")));
  }

  private JobPlan randomJob() {
    int salt = dice.between(0, 1000);
    int longest = pick(List.of(300, 3000, 8000));
    JobPlan plan =
        world
            .newJob(dice.between(0, 7), dice.between(0, 3))
            .owner("u" + dice.between(0, 1))
            .spec(spec -> spec.setQueue("q" + dice.between(0, 1)))
            .splits(map -> Split.newBuilder().addHosts("w" + (map + salt) % 5).build())
            .taking(id -> dice.between(10, dice.chance(0.1) ? 3 * longest : longest))
            .counting(id -> ONE_TASK)
            .committer(!dice.chance(0.15), !dice.chance(0.2), pick(List.of(20, 1500)))
            .tasks(
                task ->
                    task.setCores(pick(List.of(1, 1, 2)))
                        .setMemoryMb(pick(List.of(512, 1024, 3000)))
                        .setSpeculative(dice.chance(0.7))
                        .setMaxFailurePercent(pick(List.of(0, 0, 50))));
    plan.deterministic = !dice.chance(0.2);
    plan.mapsCommit |= dice.chance(0.2);
    if (dice.chance(0.3)) {
      plan.spec.setReduceSlowstart(pick(List.of(0f, 0.3f, 1f)));
    }
    boolean hopeless = dice.chance(0.15);
    plan.failing(
        id ->
            id.getKind() != TaskKind.JOB_SETUP
                && (id.getTask() + id.getKindValue() + salt) % 4 == 0
                && (hopeless || id.getAttempt() < salt % 3));
    if (hopeless
        || !plan.deterministic
        || !plan.taskCommitRepeatable
        || !plan.jobCommitRepeatable) {
      excused.add(plan);
    }
    return plan;
  }

  private void randomFault() {
    SimulatedWorker worker = pick(world.workers());
    int lasting = dice.between(1, pick(List.of(1000, 8000, 35_000)));
    switch (dice.between(0, 15)) {
      case 0, 1, 2, 3 -> world.tracker.crashFor(Math.min(lasting, 8000));
      case 4 -> world.tracker.freezeFor(lasting);
      case 5 -> world.tracker.jumpClock(dice.between(-3_600_000, 3_600_000));
      case 6 -> temporarily(worker::crash, lasting, worker::start);
      case 7 -> temporarily(worker::shutDown, lasting, worker::start);
      case 8 -> worker.freezeFor(lasting);
      case 9 -> temporarily(() -> worker.cutOff = true, lasting, () -> worker.cutOff = false);
      case 10 -> worker.damageMapOutputs();
      case 11 ->
          temporarily(
              () -> worker.setProblem("The disk is full."), lasting, () -> worker.setProblem(""));
      case 12 -> {
        SimulatedWorker other = pick(world.workers());
        temporarily(
            () -> world.network.breakLink(worker, other),
            lasting,
            () -> world.network.mendLink(worker, other));
      }
      case 13 -> randomCommand(pick(plans), worker);
      default -> {
        if (worker != survivor) {
          permanentFault(worker);
        }
      }
    }
  }

  private void permanentFault(SimulatedWorker worker) {
    switch (dice.between(0, 6)) {
      case 0 -> worker.crash();
      case 1 -> worker.deaf = true;
      case 2 -> worker.broken = true;
      case 3 -> worker.slowdown = 10;
      case 4 -> worker.cutOff = true;
      case 5 -> command(core -> core.drain(worker.id));
      default -> world.workers().forEach(other -> world.network.breakLink(worker, other));
    }
  }

  private void randomCommand(JobPlan plan, SimulatedWorker worker) {
    int choice = dice.between(0, 2);
    if (choice == 0) {
      excused.add(plan);
      command(core -> core.killJob(plan.id, "ann"));
    } else if (choice == 1) {
      Priority priority = Priority.forNumber(dice.between(0, 4));
      command(core -> core.setPriority(plan.id, priority));
    } else if (!worker.attempts().isEmpty()) {
      AttemptId victim = pick(worker.attempts());
      boolean asFailure = dice.chance(0.5);
      if (asFailure) {
        excused.add(world.plan(victim.getJobId()));
      }
      command(core -> core.killAttempt(victim, asFailure, "ann"));
    }
  }

  private void command(Consumer<Core> command) {
    world.tracker.deliver(
        core -> {
          try {
            command.accept(core);
          } catch (UserException tooEarlyOrTooLate) {
            // A refusal changes nothing, which the invariants check.
          }
        });
  }

  private void temporarily(Runnable begin, long millis, Runnable end) {
    begin.run();
    dice.after(millis, end);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(dice.between(0, choices.size() - 1));
  }
}
