package dev.drover.client.provider;

import dev.drover.bridge.naming.HadoopIds;
import dev.drover.client.report.CounterText;
import dev.drover.client.report.FailureText;
import dev.drover.client.submission.Priorities;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.TaskKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskReport;

/** Jobs, tasks and attempts in Hadoop's types, whose setters are for subclasses only. */
final class JobViews {
  private JobViews() {}

  static JobStatus status(JobReport job, String jobFile) {
    return new Status(job, job.getSummary(), jobFile);
  }

  static TaskCompletionEvent event(int number, AttemptDetail attempt, JobReport job) {
    return new Event(number, attempt, job);
  }

  /** Takes the task's attempts in any order; a task that has not started has none. */
  static TaskReport task(TaskID id, List<AttemptDetail> attempts, boolean jobEnded) {
    if (attempts.isEmpty()) {
      TIPStatus state = jobEnded ? TIPStatus.KILLED : TIPStatus.PENDING;
      return new Task(id, 0, "", new String[0], state, 0, 0, new Counters());
    }
    AttemptDetail best =
        attempts.stream()
            .max(
                Comparator.comparingInt(JobViews::rank)
                    .thenComparingInt(attempt -> attempt.getStatus().getId().getAttempt()))
            .orElseThrow();
    AttemptStatus status = best.getStatus();
    TIPStatus state =
        switch (status.getState()) {
          case ATTEMPT_SUCCEEDED -> TIPStatus.COMPLETE;
          case ATTEMPT_FAILED -> jobEnded ? TIPStatus.FAILED : TIPStatus.PENDING;
          case ATTEMPT_KILLED -> jobEnded ? TIPStatus.KILLED : TIPStatus.PENDING;
          default -> TIPStatus.RUNNING;
        };
    Task task =
        new Task(
            id,
            status.getProgress(),
            status.getStatusText(),
            diagnostics(attempts),
            state,
            best.getStartTime(),
            best.getFinishTime(),
            CounterText.toHadoop(status.getCountersList()));
    task.setAttempts(attempts);
    return task;
  }

  static String[] diagnostics(List<AttemptDetail> attempts) {
    return attempts.stream()
        .map(AttemptDetail::getStatus)
        .filter(AttemptStatus::hasFailure)
        .map(status -> FailureText.inFull(status.getFailure()))
        .toArray(String[]::new);
  }

  private static int rank(AttemptDetail attempt) {
    return switch (attempt.getStatus().getState()) {
      case ATTEMPT_SUCCEEDED -> 2;
      case ATTEMPT_FAILED, ATTEMPT_KILLED -> 0;
      default -> 1;
    };
  }

  private static final class Status extends JobStatus {
    Status(JobReport job, JobSummary summary, String jobFile) {
      super(
          JobID.forName(summary.getJobId()),
          summary.getState() == JobState.JOB_WAITING ? 0 : 1,
          summary.getState() == JobState.JOB_SUCCEEDED ? 1 : summary.getMaps().getProgress(),
          summary.getState() == JobState.JOB_SUCCEEDED ? 1 : summary.getReduces().getProgress(),
          summary.getFinishTime() == 0 ? 0 : 1,
          state(summary.getState()),
          Priorities.toHadoop(summary.getPriority()),
          summary.getOwner(),
          summary.getName(),
          summary.getQueue(),
          jobFile,
          job.getTrackingUrl());
      setStartTime(summary.getStartTime() == 0 ? summary.getSubmitTime() : summary.getStartTime());
      setFinishTime(summary.getFinishTime());
      if (!job.getWaitingReason().isEmpty()) {
        setSchedulingInfo(job.getWaitingReason());
      }
      if (!job.getDiagnostics().isEmpty() || job.hasCulprit()) {
        setFailureInfo(FailureText.ofJob(job));
      }
    }

    private static State state(JobState state) {
      return switch (state) {
        case JOB_RUNNING -> State.RUNNING;
        case JOB_SUCCEEDED -> State.SUCCEEDED;
        case JOB_FAILED -> State.FAILED;
        case JOB_KILLED -> State.KILLED;
        default -> State.PREP;
      };
    }
  }

  private static final class Event extends TaskCompletionEvent {
    Event(int number, AttemptDetail attempt, JobReport job) {
      super(
          number,
          HadoopIds.toHadoop(attempt.getStatus().getId()),
          attempt.getStatus().getId().getTask(),
          attempt.getStatus().getId().getKind() == TaskKind.MAP,
          outcome(attempt.getStatus().getState()),
          job.getTrackingUrl());
      setTaskRunTime((int) (attempt.getFinishTime() - attempt.getStartTime()));
    }

    private static TaskCompletionEvent.Status outcome(AttemptState state) {
      return switch (state) {
        case ATTEMPT_SUCCEEDED -> TaskCompletionEvent.Status.SUCCEEDED;
        case ATTEMPT_FAILED -> TaskCompletionEvent.Status.FAILED;
        default -> TaskCompletionEvent.Status.KILLED;
      };
    }
  }

  private static final class Task extends TaskReport {
    Task(
        TaskID id,
        float progress,
        String statusText,
        String[] diagnostics,
        TIPStatus state,
        long startTime,
        long finishTime,
        Counters counters) {
      super(
          org.apache.hadoop.mapred.TaskID.downgrade(id),
          progress,
          statusText,
          diagnostics,
          state,
          startTime,
          finishTime,
          counters);
    }

    void setAttempts(List<AttemptDetail> attempts) {
      List<TaskAttemptID> running = new ArrayList<>();
      for (AttemptDetail attempt : attempts) {
        AttemptId id = attempt.getStatus().getId();
        if (attempt.getStatus().getState() == AttemptState.ATTEMPT_SUCCEEDED) {
          setSuccessfulAttemptId(HadoopIds.toHadoop(id));
        } else if (attempt.getFinishTime() == 0) {
          running.add(HadoopIds.toHadoop(id));
        }
      }
      setRunningTaskAttemptIds(running);
    }
  }
}
