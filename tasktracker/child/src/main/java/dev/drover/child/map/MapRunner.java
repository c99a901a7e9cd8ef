package dev.drover.child.map;

import dev.drover.child.collect.MapOutputCollector;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.PairWriter;
import dev.drover.child.task.TaskOutput;
import dev.drover.protocol.message.Phase;
import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Runs a map attempt, from reading its split to the closing of its output. */
public final class MapRunner {
  private MapRunner() {}

  public static void run(Attempt attempt)
      throws IOException, InterruptedException, ClassNotFoundException {
    attempt.reporter().enterPhase(Phase.PHASE_MAP);
    if (attempt.conf().getUseNewMapper()) {
      NewApiMap.run(attempt);
    } else {
      OldApiMap.run(attempt);
    }
    attempt.reporter().followProgress(() -> 1);
  }

  static Object readSplit(Attempt attempt) throws IOException, ClassNotFoundException {
    byte[] bytes = attempt.order().getSplit().getSerialized().toByteArray();
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes, bytes.length);
    Class<?> type = attempt.conf().getClassByName(Text.readString(in));
    Deserializer<?> deserializer = new SerializationFactory(attempt.conf()).getDeserializer(type);
    deserializer.open(in);
    Object split = deserializer.deserialize(null);
    attempt.reporter().tally(TaskCounter.SPLIT_RAW_BYTES).increment(in.getPosition());
    return split;
  }

  static PairWriter openOutput(Attempt attempt)
      throws IOException, InterruptedException, ClassNotFoundException {
    return attempt.conf().getNumReduceTasks() == 0
        ? new TaskOutput(attempt, TaskCounter.MAP_OUTPUT_RECORDS)
        : new MapOutputCollector(attempt);
  }
}
