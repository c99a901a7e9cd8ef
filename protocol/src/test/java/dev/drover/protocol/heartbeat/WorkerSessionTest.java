package dev.drover.protocol.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.HeartbeatRequest;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.WorkerInfo;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sizes, which the JobTracker's simulation does not reach. It covers the protocol's races. */
class WorkerSessionTest {
  private final WorkerSession session =
      new WorkerSession("elm", 1, WorkerInfo.getDefaultInstance());

  @Test
  void aLargeFullReportIsSpreadOverHeartbeatsAndCompleteOnlyInTheLast() {
    launch(20);
    for (int task = 0; task < 20; task++) {
      AttemptReport.Builder report = report(task, AttemptState.ATTEMPT_FAILED);
      report.getStatusBuilder().setStatusText("x".repeat(500_000));
      session.report(report.build());
    }
    session.answered(
        session.poll(),
        HeartbeatResponse.newBuilder().setTrackerEpoch(2).setReportEverything(true).build());

    List<Integer> reported = new ArrayList<>();
    HeartbeatRequest request;
    do {
      request = session.poll();
      assertThat(request.getSerializedSize()).isLessThan(4 << 20);
      request
          .getReportsList()
          .forEach(report -> reported.add(report.getStatus().getId().getTask()));
      session.answered(
          request,
          HeartbeatResponse.newBuilder()
              .setTrackerEpoch(2)
              .setSequence(request.getSequence())
              .build());
    } while (!request.getComplete());

    assertThat(reported).hasSize(20).doesNotHaveDuplicates();
    assertThat(session.isEmpty()).isTrue();
  }

  @Test
  void aHugeMessageIsCutAndHugeCountersFailTheAttempt() {
    launch(2);
    AttemptReport.Builder wordy = report(0, AttemptState.ATTEMPT_FAILED);
    wordy.getStatusBuilder().getFailureBuilder().setSummary("bad record " + "x".repeat(5_000_000));
    AttemptReport.Builder counting = report(1, AttemptState.ATTEMPT_SUCCEEDED);
    counting.getStatusBuilder().addCountersBuilder().setName("x".repeat(5_000_000));
    session.report(wordy.build());
    session.report(counting.build());
    HeartbeatRequest request = session.poll();

    assertThat(request.getSerializedSize()).isLessThan(ReportLimits.REPORT_BYTES);
    assertThat(request.getReports(0).getStatus().getFailure().getSummary())
        .startsWith("bad record");
    assertThat(request.getReports(1).getStatus().getState()).isEqualTo(AttemptState.ATTEMPT_FAILED);
    assertThat(request.getReports(1).getStatus().getFailure().getSummary()).contains("counters");
  }

  @Test
  void inALargeClusterOnlySomeProgressReportsCarryCounters() {
    launch(1);
    AttemptReport.Builder progress = report(0, AttemptState.ATTEMPT_RUNNING);
    progress.getStatusBuilder().addCountersBuilder().setName("group");
    List<Integer> groups = new ArrayList<>();
    for (int beat = 0; beat < 7; beat++) {
      session.report(progress.build());
      HeartbeatRequest request = session.poll();
      groups.add(request.getReports(0).getStatus().getCountersCount());
      session.answered(
          request,
          HeartbeatResponse.newBuilder().setTrackerEpoch(1).setBriefProgress(true).build());
    }
    assertThat(groups).containsExactly(1, 0, 0, 0, 0, 0, 1);
  }

  @Test
  void progressWaitsForAsLongAsTheJobTrackerSaysToSkipIt() {
    launch(1);
    List<Integer> reports = new ArrayList<>();
    for (boolean skip : List.of(true, true, false, false)) {
      session.report(report(0, AttemptState.ATTEMPT_RUNNING).build());
      HeartbeatRequest request = session.poll();
      reports.add(request.getReportsCount());
      session.answered(
          request, HeartbeatResponse.newBuilder().setTrackerEpoch(1).setSkipProgress(skip).build());
    }
    assertThat(reports).containsExactly(1, 0, 0, 1);
  }

  private void launch(int tasks) {
    HeartbeatResponse.Builder reply =
        HeartbeatResponse.newBuilder().setTrackerEpoch(1).setSequence(1).setFirstActionNumber(1);
    for (int task = 0; task < tasks; task++) {
      reply.addActionsBuilder().getLaunchTaskBuilder().getIdBuilder().setTask(task);
    }
    assertThat(session.answered(session.poll(), reply.build()).actions()).hasSize(tasks);
  }

  private static AttemptReport.Builder report(int task, AttemptState state) {
    AttemptReport.Builder report = AttemptReport.newBuilder();
    report.getStatusBuilder().setState(state).getIdBuilder().setTask(task);
    return report;
  }
}
