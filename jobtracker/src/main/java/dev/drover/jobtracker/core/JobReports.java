package dev.drover.jobtracker.core;

import dev.drover.jobtracker.counters.CounterTable;
import dev.drover.jobtracker.sharing.Share;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.JobRecord.Locality;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.message.TaskTally;
import dev.drover.protocol.naming.Units;
import java.util.ArrayList;
import java.util.List;

/** Snapshots of a job, at a cost that grows with its running attempts and not with its tasks. */
final class JobReports {

  private JobReports() {}

  static JobSummary.Builder summary(Job job) {
    return JobSummary.newBuilder()
        .setJobId(job.id)
        .setName(job.spec.getName())
        .setOwner(job.descriptor.getOwner())
        .setQueue(job.queue)
        .setPriority(job.priority)
        .setState(job.startTime == 0 ? JobState.JOB_WAITING : JobState.JOB_RUNNING)
        .setSubmitTime(job.submitTime)
        .setStartTime(job.startTime)
        .setMaps(tally(job, job.maps))
        .setReduces(tally(job, job.reduces));
  }

  static JobReport running(Job job, Capacity capacity, boolean withCounters) {
    return report(job, withCounters).setWaitingReason(waitingReason(job, capacity)).build();
  }

  static JobReport finished(Job job, JobState outcome, String diagnostics, long time) {
    JobReport.Builder report =
        report(job, true).setDiagnostics(diagnostics).setVersion(job.version + 1);
    JobSummary.Builder summary = report.getSummaryBuilder().setState(outcome).setFinishTime(time);
    if (outcome == JobState.JOB_SUCCEEDED) {
      summary.getMapsBuilder().setProgress(1);
      summary.getMapsBuilder().setSucceeded(job.maps.size - job.maps.count(Task.State.GIVEN_UP));
      summary.getReducesBuilder().setProgress(1);
    }
    return report.build();
  }

  static AttemptDetail detail(Attempt attempt, boolean withCounters) {
    AttemptDetail.Builder detail = attempt.detail();
    if (withCounters) {
      detail.getStatusBuilder().addAllCounters(attempt.job.counterTable.unpack(attempt.counters));
    }
    return detail.build();
  }

  private static JobReport.Builder report(Job job, boolean withCounters) {
    JobReport.Builder report =
        JobReport.newBuilder()
            .setSummary(summary(job))
            .setVersion(job.version)
            .setOutputPath(job.spec.getOutputPath())
            .setEventCount(job.events);
    if (job.doom != null) {
      report.setDiagnostics(job.doom.getDiagnostics());
      if (job.doom.hasCulprit()) {
        report.setCulprit(job.doom.getCulprit());
      }
    }
    return withCounters ? report.addAllCounters(counters(job)) : report;
  }

  private static TaskTally tally(Job job, Stage stage) {
    double done = job.doom == null ? stage.done() : stage.count(Task.State.SUCCEEDED);
    for (Attempt attempt : stage.running) {
      done += leadsItsTask(attempt) ? attempt.progress() : 0;
    }
    return TaskTally.newBuilder()
        .setTotal(stage.size)
        .setRunning(stage.active())
        .setSucceeded(stage.count(Task.State.SUCCEEDED))
        .setFailedAttempts(stage.failedAttempts)
        .setKilledAttempts(stage.killedAttempts)
        .setProgress(
            stage.size > 0
                ? (float) (done / stage.size)
                : job.phase() == Job.Phase.COMMITTING ? 1 : 0)
        .build();
  }

  private static boolean leadsItsTask(Attempt attempt) {
    Attempt leader = null;
    for (Attempt other : attempt.task.running) {
      if (!other.isStopping() && (leader == null || other.progress() > leader.progress())) {
        leader = other;
      }
    }
    return leader == attempt;
  }

  private static List<CounterGroup> counters(Job job) {
    long[] totals = job.counterTotals.clone();
    for (Stage stage : List.of(job.maps, job.reduces)) {
      for (Attempt attempt : stage.running) {
        if (attempt.task.winner < 0 && leadsItsTask(attempt)) {
          totals = job.counterTable.merge(totals, attempt.counters);
        }
      }
    }
    CounterGroup.Builder own = CounterGroup.newBuilder().setName(CounterTable.JOB_COUNTERS);
    addStageCounters(own, job.maps, "MAPS");
    addStageCounters(own, job.reduces, "REDUCES");
    add(own, "DATA_LOCAL_MAPS", job.mapsByLocality[Locality.SAME_HOST_VALUE]);
    add(own, "RACK_LOCAL_MAPS", job.mapsByLocality[Locality.SAME_RACK_VALUE]);
    add(own, "OTHER_LOCAL_MAPS", job.mapsByLocality[Locality.ELSEWHERE_VALUE]);
    List<CounterGroup> groups = new ArrayList<>(job.counterTable.describe(totals));
    groups.add(own.build());
    return groups;
  }

  private static void addStageCounters(CounterGroup.Builder group, Stage stage, String suffix) {
    add(group, "TOTAL_LAUNCHED_" + suffix, stage.launches);
    add(group, "NUM_FAILED_" + suffix, stage.failedAttempts);
    add(group, "NUM_KILLED_" + suffix, stage.killedAttempts);
    add(group, "MILLIS_" + suffix, stage.attemptMillis);
    add(group, "VCORES_MILLIS_" + suffix, stage.attemptMillis * stage.spec.getCores());
    add(group, "MB_MILLIS_" + suffix, stage.attemptMillis * stage.spec.getMemoryMb());
  }

  private static void add(CounterGroup.Builder group, String name, long value) {
    if (value != 0) {
      group.addCounters(Counter.newBuilder().setName(name).setValue(value));
    }
  }

  /** Empty if nothing waits but for the job's own running tasks. */
  private static String waitingReason(Job job, Capacity capacity) {
    Stage stage = job.readyStage();
    if (stage == null || stage.waiting() == stage.stragglers.size()) {
      return "";
    }
    TaskSpec task = stage.spec;
    String size = Words.size(task.getCores(), task.getMemoryMb());
    Share<Job> limit = job.share.limitAgainst(task.getCores());
    if (capacity.workers() == 0) {
      return "No worker is taking tasks.";
    }
    if (capacity.countLargeEnough(task) == 0) {
      return "No worker that takes tasks is large enough for a "
          + stage.noun()
          + " task of "
          + size
          + ".";
    }
    if (limit != null) {
      return "The "
          + limit
          + " is at its limit of "
          + Units.count(limit.rule().maxCores(), "core")
          + ".";
    }
    String waiting =
        stage.isMapOrReduce()
            ? Units.count(stage.waiting(), stage.noun() + " task")
                + (stage.waiting() == 1 ? " waits" : " wait")
            : "The " + stage.noun() + " waits";
    String where =
        capacity.roomiest(task, worker -> true) == null
            ? " for " + size + " to come free."
            : " for another worker: the free ones have failed this work, or are kept for a larger"
                + " task.";
    return "%s%s This job holds %d of the cluster's %s."
        .formatted(waiting, where, job.share.usedCores(), Units.count(capacity.cores(), "core"));
  }
}
