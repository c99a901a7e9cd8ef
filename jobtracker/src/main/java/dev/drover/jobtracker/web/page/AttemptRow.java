package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.web.access.Masking;
import dev.drover.jobtracker.web.chart.Span;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.naming.Units;
import java.util.List;

/** An attempt as tables and headings show it. */
record AttemptRow(
    String attemptId,
    String taskId,
    String task,
    int number,
    String state,
    boolean speculative,
    String activity,
    String worker,
    Moment started,
    String duration,
    String input,
    String note) {

  private static final int NOTE_CHARACTERS = 300;

  static List<AttemptRow> of(List<AttemptDetail> attempts, long now) {
    return attempts.stream().map(attempt -> of(attempt, now)).toList();
  }

  static AttemptRow of(AttemptDetail attempt, long now) {
    AttemptId id = Attempts.id(attempt);
    Figures figures = Figures.of(attempt);
    String note =
        Masking.urls(
            attempt.getStatus().hasFailure()
                ? attempt.getStatus().getFailure().getSummary()
                : attempt.getStatus().getStatusText());
    return new AttemptRow(
        AttemptNames.format(id),
        AttemptNames.formatTask(id),
        Attempts.taskName(id),
        id.getAttempt(),
        Attempts.stateName(attempt),
        attempt.getSpeculative(),
        figures.running()
            ? Span.name(Attempts.phase(attempt))
                + ", "
                + Units.percent(attempt.getStatus().getProgress())
            : "",
        attempt.getWorkerId(),
        new Moment(attempt.getStartTime()),
        Units.duration(figures.millis(now)),
        figures.inputBytes() > 0 ? Units.bytes(figures.inputBytes()) : "",
        note.length() > NOTE_CHARACTERS ? note.substring(0, NOTE_CHARACTERS) + "…" : note);
  }
}
