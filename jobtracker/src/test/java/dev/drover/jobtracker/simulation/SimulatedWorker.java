package dev.drover.jobtracker.simulation;

import dev.drover.protocol.heartbeat.MapOutputReader;
import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.WorkerHealth;
import dev.drover.protocol.message.WorkerInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A TaskTracker with the real {@link WorkerSession}, and make-believe children and disks. */
public final class SimulatedWorker {
  private static final long RETRY_MILLIS = 300;

  public final String id;

  /** No message passes between it and anyone else. */
  public boolean cutOff;

  /** Its heartbeats arrive, but no reply does. */
  public boolean deaf;

  /** Every attempt fails here. */
  public boolean broken;

  /** It accepts launches, and never starts them. */
  public boolean stuck;

  public int slowdown = 1;

  final WorkerInfo info;
  final Map<AttemptId, SimulatedAttempt> running = new LinkedHashMap<>();
  final Set<AttemptId> mapOutputs = new HashSet<>();

  /** The jobs that it holds, each with the locations of its map outputs. */
  final Map<String, Map<Integer, MapOutputLocation>> jobs = new HashMap<>();

  long incarnation;

  private final Map<String, MapOutputReader> readers = new HashMap<>();
  private final World world;
  private final Timeline timeline;
  private @Nullable WorkerSession session;
  private long frozenUntil;
  private long retryAt;
  private String problem = "";

  SimulatedWorker(World world, String id, WorkerInfo info) {
    this.world = world;
    this.timeline = world.timeline;
    this.id = id;
    this.info = info;
  }

  public boolean isUp() {
    return session != null;
  }

  public List<AttemptId> attempts() {
    return List.copyOf(running.keySet());
  }

  /** Its clock may have gone back since its last start. */
  public void start() {
    if (session == null) {
      long clock =
          (timeline.now() + timeline.between(0, 100_000)) * 1000 + timeline.between(1, 999);
      session = new WorkerSession(id, clock, info);
      frozenUntil = 0;
      sendHeartbeats();
    }
  }

  public void crash() {
    session = null;
    dropEverything();
    world.network.breakCallsOf(this);
  }

  public void shutDown() {
    if (session != null) {
      world.network.call(this, session.farewell(), reply -> {}, () -> {});
      crash();
    }
  }

  public void freezeFor(long millis) {
    frozenUntil = Math.max(frozenUntil, timeline.now() + millis);
  }

  public void damageMapOutputs() {
    mapOutputs.clear();
  }

  public void setProblem(String latest) {
    problem = latest;
    later(0, () -> session().health(WorkerHealth.newBuilder().setProblem(problem).build()));
  }

  boolean servesFetches() {
    return isUp() && timeline.now() >= frozenUntil;
  }

  boolean holdsNothing() {
    return session == null
        || (session.isEmpty() && running.isEmpty() && jobs.isEmpty() && mapOutputs.isEmpty());
  }

  void report(AttemptStatus status) {
    session().report(AttemptReport.newBuilder().setStatus(status).build());
  }

  /** Runs something in this process: not while it is frozen, and never if it has died since. */
  void later(long millis, Runnable action) {
    later(session, millis, action);
  }

  private void later(@Nullable WorkerSession process, long millis, Runnable action) {
    timeline.after(
        millis,
        () -> {
          if (process == null || session != process) {
            return;
          }
          if (timeline.now() < frozenUntil) {
            later(frozenUntil - timeline.now(), action);
          } else {
            action.run();
            sendHeartbeats();
          }
        });
  }

  private WorkerSession session() {
    return Objects.requireNonNull(session);
  }

  private void sendHeartbeats() {
    WorkerSession process = session;
    while (process != null && timeline.now() >= retryAt) {
      HeartbeatRequest request = process.poll();
      if (request == null) {
        return;
      }
      incarnation = request.getIncarnation();
      world.network.call(
          this,
          request,
          response -> later(process, 0, () -> answered(request, response)),
          () -> later(process, 0, () -> failed(request)));
    }
  }

  private void failed(HeartbeatRequest request) {
    session().failed(request);
    retryAt = timeline.now() + RETRY_MILLIS;
    timeline.after(RETRY_MILLIS, () -> later(0, () -> {}));
  }

  private void answered(HeartbeatRequest request, HeartbeatResponse response) {
    WorkerSession.Orders orders = session().answered(request, response);
    if (orders.startAfresh()) {
      dropEverything();
    }
    for (Action action : orders.actions()) {
      if (isUp()) {
        obey(action);
      }
    }
  }

  private void obey(Action action) {
    switch (action.getActionCase()) {
      case START_JOB -> {
        String job = action.getStartJob().getSpec().getJobId();
        jobs.put(job, new HashMap<>());
        readers.put(job, new MapOutputReader());
      }
      case LAUNCH_TASK -> launch(action.getLaunchTask().getId());
      case KILL_TASK -> attempt(action.getKillTask().getId()).kill();
      case COMMIT_TASK -> attempt(action.getCommitTask().getId()).granted();
      case MAP_OUTPUTS -> {
        Map<Integer, MapOutputLocation> known = jobs.get(action.getMapOutputs().getJobId());
        Invariants.require(known != null, "map outputs came for a job that the worker lacks");
        if (action.getMapOutputs().getStartOver()) {
          known.clear();
        }
        readers
            .get(action.getMapOutputs().getJobId())
            .read(action.getMapOutputs())
            .forEach(place -> known.put(place.getMap(), place));
        List.copyOf(running.values()).forEach(SimulatedAttempt::fetch);
      }
      case END_JOB -> {
        String job = action.getEndJob().getJobId();
        jobs.remove(job);
        running.keySet().removeIf(attempt -> attempt.getJobId().equals(job));
        mapOutputs.removeIf(attempt -> attempt.getJobId().equals(job));
      }
      case SHUT_DOWN -> shutDown();
      case INQUIRY, ACTION_NOT_SET -> throw new AssertionError("Unexpected: " + action);
    }
  }

  private void launch(AttemptId id) {
    Invariants.require(jobs.containsKey(id.getJobId()), "a launch came before its job");
    SimulatedAttempt attempt = new SimulatedAttempt(world, this, id);
    running.put(id, attempt);
    world.invariants.launched(attempt);
    if (!stuck) {
      attempt.start();
    }
  }

  private SimulatedAttempt attempt(AttemptId id) {
    return Objects.requireNonNull(running.get(id), "An action came for an attempt that has ended");
  }

  private void dropEverything() {
    running.clear();
    jobs.clear();
    mapOutputs.clear();
  }
}
