package dev.drover.jobtracker.core;

import dev.drover.protocol.heartbeat.WorkerSession;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerRecord.Membership;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** The JobTracker's side of the protocol that {@link WorkerSession} speaks. */
final class Heartbeats {
  private static final long SHORTEST_HOLD_MILLIS = 1000;

  /** In a large cluster, heartbeats are held longer to keep the idle ones to this rate. */
  private static final long IDLE_HEARTBEATS_PER_SECOND = 2000;

  /** How much later than due a worker may be, and still get tasks. */
  private static final long OVERDUE_MILLIS = 3000;

  private static final int BRIEF_PROGRESS_FROM_WORKERS = 500;

  /**
   * When a third of the workers, and at least this many, are out of touch at once, the fault is
   * more likely here or in the network than with them. Running all their work again would only add
   * to the load, so they get {@link #OUTAGE_PATIENCE} times as long.
   */
  private static final int OUTAGE_WORKERS = 20;

  private static final int OUTAGE_PATIENCE = 10;

  private static final long FORGET_AFTER_MILLIS = Duration.ofHours(1).toMillis();

  private record Hold(Worker worker, Consumer<HeartbeatResponse> call, long until) {}

  private final Cluster cluster;
  private final long epoch;
  private final Roster roster;
  private final Outcomes outcomes;
  private final FetchFailures fetchFailures;
  private final long expiryMillis;
  private final Queue<Hold> holds = new ArrayDeque<>();
  private boolean inOutage;

  Heartbeats(
      Cluster cluster, long epoch, Roster roster, Outcomes outcomes, FetchFailures fetchFailures) {
    this.cluster = cluster;
    this.epoch = epoch;
    this.roster = roster;
    this.outcomes = outcomes;
    this.fetchFailures = fetchFailures;
    this.expiryMillis = cluster.settings.get(JobTrackerSettings.WORKER_EXPIRY);
  }

  void receive(HeartbeatRequest request, Consumer<HeartbeatResponse> call) {
    Worker worker = cluster.workers.get(request.getWorkerId());
    long known = worker == null ? Long.MIN_VALUE : worker.record().getIncarnation();
    if (request.getIncarnation() > known && request.getTrackerEpoch() == 0) {
      if (worker != null) {
        fenceCalls(worker);
      }
      worker = roster.join(request);
    } else if (worker == null
        || request.getIncarnation() != known
        || worker.membership() == Membership.LOST) {
      fence(call, known);
      return;
    }
    worker.heardAt = cluster.time.now();
    worker.heardAtWall = cluster.time.wall();
    if (worker.firstHeardAt == Time.NEVER) {
      worker.firstHeardAt = worker.heardAt;
    }
    setSilent(worker, false);
    if (request.getSequence() > worker.sequence) {
      worker.sequence = request.getSequence();
      apply(worker, request);
    }
    if (request.getHold()) {
      if (worker.heldCall != null) {
        worker.newsCalls.add(worker.heldCall);
      }
      worker.heldCall = call;
      worker.heldCallIsNew = true;
      holds.add(new Hold(worker, call, cluster.time.now() + holdMillis()));
    } else {
      worker.newsCalls.add(call);
    }
    cluster.awaitingReply.add(worker);
  }

  /** A call was cancelled. If it was the held one, the worker has probably died. */
  void hungUp(String workerId, Consumer<HeartbeatResponse> call) {
    Worker worker = cluster.workers.get(workerId);
    if (worker != null && call.equals(worker.heldCall)) {
      worker.heldCall = null;
      setSilent(worker, true);
    }
  }

  void releaseOverdueHolds() {
    while (!holds.isEmpty() && holds.element().until <= cluster.time.now()) {
      Hold hold = holds.remove();
      if (hold.call.equals(hold.worker.heldCall)) {
        hold.worker.heldCall = null;
        hold.worker.progressAskedAt = cluster.time.now();
        hold.worker.newsCalls.add(hold.call);
        cluster.awaitingReply.add(hold.worker);
      }
    }
  }

  void sweep() {
    long overdue = holdMillis() + OVERDUE_MILLIS;
    long patience = expiryMillis * (inOutage ? OUTAGE_PATIENCE : 1);
    int members = 0;
    int outOfTouch = 0;
    for (Worker worker : List.copyOf(cluster.workers.values())) {
      long silence = cluster.time.since(worker.heardAt);
      if (!worker.isMember()) {
        if (silence > FORGET_AFTER_MILLIS) {
          roster.forget(worker);
        }
      } else if (silence > patience) {
        roster.lose(worker, "was not heard from for " + silence / 1000 + " s");
      } else if (repliesIgnoredFor(worker) > patience) {
        roster.lose(
            worker, "did not receive the JobTracker's replies for " + patience / 1000 + " s");
      } else {
        setSilent(worker, worker.silent || silence > overdue);
        roster.releaseIfDrained(worker);
        members++;
        outOfTouch += worker.silent || repliesIgnoredFor(worker) > overdue ? 1 : 0;
      }
    }
    inOutage = outOfTouch >= Math.max(OUTAGE_WORKERS, members / 3);
  }

