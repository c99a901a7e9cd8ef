package dev.drover.jobtracker;

import static dev.drover.protocol.message.AttemptState.ATTEMPT_FAILED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_KILLED;
import static dev.drover.protocol.message.AttemptState.ATTEMPT_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.GetClusterRequest;
import dev.drover.protocol.message.GetJobEventsRequest;
import dev.drover.protocol.message.JobRef;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListJobsRequest;
import dev.drover.protocol.message.LogRequest;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.SetPriorityRequest;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.WorkerRecord;
import dev.drover.protocol.message.WorkerReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a JobTracker finds of an earlier one's work. */
class JournalTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** What {@link #leaveWorkBehind} left in the first release of the format. Never made again. */
  private static final Path FORMAT_1 = Path.of("src/test/resources/journal-format-1");

  @TempDir Path data;

  @Test
  void aRestartKeepsThePortTheHistoryAndTheUnfinishedJob() throws Exception {
    int port = leaveWorkBehind();
    try (RunningTracker running = new RunningTracker(data)) {
      assertThat(running.tracker.port()).isEqualTo(port);
      assertWorkIsFound(running);
    }
  }

  @Test
  void aJournalOfFormatOneIsStillRead() throws Exception {
    try (Stream<Path> files = Files.walk(FORMAT_1)) {
      for (Path file : files.toList()) {
        Files.copy(file, data.resolve("jobtracker").resolve(FORMAT_1.relativize(file).toString()));
      }
    }
    try (RunningTracker running =
        new RunningTracker(data, Map.of("drover.jobtracker.history.days", "36500"))) {
      assertWorkIsFound(running);
    }
  }

  @Test
  void aWorkerOfAnotherVersionIsNotAdopted() throws Exception {
    new RunningTracker(data).close();
    WorkerRecord old =
        WorkerRecord.newBuilder()
            .setWorkerId("old")
            .setInfo(InstantWorker.INFO.toBuilder().setVersion("0.0.1"))
            .build();
    try (Connection journal = openJournal();
        PreparedStatement insert =
            journal.prepareStatement("INSERT INTO workers VALUES ('old', ?)")) {
      insert.setBytes(1, old.toByteArray());
      insert.execute();
    }

    try (RunningTracker running = new RunningTracker(data)) {
      WorkerReport worker =
          running.ann.getCluster(GetClusterRequest.getDefaultInstance()).getWorkers(0);

      assertThat(worker.getState()).isEqualTo(WorkerReport.State.LOST);
      assertThat(worker.getStateReason()).contains("ran Drover 0.0.1");
    }
  }

  @Test
  void aJournalOfAnotherFormatOrADamagedOneIsRefusedAndLeftAlone() throws Exception {
    new RunningTracker(data).close();
    try (Connection journal = openJournal();
        Statement statement = journal.createStatement()) {
      statement.execute("PRAGMA user_version = 99");
    }
    assertThatThrownBy(() -> new RunningTracker(data))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("format version 99");

    String noise = "not a database".repeat(100);
    Files.writeString(journalFile(), noise);
    assertThatThrownBy(() -> new RunningTracker(data))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("journal.db");
    assertThat(journalFile()).hasContent(noise);
  }

  @Test
  void theHistoryKeepsOnlyTheLatestJobs() throws Exception {
    try (RunningTracker running =
            new RunningTracker(data, Map.of("drover.jobtracker.history.jobs", "2"));
        InstantWorker worker = new InstantWorker(running, id -> ATTEMPT_SUCCEEDED)) {
      for (String name : List.of("a", "b", "c", "d")) {
        running.await(running.submit(running.newJob(name, 1, 1)));
      }
      await().atMost(PATIENCE).until(() -> allJobs(running).size() == 2);

      assertThat(allJobs(running)).map(JobSummary::getName).containsExactly("d", "c");
      assertThat(rows("attempts")).isEqualTo(worker.launches.size() / 2);
      assertThat(List.of(rows("reports"), rows("journal"), rows("expired")))
          .containsExactly(2, 0, 0);
    }
  }

