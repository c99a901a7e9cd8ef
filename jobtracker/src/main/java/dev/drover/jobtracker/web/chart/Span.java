package dev.drover.jobtracker.web.chart;

import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The time that an attempt spent in one phase, in milliseconds since its launch. */
public record Span(Phase phase, long start, long end) {
  /** Takes a span's parts. */
  interface Visitor {
    void visit(Phase phase, long start, long end);
  }

  /** They follow one another without gaps, from the launch to the attempt's end or now. */
  public static List<Span> of(Figures attempt, long now) {
    List<Span> spans = new ArrayList<>();
    forEach(attempt, now, (phase, start, end) -> spans.add(new Span(phase, start, end)));
    return spans;
  }

  static void forEach(Figures attempt, long now, Visitor visitor) {
    long length = attempt.millis(now);
    Phase phase = Phase.PHASE_LAUNCH;
    long start = 0;
    for (int number = 0; number < attempt.phaseStarts().length(); number++) {
      Phase next = attempt.phase(number);
      if (next != phase && next != Phase.UNRECOGNIZED) {
        long end = Math.max(start, Math.min(length, attempt.phaseOffsetMillis(number)));
        visitor.visit(phase, start, end);
        phase = next;
        start = end;
      }
    }
    visitor.visit(phase, start, length);
  }

  /** For people, and as the class that gives the phase its colour. */
  public static String name(Phase phase) {
    return phase.name().substring("PHASE_".length()).toLowerCase(Locale.ROOT);
  }

  public long millis() {
    return end - start;
  }
}
