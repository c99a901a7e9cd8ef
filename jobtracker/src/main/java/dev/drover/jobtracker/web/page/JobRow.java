package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.view.Jobs;
import dev.drover.jobtracker.web.access.Visit;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.TaskTally;
import dev.drover.protocol.naming.Units;
import java.util.List;
import java.util.Locale;

/** A job as lists and headings show it. */
record JobRow(
    String jobId,
    String name,
    boolean openable,
    String state,
    boolean finished,
    String owner,
    String queue,
    Moment submitted,
    String duration,
    List<Stage> stages) {

  /** The maps or the reducers. */
  record Stage(String stage, String colour, TaskTally tally, boolean over) {
    boolean hasTasks() {
      return tally.getTotal() > 0;
    }

    float fraction() {
      return over || tally.getSucceeded() == tally.getTotal()
          ? (float) tally.getSucceeded() / tally.getTotal()
          : tally.getProgress();
    }

    String percent() {
      return Units.percent(fraction());
    }

    String done() {
      return Units.count(tally.getSucceeded()) + " of " + Units.count(tally.getTotal());
    }

    String activity() {
      int pending = tally.getTotal() - tally.getSucceeded() - tally.getRunning();
      return done()
          + " done"
          + mention(tally.getRunning(), Units.count(tally.getRunning()) + " running")
          + mention(over ? 0 : pending, Units.count(pending) + " to come")
          + mention(
              tally.getFailedAttempts(), Units.count(tally.getFailedAttempts(), "failed attempt"))
          + mention(
              tally.getKilledAttempts(), Units.count(tally.getKilledAttempts(), "killed attempt"));
    }

    private static String mention(int number, String words) {
      return number > 0 ? ", " + words : "";
    }
  }

  static JobRow of(JobSummary job, Visit visit) {
    boolean finished = Jobs.isFinished(job);
    return new JobRow(
        job.getJobId(),
        job.getName().isBlank() ? "Unnamed job" : job.getName(),
        visit.visitor().caller().mayControl(job.getOwner()),
        stateName(job.getState()),
        finished,
        job.getOwner(),
        job.getQueue(),
        new Moment(job.getSubmitTime()),
        Units.duration(Jobs.endOrNow(job, visit.now()) - job.getSubmitTime()),
        List.of(
            new Stage("Maps", "map", job.getMaps(), finished),
            new Stage("Reducers", "reduce", job.getReduces(), finished)));
  }

  private static String stateName(JobState state) {
    return state.name().substring("JOB_".length()).toLowerCase(Locale.ROOT);
  }
}
