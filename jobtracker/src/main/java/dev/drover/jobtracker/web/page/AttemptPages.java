package dev.drover.jobtracker.web.page;

import dev.drover.jobtracker.view.Attempts;
import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.web.access.Visit;
import dev.drover.jobtracker.web.chart.Span;
import dev.drover.protocol.http.Refusal;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.ShuffleTotals;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.naming.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A task, one of its attempts, and the threads of a running attempt. */
public final class AttemptPages {
  record Task(
      JobRow job,
      String taskId,
      String task,
      List<Fact> facts,
      List<AttemptRow> attempts,
      List<CounterTable> groups) {}

  record Attempt(
      JobRow job,
      AttemptRow attempt,
      boolean running,
      Optional<Diagnosis> diagnosis,
      List<Fact> facts,
      List<PhaseTime> phases,
      LogPanel log,
      List<CounterTable> groups) {}

  record Stack(JobRow job, AttemptRow attempt, Moment taken, String dump) {}

  record Diagnosis(String kind, String summary, List<Fact> excerpts) {}

  record Fact(String fact, String text) {}

  record PhaseTime(String phase, String duration) {}

  private AttemptPages() {}

  public static Page task(Visit visit) {
    AttemptId id = visit.task();
    JobRow job = job(visit, id);
    List<AttemptDetail> attempts =
        visit.view().attemptsOfTask(id).stream()
            .sorted(Comparator.comparingInt(attempt -> Attempts.id(attempt).getAttempt()))
            .toList();
    if (attempts.isEmpty()) {
      throw Refusal.notFound("No attempt of " + visit.subject() + " has started.");
    }
    AttemptDetail best =
        attempts.stream()
            .filter(attempt -> Figures.of(attempt).succeeded())
            .findFirst()
            .orElse(attempts.get(attempts.size() - 1));
    AttemptStatus counted = visit.view().attempt(Attempts.id(best)).orElse(best).getStatus();
    Task task =
        new Task(
            job,
            visit.subject(),
            Attempts.taskName(id),
            present(split(best)),
            AttemptRow.of(attempts, visit.now()),
            CounterTable.of(counted.getCountersList()));
    return new Page("task", task.task() + " · " + job.name(), "Jobs", !job.finished(), task);
  }

  public static Page attempt(Visit visit) {
    AttemptDetail attempt = visit.attempt();
    Figures figures = Figures.of(attempt);
    AttemptRow row = AttemptRow.of(attempt, visit.now());
    Attempt model =
        new Attempt(
            job(visit, Attempts.id(attempt)),
            row,
            figures.running(),
            attempt.getStatus().hasFailure() ? Optional.of(diagnosis(attempt)) : Optional.empty(),
            facts(attempt),
            Span.of(figures, visit.now()).stream()
                .map(span -> new PhaseTime(Span.name(span.phase()), Units.duration(span.millis())))
                .toList(),
            LogPanel.of(visit, Attempts.id(attempt)),
            CounterTable.of(attempt.getStatus().getCountersList()));
    return new Page(
        "attempt", row.task() + ", attempt " + row.number(), "Jobs", model.running(), model);
  }

  public static Page stack(Visit visit) {
    AttemptDetail attempt = visit.attempt();
    Stack stack =
        new Stack(
            job(visit, Attempts.id(attempt)),
            AttemptRow.of(attempt, visit.now()),
            new Moment(visit.now()),
            visit.view().dumpStack(Attempts.id(attempt)));
    return new Page("stack", "Stack dump", "Jobs", false, stack);
  }

  private static JobRow job(Visit visit, AttemptId id) {
    return JobRow.of(visit.job(id.getJobId()).getSummary(), visit);
  }

  private static Diagnosis diagnosis(AttemptDetail attempt) {
    Failure failure = attempt.getStatus().getFailure();
    return new Diagnosis(
        Figures.of(attempt).failed() ? "failure" : "killed",
        failure.getSummary(),
        present(
            new Fact("In the job's own code", String.join("\n", failure.getUserFramesList())),
            new Fact("Input position", failure.getInputPosition()),
            new Fact("End of standard error", failure.getStderrTail().stripTrailing()),
            new Fact("Stack trace", failure.getDetail().stripTrailing())));
  }

  private static List<Fact> facts(AttemptDetail attempt) {
    AttemptStatus status = attempt.getStatus();
    ShuffleTotals shuffle = status.getShuffle();
    return present(
        new Fact("Worker", attempt.getWorkerId()),
        new Fact("Host", attempt.getHost()),
        split(attempt),
        new Fact("Status", status.getStatusText()),
        new Fact(
            Attempts.kind(attempt) == TaskKind.MAP ? "Map output" : "Fetched",
            shuffle.getRecords() == 0
                ? ""
                : Units.count(shuffle.getRecords(), "record")
                    + ", "
                    + Units.bytes(shuffle.getBytes())),
        new Fact(
            "Hottest keys",
            status.getHotKeysList().stream()
                .map(key -> key.getKey() + ": " + Units.count(key.getRecords(), "record"))
                .collect(Collectors.joining("\n"))),
        new Fact(
            "Cannot fetch",
            status.getFetchFailuresList().stream()
                .map(failure -> "Map " + failure.getMap() + ": " + failure.getReason())
                .collect(Collectors.joining("\n"))));
  }

  private static Fact split(AttemptDetail attempt) {
    String size =
        Units.bytes(attempt.getSplitLength())
            + (attempt.getSplitUnsplittable() ? ", cannot be split" : "");
    return new Fact(
        "Split",
        attempt.getSplitDescription().isEmpty()
            ? ""
            : attempt.getSplitDescription() + " (" + size + ")");
  }

  private static List<Fact> present(Fact... facts) {
    return Stream.of(facts).filter(fact -> !fact.text().isEmpty()).toList();
  }
}
