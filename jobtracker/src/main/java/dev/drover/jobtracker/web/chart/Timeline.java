package dev.drover.jobtracker.web.chart;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Lists;
import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.view.Jobs;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.naming.AttemptNames;
import dev.drover.protocol.naming.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * A job's attempts by worker, over time, coloured by phase. A small job gets a bar for each
 * attempt. A large one gets the number of attempts in each phase, and workers share rows, so the
 * picture has the same size whatever the job's.
 */
public final class Timeline {
  private static final int MAX_ROWS = 12;
  private static final int MAX_BARS = 400;
  private static final int MAX_LANES = 96;
  private static final int MAX_ROOMY_LANES = 32;
  private static final int ROOMY_LANE_PIXELS = 18;
  private static final int TIGHT_LANE_PIXELS = 9;
  private static final int LANE_GAP_PIXELS = 3;
  private static final int LOAD_PIXELS = 48;
  private static final int MARK_PIXELS = 7;

  /** Shorter first, so that worker-9 comes before worker-10. */
  private static final Comparator<String> BY_NAME =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  /** One worker or several. It has either bars or areas. */
  public record Row(
      String workers, int pixels, List<Bar> bars, List<Area> areas, List<Mark> marks) {}

  /** One attempt. */
  public record Bar(String link, String tip, boolean killed, int y, int height, List<Part> parts) {}

  /** One phase of an attempt. */
  public record Part(String phase, String x, String width) {}

  /** The load of one phase. */
  public record Area(String phase, String path) {}

  /** Points out the end of a failed attempt, or the start of a speculative one. */
  public record Mark(String symbol, String link, String tip, String x, int y) {}

  private record Band(String workers, List<String> members, List<Figures> attempts) {}

  private final long origin;
  private final long now;
  private final TimeAxis axis;
  private final List<Row> rows;

  public Timeline(JobSummary job, List<Figures> attempts, long now) {
    origin = job.getSubmitTime();
    this.now = Jobs.endOrNow(job, now);
    axis = TimeAxis.covering(this.now - origin);
    List<Band> bands = bands(attempts);
    int lanes =
        attempts.size() > MAX_BARS
            ? Integer.MAX_VALUE
            : bands.stream().mapToInt(band -> lanes(band).size()).sum();
    int lanePixels = lanes > MAX_ROOMY_LANES ? TIGHT_LANE_PIXELS : ROOMY_LANE_PIXELS;
    rows =
        lanes > MAX_LANES
            ? loadRows(bands, attempts)
            : bands.stream().map(band -> barRow(band, lanePixels)).toList();
  }

  public List<Row> rows() {
    return rows;
  }

  public boolean condensed() {
    return rows.stream().anyMatch(row -> row.bars().isEmpty());
  }

  public int columns() {
    return Load.COLUMNS;
  }

  public List<String> labels() {
    return axis.labels();
  }

  public List<String> phases() {
    return Arrays.stream(Phase.values())
        .filter(phase -> phase != Phase.UNRECOGNIZED)
        .map(Span::name)
        .toList();
  }

  private static List<Band> bands(List<Figures> attempts) {
    Map<String, List<Figures>> byWorker = new TreeMap<>(BY_NAME);
    byWorker.putAll(attempts.stream().collect(groupingBy(Figures::worker, toList())));
    int workersInRow = Math.max(1, (byWorker.size() + MAX_ROWS - 1) / MAX_ROWS);
    List<Band> bands = new ArrayList<>();
    for (List<String> workers : Lists.partition(List.copyOf(byWorker.keySet()), workersInRow)) {
      List<Figures> own = new ArrayList<>();
      workers.forEach(worker -> own.addAll(byWorker.get(worker)));
      String others =
          workers.size() == 1 ? "" : " and " + Units.count(workers.size() - 1) + " more";
      bands.add(new Band(workers.get(0) + others, workers, own));
    }
    return bands;
  }

