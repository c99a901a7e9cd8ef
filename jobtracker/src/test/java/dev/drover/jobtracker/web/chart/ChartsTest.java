package dev.drover.jobtracker.web.chart;

import static dev.drover.jobtracker.view.FakeCluster.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.drover.jobtracker.view.FakeCluster;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.Phase;
import net.jqwik.api.ForAll;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class ChartsTest {
  private final FakeCluster fake = new FakeCluster();

  @net.jqwik.api.Property(seed = "1", tries = 200)
  void anAxisCoversAnyDurationInFewSteps(@ForAll @LongRange(max = 1L << 40) long millis) {
    TimeAxis axis = TimeAxis.covering(millis);

    assertThat(axis.millis()).isBetween(millis, millis + axis.stepMillis());
    assertThat(axis.labels()).hasSizeBetween(2, 7);
  }

  @Test
  void attemptsShareALaneUnlessTheyOverlap() {
    fake.map("w1", 500, 1);
    fake.map("w1", 500, 1);
    fake.map("w1", 500, 1).setStartTime(START + 500).setFinishTime(START + 1000);

    assertThat(timeline().rows().get(0).bars())
        .extracting(Timeline.Bar::y)
        .containsExactly(3, 3, 21);
  }

  @Test
  void aBarIsDividedByPhaseAndMarked() {
    AttemptDetail.Builder attempt = fake.failedMap(Failure.newBuilder()).setSpeculative(true);
    attempt.getStatusBuilder().getPhasesBuilder(0).setOffsetMillis(20);
    attempt.getStatusBuilder().addPhasesBuilder().setPhase(Phase.PHASE_SORT).setOffsetMillis(70);

    Timeline.Row row = timeline().rows().get(0);

    assertThat(row.bars().get(0).parts())
        .extracting(Timeline.Part::phase, Timeline.Part::x, Timeline.Part::width)
        .containsExactly(
            tuple("launch", "0.0%", "2.0%"),
            tuple("map", "2.0%", "5.0%"),
            tuple("sort", "7.0%", "3.0%"));
    assertThat(row.marks())
        .extracting(Timeline.Mark::symbol, Timeline.Mark::x)
        .containsExactly(tuple("speculative", "0.0%"), tuple("failed", "10.0%"));
  }

  @Test
  void aLargeJobShowsItsLoad() {
    for (int task = 0; task < 1000; task++) {
      fake.map("w1", task % 2 == 0 ? 500 : 1000, 1);
    }

    assertThat(timeline().rows().get(0).areas())
        .contains(new Timeline.Area("map", "M0 100H0V0H75V50H150V100"));
  }

  @Test
  void oneLargePartitionAmongThousandsShows() {
    for (int task = 0; task < 2000; task++) {
      fake.reducer(1, task == 1234 ? 1_000_000 : 10);
    }

    assertThat(BarChart.partitions(fake.figures(), 2000).orElseThrow().bars())
        .hasSize(100)
        .filteredOn(bar -> bar.height().equals("100.0%"))
        .extracting(BarChart.Bar::link)
        .containsExactly("/attempts/attempt_1_0001_r_001234_0");
  }

  private Timeline timeline() {
    return new Timeline(fake.job.getSummary(), fake.figures(), START + 1000);
  }
}
