package dev.drover.product.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LimitsIT extends OnFaultCluster {
  @Test
  void valuesLargerThanTheSortBuffer() throws Exception {
    scenario(2, 2)
        .set("mapreduce.task.io.sort.mb", 1)
        .set(ScriptedSort.RECORDS, 3)
        .set(ScriptedSort.VALUE_BYTES, 5 << 20)
        .submit()
        .expectRightOutput();
  }

  @Test
  @Tag("slow")
  void oneHotKeyOfThreeTimesTheHeap() throws Exception {
    Scenario run =
        scenario(8, 2)
            .memoryMb(80)
            .set("mapreduce.reduce.maxattempts", 1)
            .set(ScriptedSort.ONE_KEY, true)
            .set(ScriptedSort.RECORDS, 25_000)
            .set(ScriptedSort.VALUE_BYTES, 1000)
            .submit();
    run.expectRightOutput();
    assertThat(run.job.getCounters().findCounter(TaskCounter.REDUCE_INPUT_GROUPS).getValue())
        .isEqualTo(1);
  }

  @Test
  @Tag("slow")
  void twoThousandReducers() throws Exception {
    Scenario run = scenario(2, 2000).set(ScriptedSort.RECORDS, 10_000).submit();
    run.expectRightOutput();
    assertThat(run.reached()).filteredOn(point -> point.startsWith("t")).hasSize(2000);
  }
}
