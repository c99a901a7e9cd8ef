package dev.drover.jobtracker.web.chart;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The time that an attempt spent in one phase, in milliseconds since its launch. */
public record Span(Phase phase, long start, long end) {
  /** They follow one another without gaps, from the launch to the attempt's end or now. */
  public static List<Span> of(AttemptDetail attempt, long now) {
    long length = Attempts.millis(attempt, now);
    List<Span> spans = new ArrayList<>();
    Phase phase = Phase.PHASE_LAUNCH;
    long start = 0;
    for (PhaseStart next : attempt.getStatus().getPhasesList()) {
      if (next.getPhase() != phase && next.getPhase() != Phase.UNRECOGNIZED) {
        long end = Math.max(start, Math.min(length, next.getOffsetMillis()));
        spans.add(new Span(phase, start, end));
        phase = next.getPhase();
        start = end;
      }
    }
    spans.add(new Span(phase, start, length));
    return spans;
  }

  /** For people, and as the class that gives the phase its colour. */
  public static String name(Phase phase) {
    return phase.name().substring("PHASE_".length()).toLowerCase(Locale.ROOT);
  }

  public long millis() {
    return end - start;
  }
}