  /** Answers the heartbeats that brought news, and the held ones for which there is some. */
  void answer() {
    for (Worker worker : cluster.awaitingReply) {
      if (worker.membership() == Membership.LOST) {
        fenceCalls(worker);
        continue;
      }
      for (Consumer<HeartbeatResponse> call : worker.newsCalls) {
        send(call, reply(worker));
      }
      worker.newsCalls.clear();
      Consumer<HeartbeatResponse> held = worker.heldCall;
      if (held != null && shouldWake(worker)) {
        worker.heldCall = null;
        send(held, reply(worker).setSkipProgress(!askForProgress(worker)));
      }
      worker.heldCallIsNew = false;
    }
    cluster.awaitingReply.clear();
  }

  private long repliesIgnoredFor(Worker worker) {
    if (worker.mailbox.isOpen()) {
      return worker.mailbox.ignoredFor(cluster.time.now());
    }
    return worker.firstHeardAt == Time.NEVER ? 0 : cluster.time.since(worker.firstHeardAt);
  }

  private static boolean shouldWake(Worker worker) {
    Mailbox mailbox = worker.mailbox;
    return !mailbox.isOpen()
        || mailbox.hasUnsent()
        || mailbox.isBacklogged()
        || (worker.heldCallIsNew && !mailbox.isEmpty());
  }

  private void apply(Worker worker, HeartbeatRequest request) {
    boolean thisEpoch = request.getTrackerEpoch() == epoch;
    if (thisEpoch) {
      worker.mailbox.acknowledge(request.getActionsApplied(), cluster.time.now());
    }
    if (request.hasHealth()) {
      worker.health = request.getHealth();
      cluster.capacity.update(worker);
    }
    for (AttemptReport report : request.getReportsList()) {
      Attempt attempt = worker.attempts.get(report.getStatus().getId());
      if (attempt != null) {
        outcomes.reported(attempt, report);
        if (attempt.stage.kind == TaskKind.REDUCE) {
          fetchFailures.reported(attempt);
        }
      }
    }
    if (request.getLeaving() && worker.isMember()) {
      roster.leave(worker);
      return;
    }
    if (thisEpoch && request.getComplete() && !worker.mailbox.isOpen()) {
      roster.adopt(worker, request.getJobIdsList());
    }
    for (Presence presence : worker.presences) {
      if (presence.runningReducers > 0) {
        presence.job.mapOutputs.catchUp(presence, cluster.time.now());
      }
    }
  }

  private void setSilent(Worker worker, boolean silent) {
    if (worker.silent != silent) {
      worker.silent = silent;
      cluster.capacity.update(worker);
    }
  }

  private long holdMillis() {
    long forRate = cluster.workers.size() * 1000L / IDLE_HEARTBEATS_PER_SECOND;
    long longest = Math.min(WorkerSession.LONGEST_HOLD.toMillis(), expiryMillis / 4);
    return Math.min(longest, Math.max(SHORTEST_HOLD_MILLIS, forRate));
  }

  private boolean isLarge() {
    return cluster.workers.size() > BRIEF_PROGRESS_FROM_WORKERS;
  }

  /**
   * A busy JobTracker cuts held heartbeats short, to give orders. If each new one brought progress,
   * it would get the more reports the further behind it was, and never catch up.
   */
  private boolean askForProgress(Worker worker) {
    if (isLarge() && cluster.time.since(worker.progressAskedAt) < holdMillis()) {
      return false;
    }
    worker.progressAskedAt = cluster.time.now();
    return true;
  }

  private HeartbeatResponse.Builder reply(Worker worker) {
    HeartbeatResponse.Builder response =
        HeartbeatResponse.newBuilder()
            .setIncarnation(worker.record().getIncarnation())
            .setSequence(worker.sequence)
            .setBriefProgress(isLarge())
            .setReportEverything(!worker.mailbox.isOpen());
    worker.mailbox.fill(response, cluster.time.now());
    return response;
  }

  private void fenceCalls(Worker worker) {
    if (worker.heldCall != null) {
      worker.newsCalls.add(worker.heldCall);
      worker.heldCall = null;
    }
    worker.newsCalls.forEach(call -> fence(call, worker.record().getIncarnation()));
    worker.newsCalls.clear();
  }

  private void fence(Consumer<HeartbeatResponse> call, long latestIncarnation) {
    send(
        call,
        HeartbeatResponse.newBuilder().setIncarnation(latestIncarnation).setStartAfresh(true));
  }

  private void send(Consumer<HeartbeatResponse> call, HeartbeatResponse.Builder builder) {
    HeartbeatResponse response = builder.setTrackerEpoch(epoch).build();
    cluster.journal.whenDurable(() -> call.accept(response));
  }
}
