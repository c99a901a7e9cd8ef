package dev.drover.client.submission;

import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;

/** Spots a key class whose hash code is its address, which splits equal keys between reducers. */
final class KeyHashing {
  private static final String NEW_HASHER = HashPartitioner.class.getName();
  private static final String OLD_HASHER = "org.apache.hadoop.mapred.lib.HashPartitioner";

  private KeyHashing() {}

  static Optional<String> warning(JobConf conf) {
    String key =
        conf.getUseNewMapper() ? MRJobConfig.PARTITIONER_CLASS_ATTR : "mapred.partitioner.class";
    if (conf.getNumReduceTasks() < 2
        || !Set.of(NEW_HASHER, OLD_HASHER).contains(conf.getTrimmed(key, NEW_HASHER))) {
      return Optional.empty();
    }
    try {
      Class<?> type = conf.getMapOutputKeyClass();
      if (type.getMethod("hashCode").getDeclaringClass() == Object.class) {
        return Optional.of(
            "Warning: the key class "
                + type.getName()
                + " does not override hashCode(), so equal keys will reach different reducers."
                + " Override it, or set a partitioner.");
      }
    } catch (NoSuchMethodException | RuntimeException | LinkageError e) {
      // The class is one that only the tasks can load.
    }
    return Optional.empty();
  }
}
