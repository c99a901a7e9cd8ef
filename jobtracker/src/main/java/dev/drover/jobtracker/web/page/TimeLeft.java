package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.naming.Units;
import java.util.List;

/**
 * Estimates when the current stage will end, from its pace so far. How long reducers will take
 * cannot be told from the maps, so it is not guessed.
 */
final class TimeLeft {
  private static final double ENOUGH_PROGRESS = 0.02;
  private static final double FETCH_SHARE = 1.0 / 3;

  private TimeLeft() {}

  /** Empty unless the job runs. */
  static String estimate(JobSummary job, List<Figures> attempts, long now) {
    if (job.getState() != JobState.JOB_RUNNING) {
      return "";
    }
    int reducers = job.getReduces().getTotal();
    if (job.getMaps().getSucceeded() < job.getMaps().getTotal()) {
      return extrapolate(
          now - job.getStartTime(),
          0,
          job.getMaps().getProgress(),
          reducers > 0 ? " for the maps" : "");
    }
    if (job.getReduces().getSucceeded() == reducers) {
      return "Committing the output";
    }
    long mapsEnd =
        attempts.stream()
            .filter(attempt -> attempt.kind() == TaskKind.MAP)
            .mapToLong(Figures::finishTime)
            .reduce(job.getStartTime(), Math::max);
    // The first wave of reducers is credited with its fetching as soon as the maps end.
    int firstWave = job.getReduces().getSucceeded() == 0 ? job.getReduces().getRunning() : 0;
    return extrapolate(
        now - mapsEnd, FETCH_SHARE * firstWave / reducers, job.getReduces().getProgress(), "");
  }

  private static String extrapolate(long millis, double from, double to, String stage) {
    if (to - from < ENOUGH_PROGRESS) {
      return "Too early to tell the time left";
    }
    long left = (long) (millis * (1 - to) / (to - from));
    long grain = left < 120_000 ? 1_000 : 60_000;
    return "About " + Units.duration((left / grain + 1) * grain) + " left" + stage;
  }
}
