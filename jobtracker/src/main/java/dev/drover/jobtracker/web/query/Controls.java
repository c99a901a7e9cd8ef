package dev.drover.jobtracker.web.query;

import dev.drover.jobtracker.web.access.Visit;
import dev.drover.protocol.http.Refusal;
import dev.drover.protocol.message.Priority;

/** What a form or an API call can do to a job. */
public final class Controls {
  /** The values of the parameter "priority". */
  public enum Level {
    VERY_HIGH,
    HIGH,
    NORMAL,
    LOW,
    VERY_LOW;

    public Priority priority() {
      return Priority.valueOf("PRIORITY_" + name());
    }
  }

  private Controls() {}

  public static void kill(Visit visit) {
    visit.view().killJob(visit.job().getSummary().getJobId(), visit.visitor().caller().name());
  }

  public static void setPriority(Visit visit) {
    Level level =
        visit
            .request()
            .choice("priority", Level.class)
            .orElseThrow(() -> Refusal.badRequest("Give a priority, such as priority=high."));
    visit.view().setPriority(visit.job().getSummary().getJobId(), level.priority());
  }
}
