package dev.drover.client.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.client.connection.Site;
import dev.drover.client.connection.Tracker;
import dev.drover.protocol.message.Counter;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class JobMonitorTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final JobReport.Builder job = JobReport.newBuilder();

  @Test
  void drawsABarOnATerminal() throws IOException {
    job.getSummaryBuilder().getMapsBuilder().setTotal(2).setProgress(1);
    job.getSummaryBuilder().getReducesBuilder().setTotal(1);
    monitor(true).progressed(new Tracker(Site.fromEnvironment()), job.build());
    assertThat(printed.toString(UTF_8))
        .startsWith("\r")
        .contains("[############------------] map 100% reduce 0%")
        .doesNotContain("\n");
  }

  @Test
  void showsMoreCountersThanHadoopsDefaultLimit() {
    job.getSummaryBuilder().setState(JobState.JOB_SUCCEEDED);
    for (int i = 0; i < 200; i++) {
      job.addCounters(
          CounterGroup.newBuilder()
              .setName("group" + i)
              .addCounters(Counter.newBuilder().setName("counter" + i).setValue(i)));
    }
    monitor(false).ended(job.build(), true, false);
    assertThat(printed.toString(UTF_8)).contains("counter199=199");
  }

  @Test
  void aFailureKeepsTheJobTrackersAdviceAndStatesItsCauseOnce() {
    job.getSummaryBuilder().setState(JobState.JOB_FAILED);
    job.setDiagnostics("The commit did not finish: Exit code 9. Remove the output.");
    job.getCulpritBuilder().getStatusBuilder().getIdBuilder().setJobId("job_1_1");
    job.getCulpritBuilder().getStatusBuilder().getFailureBuilder().setSummary("Exit code 9");
    monitor(false).ended(job.build(), true, false);
    assertThat(printed.toString(UTF_8))
        .containsOnlyOnce("Exit code 9")
        .contains("The commit did not finish. Remove the output.");
  }

  private JobMonitor monitor(boolean terminal) {
    return new JobMonitor(new PrintStream(printed, true, UTF_8), terminal);
  }
}
