package dev.drover.jobtracker.service;

import static dev.drover.protocol.message.AttemptState.ATTEMPT_FAILED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_RUNNING;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_SUCCEEDED;
import static dev.drover.protocol.message.TaskKind.JOB_SETUP;
import static dev.drover.protocol.message.TaskKind.MAP;
import static dev.drover.protocol.message.TaskKind.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.jobtracker.store.History;
import dev.drover.jobtracker.store.SqliteJournal;
import dev.drover.jobtracker.view.AttemptSelection;
import dev.drover.jobtracker.view.Figures;
import dev.drover.jobtracker.view.JobAttempts;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttemptReaderTest {
  private static final History.Entry JOB = new History.Entry(1, "ann", "");

  @Test
  void aHugeJobIsSampledEvenlyAndKeepsItsFewFailuresAndReducers() {
    AttemptSample sample = new AttemptSample();
    for (int task = 0; task < 300_000; task++) {
      sample.add(attempt(MAP, task, task % 1000 == 1 ? ATTEMPT_FAILED : ATTEMPT_SUCCEEDED));
    }
    IntStream.range(0, 100).forEach(task -> sample.add(attempt(REDUCE, task, ATTEMPT_SUCCEEDED)));

    JobAttempts kept = sample.with(List.of(attempt(JOB_SETUP, 0, ATTEMPT_SUCCEEDED)), List.of());

    assertThat(kept.complete()).isFalse();
    assertThat(kept.list().stream().filter(Figures::failed).count()).isEqualTo(300);
    assertThat(
            kept.list().stream()
                .collect(Collectors.groupingBy(Figures::kind, Collectors.counting())))
        .containsEntry(JOB_SETUP, 1L)
        .containsEntry(REDUCE, 100L);
    Map<String, Long> byWorkerAndThird =
        kept.list().stream()
            .filter(one -> one.kind() == MAP && one.succeeded())
            .collect(
                Collectors.groupingBy(
                    one -> one.worker() + one.task() / 100_000, Collectors.counting()));
    assertThat(byWorkerAndThird.values())
        .hasSize(4 * 3)
        .allSatisfy(count -> assertThat(count).isBetween(6000L, 6500L));
  }

  @Test
  void eachAttemptIsListedOnceAndAsItLastWas() {
    AttemptSample sample = new AttemptSample();
    IntStream.range(0, 2).forEach(task -> sample.add(attempt(MAP, task, ATTEMPT_SUCCEEDED)));
    List<Figures> running =
        List.of(attempt(MAP, 1, ATTEMPT_RUNNING), attempt(MAP, 2, ATTEMPT_RUNNING));
    assertThat(sample.with(List.of(), running).list()).hasSize(3);
    sample.add(attempt(MAP, 0, AttemptState.ATTEMPT_KILLED));

    assertThat(
            sample.with(List.of(), running).list().stream()
                .collect(Collectors.toMap(Figures::task, Figures::state)))
        .isEqualTo(
            Map.of(0, AttemptState.ATTEMPT_KILLED, 1, ATTEMPT_SUCCEEDED, 2, ATTEMPT_RUNNING));
  }

  @Test
  void longStackTracesCountAgainstTheSampleToo() {
    AttemptSample sample = new AttemptSample();
    String trace = "x".repeat(1 << 20);
    for (int task = 0; task < 100; task++) {
      AttemptDetail.Builder failed = attempt(MAP, task, ATTEMPT_FAILED).detail().toBuilder();
      failed.getStatusBuilder().getFailureBuilder().setDetail(trace);
      sample.add(Figures.ofStored(failed.build().toByteArray()));
    }

    assertThat(sample.with(List.of(), List.of()).list().size()).isBetween(16, 32);
  }

  @Test
  void pagesOfASampledJobAreExact(@TempDir Path folder) {
    Path file = folder.resolve("journal.db");
    List<Figures> all = new ArrayList<>(List.of(attempt(JOB_SETUP, 0, ATTEMPT_SUCCEEDED)));
    IntStream.range(0, 11_000).forEach(task -> all.add(attempt(MAP, task, ATTEMPT_FAILED)));
    write(file, all);
    Figures live = attempt(REDUCE, 0, ATTEMPT_RUNNING);
    List<Figures> running = List.of(live, attempt(MAP, 7, ATTEMPT_RUNNING));
    all.add(live);

    try (History history = new History(file)) {
      AttemptReader reader = new AttemptReader(history);

      assertThat(reader.sample(JOB, running).complete()).isFalse();
      for (AttemptSelection selection :
          List.of(
              new AttemptSelection(one -> true, one -> 0, 10_990, 50),
              new AttemptSelection(one -> true, one -> 0, 1_000_000_000, 50),
              new AttemptSelection(
                  one -> one.worker().equals("w3"), one -> -one.startTime(), 20, 50))) {
        assertThat(reader.select(JOB, running, selection)).isEqualTo(selection.from(all));
      }
    }
  }

  /** The first attempt is the job's own. */
  private static void write(Path file, List<Figures> ended) {
    try (SqliteJournal journal = new SqliteJournal(file, new Settings(Map.of()), 0)) {
      journal.start(Throwable::printStackTrace);
      for (int i = 0; i < ended.size(); i++) {
        JobRecord.Ended.Builder end =
            JobRecord.Ended.newBuilder().setDetail(ended.get(i).detail()).setEvent(i - 1);
        journal.append(JOB.number(), JobRecord.newBuilder().setEnded(end).build());
      }
      journal.seal();
    }
  }

  private static Figures attempt(TaskKind kind, int task, AttemptState state) {
    AttemptDetail.Builder attempt =
        AttemptDetail.newBuilder().setWorkerId("w" + task % 4).setStartTime(task % 1001);
    attempt.getStatusBuilder().setState(state).getIdBuilder().setKind(kind).setTask(task);
    return Figures.of(attempt.build());
  }
}
