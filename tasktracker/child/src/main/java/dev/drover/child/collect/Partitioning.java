package dev.drover.child.collect;

import dev.drover.child.record.Encoding;
import dev.drover.child.record.RecordLayout;
import dev.drover.child.record.RecordTypes;
import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** The job's partitioner, of either API. As in Hadoop, a job with one reducer never creates it. */
final class Partitioning {
  private static final Set<Class<?>> HASHED_BY_CONTENT =
      Set.of(Text.class, BytesWritable.class, IntWritable.class, LongWritable.class);

  private final int partitions;
  private final @Nullable Partitioner<Object, Object> newApi;
  private final org.apache.hadoop.mapred.@Nullable Partitioner<Object, Object> oldApi;
  private final boolean followsFromKey;
  private final Encoding.Decoder keys;
  private @Nullable Object decodedKey;

  @SuppressWarnings("unchecked")
  Partitioning(JobConf conf, JobContext context, RecordTypes types)
      throws IOException, ClassNotFoundException {
    partitions = conf.getNumReduceTasks();
    boolean useNewApi = conf.getUseNewMapper();
    Object partitioner = null;
    if (partitions > 1) {
      Class<?> type = useNewApi ? context.getPartitionerClass() : conf.getPartitionerClass();
      partitioner = ReflectionUtils.newInstance(type, conf);
    }
    newApi = useNewApi ? (Partitioner<Object, Object>) partitioner : null;
    oldApi = useNewApi ? null : (org.apache.hadoop.mapred.Partitioner<Object, Object>) partitioner;
    followsFromKey =
        partitioner == null
            || (isHashPartitioner(partitioner)
                && HASHED_BY_CONTENT.contains(types.key().writableType()));
    keys = types.key().newDecoder();
  }

  /** Returns whether the key's bytes decide the partition, with no user code involved. */
  boolean followsFromKey() {
    return followsFromKey;
  }

  int of(Object key, @Nullable Object value) throws IOException {
    int partition = 0;
    if (newApi != null) {
      partition = newApi.getPartition(key, value, partitions);
    } else if (oldApi != null) {
      partition = oldApi.getPartition(key, value, partitions);
    }
    if (partition < 0 || partition >= partitions) {
      throw new IOException(
          "Illegal partition for %s (%d): the partitioner must return 0 to %d."
              .formatted(key, partition, partitions - 1));
    }
    return partition;
  }

  /** Partitions a serialized record. Only if {@link #followsFromKey}, and one thread at a time. */
  int of(byte[] bytes, int record) throws IOException {
    if (partitions == 1) {
      return 0;
    }
    int keyOffset = RecordLayout.keyOffset(bytes, record);
    Object key = keys.read(decodedKey, bytes, keyOffset, RecordLayout.keyLength(bytes, record));
    decodedKey = key;
    return of(key, null);
  }

  private static boolean isHashPartitioner(Object partitioner) {
    return partitioner.getClass() == HashPartitioner.class
        || partitioner.getClass() == org.apache.hadoop.mapred.lib.HashPartitioner.class;
  }
}
