package dev.drover.compatibility.differential;

import java.util.SplittableRandom;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** A job and its input, decided by a seed. Consecutive seeds go through all key types. */
record RandomJob(
    long seed,
    KeyType keyType,
    int sharedPrefix,
    Api mapper,
    Api combiner,
    Api reducer,
    boolean reversed,
    boolean groupsRanges,
    boolean ownPartitioner,
    boolean readsValues,
    int reducers,
    String codec,
    int splitsPerFile,
    boolean tinyBuffers,
    int recordsPerFile,
    int distinctKeys,
    boolean largeValues) {

  enum Api {
    NONE,
    OLD,
    NEW
  }

  private static final int FILES = 2;

  static RandomJob of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    KeyType[] keyTypes = KeyType.values();
    return new RandomJob(
        seed,
        keyTypes[Math.floorMod(seed, keyTypes.length)],
        oneOf(random, 0, 0, 6, 15, 300),
        oneOf(random, Api.OLD, Api.NEW),
        oneOf(random, Api.NONE, Api.NONE, Api.OLD, Api.NEW),
        oneOf(random, Api.OLD, Api.NEW),
        random.nextInt(4) == 0,
        random.nextInt(4) == 0,
        random.nextInt(3) == 0,
        random.nextInt(6) != 0,
        oneOf(random, 0, 1, 1, 1, 2, 2, 3, 5),
        oneOf(random, "", "", "", "Default", "Gzip", "Lz4", "Snappy", "BZip2"),
        oneOf(random, 1, 1, 2, 3),
        random.nextBoolean(),
        oneOf(random, 1, 50, 2_000, 2_000, 15_000),
        oneOf(random, 1, 12, 500, 1_000_000),
        random.nextInt(5) == 0);
  }

  String[] inputs() {
    SplittableRandom random = new SplittableRandom(~seed);
    String[] inputs = new String[FILES];
    for (int file = 0; file < FILES; file++) {
      StringBuilder text = new StringBuilder();
      int largeRecord = largeValues ? random.nextInt(recordsPerFile) : -1;
      for (int line = 0; line < recordsPerFile; line++) {
        // The large value is larger than the tiny sort buffer.
        int padding = line == largeRecord ? 1_200_000 : random.nextInt(tinyBuffers ? 300 : 10);
        text.append(random.nextInt(distinctKeys)).append(' ').append(padding).append('\n');
      }
      inputs[file] = text.toString();
    }
    return inputs;
  }

  void configure(Job job, long inputFileLength) {
    JobConf configuration = (JobConf) job.getConfiguration();
    configuration.setEnum(Records.KEY_TYPE, keyType);
    configuration.setInt(Records.SHARED_PREFIX, sharedPrefix);
    configuration.setBoolean(Records.COMBINED, combiner != Api.NONE);
    configuration.setBoolean(Records.READS_VALUES, readsValues);
    configuration.setStrings(
        "io.serializations",
        WritableSerialization.class.getName(),
        JavaSerialization.class.getName());
    job.setMapOutputKeyClass(keyType.keyClass);
    job.setMapOutputValueClass(BytesWritable.class);
    job.setNumReduceTasks(reducers);

    FileInputFormat.setMaxInputSplitSize(job, inputFileLength / splitsPerFile + 1);

    configureStages(job, configuration);
    configureOrder(job);
    configureBuffers(configuration);
  }

  private void configureStages(Job job, JobConf configuration) {
    boolean partitions = ownPartitioner && reducers > 0;
    if (mapper == Api.OLD) {
      configuration.setInputFormat(OldApi.SizedInput.class);
      configuration.setMapperClass(OldApi.Mapping.class);
      if (partitions) {
        configuration.setPartitionerClass(OldApi.Partitioning.class);
      }
    } else {
      job.setMapperClass(NewApi.Mapping.class);
      if (partitions) {
        job.setPartitionerClass(NewApi.Partitioning.class);
      }
    }
    if (combiner == Api.OLD) {
      configuration.setCombinerClass(OldApi.Combining.class);
    } else if (combiner == Api.NEW) {
      job.setCombinerClass(NewApi.Combining.class);
    }
    if (reducer == Api.OLD) {
      configuration.setReducerClass(OldApi.Reducing.class);
    } else {
      job.setReducerClass(NewApi.Reducing.class);
    }
  }

  private void configureOrder(Job job) {
    if (reversed) {
      job.setSortComparatorClass(
          keyType == KeyType.LONG
              ? LongWritable.DecreasingComparator.class
              : Comparators.Reversed.class);
    } else if (keyType == KeyType.JAVA_STRING) {
      job.setSortComparatorClass(Comparators.Natural.class);
    }
    if (groupsRanges) {
      job.setGroupingComparatorClass(Comparators.Ranges.class);
    }
  }

  private void configureBuffers(JobConf configuration) {
    if (!codec.isEmpty()) {
      configuration.setCompressMapOutput(true);
      configuration.set(
          MRJobConfig.MAP_OUTPUT_COMPRESS_CODEC,
          "org.apache.hadoop.io.compress." + codec + "Codec");
    }
    if (tinyBuffers) {
      configuration.setInt(MRJobConfig.IO_SORT_MB, 1);
      configuration.setInt(MRJobConfig.IO_SORT_FACTOR, 2);
      configuration.setLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, 1 << 20);
    }
  }

  @SafeVarargs
  private static <T> T oneOf(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
