package dev.drover.benchmarks.load;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptReport;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.CounterGroup;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import java.util.List;

/** Reports of the size that a map reading from HDFS sends. */
final class SampleReports {
  private static final ByteString LOG_TEXT =
      ByteString.copyFromUtf8(
          "INFO The task is reading its input, and all is well.\n".repeat(1200));

  static final LogChunk LOG =
      LogChunk.newBuilder()
          .setData(LOG_TEXT)
          .setTotalSize(LOG_TEXT.size())
          .setFinished(true)
          .build();

  private static final AttemptStatus STARTED =
      AttemptStatus.newBuilder()
          .addPhases(phase(Phase.PHASE_LAUNCH, 0))
          .addPhases(phase(Phase.PHASE_MAP, 12))
          .build();

  private static final AttemptStatus UNDER_WAY =
      STARTED.toBuilder()
          .setProgress(0.5f)
          .setElapsedMillis(5000)
          .addCounters(
              group(
                  "org.apache.hadoop.mapreduce.TaskCounter",
                  List.of(
                      "MAP_INPUT_RECORDS",
                      "MAP_OUTPUT_RECORDS",
                      "MAP_OUTPUT_BYTES",
                      "MAP_OUTPUT_MATERIALIZED_BYTES",
                      "SPLIT_RAW_BYTES",
                      "COMBINE_INPUT_RECORDS",
                      "COMBINE_OUTPUT_RECORDS",
                      "SPILLED_RECORDS",
                      "GC_TIME_MILLIS",
                      "CPU_MILLISECONDS",
                      "PHYSICAL_MEMORY_BYTES",
                      "COMMITTED_HEAP_BYTES",
                      "MAP_PHYSICAL_MEMORY_BYTES_MAX")))
          .addCounters(
              group(
                  "org.apache.hadoop.mapreduce.FileSystemCounter",
                  List.of(
                      "FILE_BYTES_READ",
                      "FILE_BYTES_WRITTEN",
                      "HDFS_BYTES_READ",
                      "HDFS_BYTES_WRITTEN",
                      "HDFS_READ_OPS",
                      "HDFS_WRITE_OPS")))
          .addCounters(
              group(
                  "org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter",
                  List.of("BYTES_READ")))
          .build();

  private SampleReports() {}

  static AttemptReport started(AttemptId id) {
    return AttemptReport.newBuilder().setStatus(STARTED.toBuilder().setId(id)).build();
  }

  static AttemptReport of(AttemptId id, AttemptState state) {
    return AttemptReport.newBuilder()
        .setStatus(UNDER_WAY.toBuilder().setId(id).setState(state))
        .build();
  }

  private static PhaseStart phase(Phase phase, long offsetMillis) {
    return PhaseStart.newBuilder().setPhase(phase).setOffsetMillis(offsetMillis).build();
  }

  private static CounterGroup group(String name, List<String> counters) {
    CounterGroup.Builder group = CounterGroup.newBuilder().setName(name);
    counters.forEach(counter -> group.addCountersBuilder().setName(counter).setValue(134_217_728));
    return group.build();
  }
}