  /** One job that succeeded, one that failed, and one with two of its three maps done. */
  int leaveWorkBehind() throws InterruptedException {
    try (RunningTracker running = new RunningTracker(data)) {
      try (InstantWorker worker =
          new InstantWorker(
              running, id -> id.getTask() == 1 ? ATTEMPT_FAILED : ATTEMPT_SUCCEEDED)) {
        running.await(running.submit(running.newJob("succeeded", 1, 1)));
        running.await(running.submit(running.newJob("failed", 2, 0)));
        assertThat(worker.launches).hasSize(9);
      }
      try (InstantWorker worker = new InstantWorker(running, InstantWorker.hangingFrom(2))) {
        String id = running.submit(running.newJob("unfinished", 3, 0));
        await()
            .atMost(PATIENCE)
            .until(() -> worker.launches.size() == 4 && running.report(id).getEventCount() == 2);
        running.ann.setPriority(
            SetPriorityRequest.newBuilder()
                .setJobId(id)
                .setPriority(Priority.PRIORITY_HIGH)
                .build());
      }
      return running.tracker.port();
    }
  }

  private static void assertWorkIsFound(RunningTracker running) throws InterruptedException {
    List<JobSummary> jobs = allJobs(running);
    assertThat(jobs).map(JobSummary::getName).containsExactly("unfinished", "failed", "succeeded");
    assertThat(jobs)
        .map(JobSummary::getState)
        .containsExactly(JobState.JOB_RUNNING, JobState.JOB_FAILED, JobState.JOB_SUCCEEDED);
    assertThat(jobs.get(0).getPriority()).isEqualTo(Priority.PRIORITY_HIGH);
    assertThat(
            running.ann.getJobConfiguration(
                JobRef.newBuilder().setJobId(jobs.get(2).getJobId()).build()))
        .isEqualTo(RunningTracker.CONFIGURATION);
    AttemptId culprit = running.report(jobs.get(1).getJobId()).getCulprit().getStatus().getId();
    assertThat(
            running
                .ann
                .readLog(
                    LogRequest.newBuilder().setAttempt(culprit).setStream(LogStream.STDERR).build())
                .getData()
                .toStringUtf8())
        .isEqualTo("last words");

    String unfinished = jobs.get(0).getJobId();
    try (InstantWorker worker = new InstantWorker(running, id -> ATTEMPT_SUCCEEDED)) {
      JobReport report = running.await(unfinished);
      assertThat(report.getSummary().getState()).isEqualTo(JobState.JOB_SUCCEEDED);
      assertThat(report.getCounters(0).getCounters(0).getValue()).isEqualTo(1 + 2 + 3);
      assertThat(worker.launches)
          .filteredOn(id -> id.getKind() == TaskKind.MAP)
          .map(AttemptId::getTask)
          .containsExactly(2);
    }
    assertThat(
            running
                .ann
                .getJobEvents(GetJobEventsRequest.newBuilder().setJobId(unfinished).build())
                .getAttemptsList())
        .map(attempt -> attempt.getStatus().getState())
        .containsExactly(ATTEMPT_SUCCEEDED, ATTEMPT_SUCCEEDED, ATTEMPT_KILLED, ATTEMPT_SUCCEEDED);
  }

  @Test
  void aMapWhoseOutputIsLostEndsASecondTimeInTheHistory() throws Exception {
    try (RunningTracker running = new RunningTracker(data)) {
      String id = running.submit(running.newJob("lossy", 2, 1));
      try (InstantWorker worker =
          new InstantWorker(
              running,
              attempt ->
                  attempt.getKind() == TaskKind.REDUCE
                      ? AttemptState.ATTEMPT_RUNNING
                      : ATTEMPT_SUCCEEDED)) {
        await()
            .atMost(PATIENCE)
            .until(() -> worker.launches.size() == 4 && running.report(id).getEventCount() == 2);
      }
      try (InstantWorker restarted = new InstantWorker(running, attempt -> ATTEMPT_SUCCEEDED)) {
        running.await(id);
        assertThat(restarted.launches).isNotEmpty();
      }
      ListAttemptsRequest firstMap =
          ListAttemptsRequest.newBuilder().setJobId(id).setKind(TaskKind.MAP).setTask(0).build();

      assertThat(running.ann.listAttempts(firstMap).getAttemptsList())
          .map(
              attempt ->
                  attempt.getStatus().getState()
                      + " "
                      + attempt.getStatus().getFailure().getSummary())
          .containsExactly("ATTEMPT_KILLED Worker elm was restarted.", "ATTEMPT_SUCCEEDED ");
    }
  }

  private static List<JobSummary> allJobs(RunningTracker running) {
    return running
        .ann
        .listJobs(ListJobsRequest.newBuilder().setIncludeFinished(true).build())
        .getJobsList();
  }

  private int rows(String table) throws SQLException {
    try (Connection journal = openJournal();
        Statement statement = journal.createStatement();
        ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table)) {
      return count.getInt(1);
    }
  }

  private Connection openJournal() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + journalFile());
  }

  private Path journalFile() {
    return data.resolve("jobtracker/journal.db");
  }
}
