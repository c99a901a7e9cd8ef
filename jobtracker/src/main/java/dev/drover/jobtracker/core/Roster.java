package dev.drover.jobtracker.core;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.EndJobAction;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.ShutDownAction;
import dev.drover.protocol.message.WorkerHealth;
import dev.drover.protocol.message.WorkerRecord;
import dev.drover.protocol.message.WorkerRecord.Membership;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How workers join, are taken up again after a restart, drain, and are lost. */
final class Roster {
  private static final Logger LOG = LoggerFactory.getLogger(Roster.class);
  private static final Action SHUT_DOWN =
      Action.newBuilder().setShutDown(ShutDownAction.getDefaultInstance()).build();

  private final Cluster cluster;
  private final Attempts attempts;
  private final Outcomes outcomes;
  private final Reputations reputations;

  Roster(Cluster cluster, Attempts attempts, Outcomes outcomes, Reputations reputations) {
    this.cluster = cluster;
    this.attempts = attempts;
    this.outcomes = outcomes;
    this.reputations = reputations;
  }

  static Action endJob(String jobId) {
    return Action.newBuilder().setEndJob(EndJobAction.newBuilder().setJobId(jobId)).build();
  }

  /** Admits a new incarnation, which holds nothing. */
  Worker join(HeartbeatRequest request) {
    Worker worker = cluster.worker(request.getWorkerId());
    if (worker.isMember()) {
      lose(worker, "was restarted");
    }
    dropHoldings(worker);
    worker.sequence = 0;
    worker.health = WorkerHealth.getDefaultInstance();
    worker.mailbox.open();
    save(
        worker,
        WorkerRecord.newBuilder()
            .setWorkerId(worker.id)
            .setIncarnation(request.getIncarnation())
            .setInfo(request.getInfo())
            .setMembership(
                worker.record().getResumeDrain() ? Membership.DRAINING : Membership.JOINED));
    reputations.forgive(worker);
    LOG.info(
        "Worker {} joined with {} cores and {} MB",
        worker,
        worker.info().getCores(),
        worker.info().getMemoryMb());
    return worker;
  }

  /** After a restart, once the worker has reported all it holds: sends what it has missed. */
  void adopt(Worker worker, List<String> jobIds) {
    worker.mailbox.open();
    for (String jobId : jobIds) {
      Job job = cluster.jobs.get(jobId);
      if (job == null) {
        worker.mailbox.post(endJob(jobId));
      } else {
        job.presenceOn(worker).started = true;
        worker.mailbox.post(job.mapOutputs.startOver());
      }
    }
    List<Attempt> held = List.copyOf(worker.attempts.values());
    held.stream().filter(a -> a.confirmed && a.isStopping()).forEach(attempts::sendKill);
    for (Attempt attempt : held) {
      if (!attempt.confirmed) {
        String reason = "The JobTracker restarted before the launch reached the worker.";
        outcomes.lost(attempt, Attempts.failure(Failure.Cause.KILLED, reason), false);
      } else if (attempt.isGranted() && !attempt.isStopping()) {
        attempts.grant(attempt);
      }
    }
    if (worker.membership() == Membership.DRAINED) {
      worker.mailbox.post(SHUT_DOWN);
    }
    cluster.capacity.update(worker);
  }

  /** Gives up the worker's present incarnation, with all it runs and holds. */
  void lose(Worker worker, String what) {
    lose(worker, what, worker.membership() == Membership.DRAINING);
  }

  /** Whoever shuts a worker down and starts it again wants it to serve, so this ends a drain. */
  void leave(Worker worker) {
    lose(worker, "was shut down", false);
  }

  private void lose(Worker worker, String what, boolean resumeDrain) {
    String reason = "Worker " + worker + " " + what + ".";
    LOG.warn("{}", reason);
    cluster.lostWorkers++;
    worker.mailbox.close();
    save(
        worker,
        worker.record().toBuilder()
            .setMembership(Membership.LOST)
            .setReason(reason)
            .setResumeDrain(resumeDrain));
    Failure failure = Attempts.failure(Failure.Cause.WORKER_LOST, reason);
    for (Attempt attempt : List.copyOf(worker.attempts.values())) {
      outcomes.lost(attempt, failure, true);
    }
    for (Presence presence : worker.presences) {
      for (Task map : presence.maps) {
        if (map.hasOutputOn(worker)) {
          outcomes.outputLost(presence.job, map, failure);
        }
      }
    }
    dropHoldings(worker);
    cluster.awaitingReply.add(worker);
  }

  void drain(String host) {
    String key = Splits.hostKey(host.strip());
    List<Worker> named =
        cluster.workers.values().stream()
            .filter(w -> w.id.equalsIgnoreCase(key) || w.hostKeys().contains(key))
            .filter(w -> w.membership() != Membership.LOST)
            .toList();
    if (named.isEmpty()) {
      throw new UserException(
          "No worker is running on '" + host + "'. 'drover cluster status' lists the workers.");
    }
    for (Worker worker : named) {
      if (worker.membership() == Membership.JOINED) {
        save(worker, worker.record().toBuilder().setMembership(Membership.DRAINING));
        releaseIfDrained(worker);
      }
    }
  }

  void releaseIfDrained(Worker worker) {
    if (worker.membership() == Membership.DRAINING
        && worker.attempts.isEmpty()
        && worker.presences.stream().noneMatch(Presence::holdsNeededOutput)) {
      LOG.info("Worker {} is drained", worker);
      save(worker, worker.record().toBuilder().setMembership(Membership.DRAINED));
      worker.mailbox.post(SHUT_DOWN);
    }
  }

  void forget(Worker worker) {
    dropHoldings(worker);
    reputations.forgive(worker);
    cluster.workers.remove(worker.id);
    cluster.journal.forgetWorker(worker.id);
  }

  private static void dropHoldings(Worker worker) {
    worker.mailbox.close();
    worker.presences.forEach(presence -> presence.job.presences.remove(worker));
    worker.presences.clear();
  }

  private void save(Worker worker, WorkerRecord.Builder record) {
    worker.setRecord(record.build());
    cluster.journal.saveWorker(worker.record());
    cluster.capacity.update(worker);
  }
}
