package dev.drover.protocol.heartbeat;

import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.WorkerHealth;
import dev.drover.protocol.message.WorkerInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The worker's side of the heartbeat protocol, without threads, clocks or sockets. Its owner calls
 * {@link #poll} after every other call until that returns null, sends what it gets, and hands each
 * request back through {@link #answered} or {@link #failed}. At most two are under way: one that
 * the JobTracker holds open, and one that carries news.
 *
 * <p>Reports are sent until they are acknowledged, and each action comes out exactly once, in
 * order, however messages are lost, repeated or delayed. Not thread-safe.
 */
public final class WorkerSession {
  /** The longest that a JobTracker holds a heartbeat open. */
  public static final Duration LONGEST_HOLD = Duration.ofSeconds(5);

  private static final int REPORT_BYTES_PER_HEARTBEAT = 2 << 20;
  private static final int BRIEF_REPORTS_PER_FULL = 6;
  private static final long UNSENT = Long.MAX_VALUE;

  /**
   * What a reply asks of the worker.
   *
   * @param startAfresh the JobTracker has given this worker up: end every attempt and drop every
   *     job, without reporting them
   */
  public record Orders(boolean startAfresh, List<Action> actions) {
    private static final Orders NONE = new Orders(false, List.of());
  }

  /** An attempt from its launch until its end has been acknowledged. */
  private static final class Held {
    AttemptReport report;
    long firstSentIn = UNSENT;
    boolean granted;
    int progressReports;

    Held(AttemptId id) {
      report = AttemptReport.newBuilder().setStatus(AttemptStatus.newBuilder().setId(id)).build();
    }

    boolean ended() {
      return hasEnded(report.getStatus().getState());
    }
  }

  private final String workerId;
  private final WorkerInfo info;

  /** Differs between runs, so that a run does not take a number that an earlier one has used. */
  private final long incarnationStep;

  private final Map<AttemptId, Held> attempts = new LinkedHashMap<>();
  private final Set<String> jobs = new LinkedHashSet<>();

  /** Oldest change first, so that what one heartbeat carried, all later ones carry too. */
  private final Set<Held> unacknowledged = new LinkedHashSet<>();

  /**
   * Mere progress goes once, with a held heartbeat, and so only as often as the JobTracker asks.
   */
  private final Set<Held> progressed = new LinkedHashSet<>();

  private long incarnation;
  private long sequence;
  private long epoch;
  private long actionsApplied;
  private WorkerHealth health = WorkerHealth.getDefaultInstance();
  private boolean healthChanged = true;
  private long healthFirstSentIn = UNSENT;
  private boolean owesFullReport;
  private long fullReportFirstSentIn = UNSENT;
  private boolean briefProgress;
  private boolean skipProgress;
  private boolean hasNews;
  private long heldCall;
  private long newsCall;

  /** The incarnation should exceed those of earlier runs, as the time of day does. */
  public WorkerSession(String workerId, long incarnation, WorkerInfo info) {
    this.workerId = workerId;
    this.incarnation = incarnation;
    this.info = info;
    this.incarnationStep = 1L + Math.floorMod(incarnation, 1000);
  }

  public static boolean hasEnded(AttemptState state) {
    return state != AttemptState.ATTEMPT_RUNNING && state != AttemptState.ATTEMPT_COMMIT_PENDING;
  }

  /** Whether a JobTracker has accepted this incarnation. */
  public boolean isRegistered() {
    return epoch != 0;
  }

  /** Whether no job, attempt or report is left. */
  public boolean isEmpty() {
    return attempts.isEmpty() && jobs.isEmpty() && unacknowledged.isEmpty() && progressed.isEmpty();
  }

  /**
   * Replaces what is known of an attempt. A new state or fetch failure is sent at once, and mere
   * progress with the next held heartbeat. Reports on attempts that have ended or been dropped are
   * ignored.
   */
  public void report(AttemptReport report) {
    AttemptStatus status = report.getStatus();
    Held held = attempts.get(status.getId());
    if (held == null || held.ended()) {
      return;
    }
    AttemptStatus before = held.report.getStatus();
    boolean urgent =
        status.getState() != before.getState()
            || !status.getFetchFailuresList().equals(before.getFetchFailuresList());
    hasNews |= urgent;
    held.report = ReportLimits.fit(report);
    if (urgent || (before.getPhasesCount() == 0 && status.getPhasesCount() > 0)) {
      markChanged(held);
    } else {
      progressed.add(held);
    }
  }

  public void health(WorkerHealth latest) {
    if (!latest.equals(health)) {
      hasNews |= !latest.getProblem().equals(health.getProblem());
      health = latest;
      healthChanged = true;
      healthFirstSentIn = UNSENT;
    }
  }

  /** The heartbeat to send now, if one is due. */
  public @Nullable HeartbeatRequest poll() {
    if (heldCall == 0 && isRegistered() && !owesFullReport) {
      HeartbeatRequest.Builder request = skipProgress ? build() : addProgress(build());
      skipProgress = false;
      heldCall = sequence;
      return request.setHold(true).build();
    }
    if (newsCall == 0 && (hasNews || !isRegistered() || owesFullReport)) {
      HeartbeatRequest request = build().build();
      newsCall = sequence;
      return request;
    }
    return null;
  }

  /** A last heartbeat, which lets the JobTracker move this worker's work without waiting. */
  public HeartbeatRequest farewell() {
    return build().setLeaving(true).build();
  }

  /** The call failed. The owner should pause before it polls again. */
  public void failed(HeartbeatRequest request) {
    finishCall(request);
    hasNews |= !request.getHold();
  }

  public Orders answered(HeartbeatRequest request, HeartbeatResponse response) {
    finishCall(request);
    boolean otherEpoch = response.getTrackerEpoch() != epoch;
    if (request.getIncarnation() != incarnation
        || (otherEpoch && request.getTrackerEpoch() != epoch)) {
      return Orders.NONE;
    }
    if (response.getStartAfresh()) {
      startAfresh(Math.max(incarnation, response.getIncarnation()) + incarnationStep);
      return new Orders(true, List.of());
    }
    acknowledge(response.getSequence());
    briefProgress = response.getBriefProgress();
    skipProgress |= response.getSkipProgress();
    if (otherEpoch) {
      enterEpoch(response);
    }
    return new Orders(false, newActions(response));
  }

  private HeartbeatRequest.Builder build() {
    HeartbeatRequest.Builder request =
        HeartbeatRequest.newBuilder()
            .setWorkerId(workerId)
            .setIncarnation(incarnation)
            .setSequence(++sequence)
            .setTrackerEpoch(epoch)
            .setActionsApplied(actionsApplied);
    if (!isRegistered()) {
      request.setInfo(info);
    }
    if (healthChanged) {
      request.setHealth(health);
      healthFirstSentIn = Math.min(healthFirstSentIn, sequence);
    }
    boolean allFit = addReports(request);
    hasNews = !allFit;
    if (owesFullReport && allFit) {
      request.setComplete(true).addAllJobIds(jobs);
      fullReportFirstSentIn = Math.min(fullReportFirstSentIn, sequence);
    }
    return request;
  }

  private boolean addReports(HeartbeatRequest.Builder request) {
    int bytes = 0;
    for (Held held : unacknowledged) {
      if (bytes > REPORT_BYTES_PER_HEARTBEAT) {
        return false;
      }
      bytes += held.report.getSerializedSize();
      request.addReports(held.report);
      held.firstSentIn = Math.min(held.firstSentIn, sequence);
    }
    return true;
  }

  private HeartbeatRequest.Builder addProgress(HeartbeatRequest.Builder request) {
    int bytes = 0;
    for (var each = progressed.iterator();
        each.hasNext() && bytes <= REPORT_BYTES_PER_HEARTBEAT; ) {
      Held held = each.next();
      each.remove();
      if (!unacknowledged.contains(held)) {
        AttemptReport report =
            briefProgress && ++held.progressReports % BRIEF_REPORTS_PER_FULL != 0
                ? AttemptReport.newBuilder()
                    .setStatus(held.report.getStatus().toBuilder().clearCounters())
                    .build()
                : held.report;
        bytes += report.getSerializedSize();
        request.addReports(report);
      }
    }
    return request;
  }

  private void markChanged(Held held) {
    progressed.remove(held);
    held.firstSentIn = UNSENT;
    unacknowledged.remove(held);
    unacknowledged.add(held);
  }

  private void finishCall(HeartbeatRequest request) {
    if (request.getSequence() == heldCall) {
      heldCall = 0;
    } else if (request.getSequence() == newsCall) {
      newsCall = 0;
    }
  }

  private void acknowledge(long applied) {
    for (var each = unacknowledged.iterator(); each.hasNext(); ) {
      Held held = each.next();
      if (held.firstSentIn > applied) {
        break;
      }
      each.remove();
      if (held.ended()) {
        attempts.remove(held.report.getStatus().getId());
      }
    }
    healthChanged &= healthFirstSentIn > applied;
    owesFullReport &= fullReportFirstSentIn > applied;
  }

  private void enterEpoch(HeartbeatResponse response) {
    epoch = response.getTrackerEpoch();
    actionsApplied = 0;
    owesFullReport = response.getReportEverything();
    fullReportFirstSentIn = UNSENT;
    healthChanged = true;
    healthFirstSentIn = UNSENT;
    attempts.values().forEach(this::markChanged);
  }

  private void startAfresh(long newIncarnation) {
    incarnation = newIncarnation;
    attempts.clear();
    unacknowledged.clear();
    progressed.clear();
    jobs.clear();
    epoch = 0;
    actionsApplied = 0;
    owesFullReport = false;
    healthChanged = true;
    healthFirstSentIn = UNSENT;
    heldCall = 0;
    newsCall = 0;
  }

  private List<Action> newActions(HeartbeatResponse response) {
    List<Action> fresh = new ArrayList<>();
    long number = response.getFirstActionNumber();
    for (Action action : response.getActionsList()) {
      if (number++ == actionsApplied + 1) {
        actionsApplied++;
        if (takeNote(action)) {
          fresh.add(action);
        }
      }
    }
    return fresh;
  }

  /** Returns false for an action that is moot, or that an earlier JobTracker already gave. */
  private boolean takeNote(Action action) {
    return switch (action.getActionCase()) {
      case START_JOB -> jobs.add(action.getStartJob().getSpec().getJobId());
      case LAUNCH_TASK -> {
        AttemptId id = action.getLaunchTask().getId();
        yield attempts.putIfAbsent(id, new Held(id)) == null;
      }
      case KILL_TASK -> {
        Held held = attempts.get(action.getKillTask().getId());
        yield held != null && !held.ended();
      }
      case COMMIT_TASK -> grant(attempts.get(action.getCommitTask().getId()));
      case END_JOB -> forget(action.getEndJob().getJobId());
      default -> true;
    };
  }

  private static boolean grant(@Nullable Held held) {
    if (held == null || held.ended() || held.granted) {
      return false;
    }
    held.granted = true;
    return true;
  }

  private boolean forget(String jobId) {
    Predicate<Held> ofJob = held -> held.report.getStatus().getId().getJobId().equals(jobId);
    attempts.values().removeIf(ofJob);
    unacknowledged.removeIf(ofJob);
    progressed.removeIf(ofJob);
    return jobs.remove(jobId);
  }
}
