package dev.drover.jobtracker.web.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.jobtracker.web.query.UsageHistory.Point;
import dev.drover.jobtracker.web.query.UsageHistory.Range;
import dev.drover.protocol.message.ClusterReport;
import org.junit.jupiter.api.Test;

class UsageHistoryTest {
  private final UsageHistory usage = new UsageHistory();

  @Test
  void averagesWithinAStep() {
    usage.add(0, using(2));
    usage.add(1_000, using(4));
    usage.add(2_000, using(9));

    assertThat(usage.points(Range.RECENT)).extracting(Point::usedCores).containsExactly(3.0, 9.0);
    assertThat(usage.points(Range.HOUR)).extracting(Point::usedCores).containsExactly(5.0);
  }

  @Test
  void forgetsWhatIsOlderThanARange() {
    for (long time = 0; time <= Range.HOUR.millis(); time += 1_000) {
      usage.add(time, using(1));
    }

    assertThat(usage.points(Range.RECENT)).hasSize(301);
  }

  @Test
  void staysInOrderWhenTheClockIsSetBack() {
    usage.add(60_000, using(1));
    usage.add(10_000, using(2));

    assertThat(usage.points(Range.RECENT)).extracting(Point::time).containsExactly(10_000L);
  }

  private static ClusterReport using(int cores) {
    return ClusterReport.newBuilder().setUsedCores(cores).build();
  }
}
