package dev.drover.jobtracker.view;

import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import dev.drover.protocol.message.TaskKind;
import java.util.List;

/** What follows from snapshots of attempts. */
public final class Attempts {
  private Attempts() {}

  public static AttemptId id(AttemptDetail attempt) {
    return attempt.getStatus().getId();
  }

  public static TaskKind kind(AttemptDetail attempt) {
    return id(attempt).getKind();
  }

  public static String stateName(AttemptDetail attempt) {
    return switch (attempt.getStatus().getState()) {
      case ATTEMPT_RUNNING, ATTEMPT_COMMIT_PENDING, UNRECOGNIZED -> "running";
      case ATTEMPT_SUCCEEDED -> "succeeded";
      case ATTEMPT_FAILED -> "failed";
      case ATTEMPT_KILLED -> "killed";
    };
  }

  /** Such as "Map 3" or "Job commit". */
  public static String taskName(AttemptId id) {
    return switch (id.getKind()) {
      case MAP -> "Map " + id.getTask();
      case REDUCE -> "Reducer " + id.getTask();
      case JOB_SETUP -> "Job set-up";
      case JOB_COMMIT -> "Job commit";
      case JOB_ABORT, UNRECOGNIZED -> "Job abort";
    };
  }

  /** The latest phase that the attempt has entered. */
  public static Phase phase(AttemptDetail attempt) {
    List<PhaseStart> phases = attempt.getStatus().getPhasesList();
    return phases.isEmpty() ? Phase.PHASE_LAUNCH : phases.get(phases.size() - 1).getPhase();
  }
}