  /** Puts each attempt into the first lane that is free at its start. */
  private List<List<Figures>> lanes(Band band) {
    List<Figures> byStart = new ArrayList<>(band.attempts());
    byStart.sort(Comparator.comparingLong(Figures::startTime).thenComparingLong(Figures::key));
    List<List<Figures>> lanes = new ArrayList<>();
    for (Figures attempt : byStart) {
      lanes.stream()
          .filter(lane -> end(lane.get(lane.size() - 1)) <= attempt.startTime())
          .findFirst()
          .ifPresentOrElse(
              lane -> lane.add(attempt), () -> lanes.add(new ArrayList<>(List.of(attempt))));
    }
    return lanes;
  }

  private Row barRow(Band band, int lanePixels) {
    List<Bar> bars = new ArrayList<>();
    List<Mark> marks = new ArrayList<>();
    int height = lanePixels - LANE_GAP_PIXELS;
    int y = LANE_GAP_PIXELS;
    for (List<Figures> lane : lanes(band)) {
      for (Figures attempt : lane) {
        boolean killed = attempt.state() == AttemptState.ATTEMPT_KILLED;
        bars.add(new Bar(link(attempt), tip(attempt), killed, y, height, parts(attempt)));
        marks.addAll(marks(attempt, y + height / 2));
      }
      y += lanePixels;
    }
    return new Row(band.workers(), y, bars, List.of(), marks);
  }

  private List<Part> parts(Figures attempt) {
    List<Part> parts = new ArrayList<>();
    for (Span span : Span.of(attempt, now)) {
      double from = position(attempt.startTime() + span.start());
      double to = position(attempt.startTime() + span.end());
      if (to > from) {
        parts.add(new Part(Span.name(span.phase()), Svg.percent(from), Svg.percent(to - from)));
      }
    }
    return parts;
  }

  /** Visits the attempts once and in their given order, which is kindest to the memory cache. */
  private List<Row> loadRows(List<Band> bands, List<Figures> attempts) {
    List<Load> loads = new ArrayList<>();
    Map<String, Load> byWorker = new HashMap<>();
    for (Band band : bands) {
      Load load = new Load();
      loads.add(load);
      band.members().forEach(worker -> byWorker.put(worker, load));
    }
    for (Figures attempt : attempts) {
      add(attempt, Objects.requireNonNull(byWorker.get(attempt.worker())));
    }
    double top = loads.stream().mapToDouble(Load::peak).filter(peak -> peak > 0).max().orElse(1);
    List<Row> loadRows = new ArrayList<>();
    for (int row = 0; row < bands.size(); row++) {
      Load load = loads.get(row);
      List<Mark> marks =
          load.marked().stream().flatMap(one -> marks(one, MARK_PIXELS).stream()).toList();
      loadRows.add(
          new Row(bands.get(row).workers(), LOAD_PIXELS, List.of(), load.areas(top), marks));
    }
    return loadRows;
  }

  private void add(Figures attempt, Load load) {
    long launch = attempt.startTime();
    Span.forEach(
        attempt,
        now,
        (phase, start, end) -> load.add(phase, position(launch + start), position(launch + end)));
    if (attempt.failed()) {
      load.markFailure(attempt, position(end(attempt)));
    } else if (attempt.speculative()) {
      load.markSpeculation(attempt, position(launch));
    }
  }

  private List<Mark> marks(Figures attempt, int y) {
    List<Mark> marks = new ArrayList<>();
    if (attempt.speculative()) {
      marks.add(mark("speculative", attempt, attempt.startTime(), y));
    }
    if (attempt.failed()) {
      marks.add(mark("failed", attempt, end(attempt), y));
    }
    return marks;
  }

  private Mark mark(String symbol, Figures attempt, long time, int y) {
    return new Mark(symbol, link(attempt), tip(attempt), Svg.percent(position(time)), y);
  }

  private String tip(Figures attempt) {
    AttemptDetail detail = attempt.detail();
    return "%s, %sattempt %d: %s, %s"
        .formatted(
            Attempts.taskName(Attempts.id(detail)),
            attempt.speculative() ? "speculative " : "",
            Attempts.id(detail).getAttempt(),
            Attempts.stateName(detail),
            Units.duration(attempt.millis(now)));
  }

  private static String link(Figures attempt) {
    return "/attempts/" + AttemptNames.format(Attempts.id(attempt.detail()));
  }

  private long end(Figures attempt) {
    return attempt.startTime() + attempt.millis(now);
  }

  private double position(long time) {
    return axis.fraction(time - origin);
  }
}
