package dev.drover.jobtracker.web.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.jobtracker.view.FakeCluster;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.JobSummary;
import org.junit.jupiter.api.Test;

class TimeLeftTest {
  private final FakeCluster fake = new FakeCluster();
  private final JobSummary.Builder job = fake.job.getSummaryBuilder();

  @Test
  void followsThePaceOfTheMaps() {
    job.getMapsBuilder().setTotal(100).setProgress(0.01f);
    assertThat(after(10_100)).startsWith("Too early");

    job.getMapsBuilder().setProgress(0.25f);
    assertThat(after(10_100)).isEqualTo("About 31 s left");

    job.getReducesBuilder().setTotal(1);
    assertThat(after(10_100)).isEqualTo("About 31 s left for the maps");
  }

  @Test
  void timesTheReducersFromTheEndOfTheMaps() {
    fake.map("w1", 600_000, 1);
    job.getReducesBuilder().setTotal(2).setRunning(2).setProgress(2f / 3);

    assertThat(after(620_500)).isEqualTo("About 21 s left");
  }

  @Test
  void saysNothingOfAFinishedJob() {
    job.setState(JobState.JOB_KILLED).getMapsBuilder().setTotal(2).setProgress(0.5f);

    assertThat(after(1_000)).isEmpty();
  }

  private String after(long millis) {
    return TimeLeft.estimate(job.build(), fake.figures(), FakeCluster.START + millis);
  }
}
