package dev.drover.jobtracker.simulation;

import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerInfo;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/**
 * A whole cluster in one thread. Nothing goes wrong in it unless a test makes it, and the
 * invariants are checked after every event.
 */
public final class World {
  private static final long PATIENCE_MILLIS = 50 * 60_000;

  public final Timeline timeline;
  public final Network network;
  public final SimulatedTracker tracker;
  final Invariants invariants = new Invariants(this);

  private final Map<String, SimulatedWorker> workers = new LinkedHashMap<>();
  private final Map<String, JobPlan> plans = new LinkedHashMap<>();

  public World() {
    this(Map.of());
  }

  public World(Map<String, String> settings) {
    this(new Timeline(0), new Settings(settings));
  }

  World(Timeline timeline, Settings settings) {
    this.timeline = timeline;
    network = new Network(this);
    tracker = new SimulatedTracker(this, settings);
  }

  /** Starts a worker with 1 GB for each core, on a host of its own, and waits for it to join. */
  public SimulatedWorker addWorker(String id, int cores) {
    return addWorker(id, WorkerInfo.newBuilder().setCores(cores).setMemoryMb(cores * 1024));
  }

  public SimulatedWorker addWorker(String id, WorkerInfo.Builder info) {
    SimulatedWorker worker =
        new SimulatedWorker(this, id, info.setHost(id).setShuffleAddress(id).build());
    workers.put(id, worker);
    worker.start();
    runFor(20);
    return worker;
  }

  public JobPlan newJob(int maps, int reduces) {
    JobPlan plan = new JobPlan("job_1_" + (plans.size() + 1), maps, reduces);
    plans.put(plan.id, plan);
    return plan;
  }

  /** Throws if the job is refused. */
  public JobPlan submit(JobPlan plan) {
    tracker.deliver(core -> tracker.submitNow(core, plan));
    return plan;
  }

  /** Submits the job and runs until it has ended. */
  public JobReport run(JobPlan plan) {
    return await(submit(plan));
  }

  public JobReport await(JobPlan plan) {
    runUntil(() -> hasEnded(plan));
    return report(plan);
  }

  public void runFor(long millis) {
    long end = timeline.now() + millis;
    timeline.after(millis, () -> {});
    runUntil(() -> timeline.now() >= end);
  }

  public void runUntil(BooleanSupplier done) {
    long deadline = timeline.now() + PATIENCE_MILLIS;
    while (!done.getAsBoolean()) {
      if (timeline.now() > deadline) {
        throw new AssertionError("the cluster hangs: " + describeUnfinished());
      }
      timeline.step();
      invariants.check();
    }
  }

  public boolean hasEnded(JobPlan plan) {
    return tracker.disk.finished.containsKey(plan.id);
  }

  public JobReport report(JobPlan plan) {
    return hasEnded(plan)
        ? tracker.disk.finished.get(plan.id)
        : tracker.core().job(plan.id, true).orElseThrow();
  }

  public WorkerReport report(SimulatedWorker worker) {
    return tracker.core().cluster().getWorkersList().stream()
        .filter(report -> report.getWorkerId().equals(worker.id))
        .findFirst()
        .orElseThrow();
  }

  /** The attempts of a kind that workers have begun, in order. */
  public List<AttemptId> launches(JobPlan plan, TaskKind kind) {
    return invariants.launches.keySet().stream()
        .filter(id -> id.getJobId().equals(plan.id) && id.getKind() == kind)
        .toList();
  }

  public SimulatedWorker workerOf(AttemptId id) {
    return invariants.launches.get(id).worker;
  }

  public boolean hasLaunched(AttemptId id) {
    return invariants.launches.containsKey(id);
  }

  /** All that has reached the journal, of finished jobs too. */
  public List<JobRecord> records() {
    return List.copyOf(invariants.records);
  }

  public List<AttemptDetail> endedAttempts(JobPlan plan) {
    return invariants.records.stream()
        .map(record -> record.getEnded().getDetail())
        .filter(detail -> detail.getStatus().getId().getJobId().equals(plan.id))
        .toList();
  }

  SimulatedWorker worker(String id) {
    return Objects.requireNonNull(workers.get(id));
  }

  List<SimulatedWorker> workers() {
    return List.copyOf(workers.values());
  }

  JobPlan plan(String jobId) {
    return Objects.requireNonNull(plans.get(jobId));
  }

  private String describeUnfinished() {
    return plans.values().stream()
        .flatMap(plan -> tracker.core().job(plan.id, false).stream())
        .map(job -> job + " " + tracker.core().runningAttempts(job.getSummary().getJobId(), false))
        .toList()
        .toString();
  }
}
