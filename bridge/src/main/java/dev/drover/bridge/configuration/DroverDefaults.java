package dev.drover.bridge.configuration;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** The Hadoop settings to which Drover gives other defaults. */
public final class DroverDefaults {
  public static final Map<String, String> VALUES =
      Map.of(
          // A failed job leaves no visible output.
          "mapreduce.fileoutputcommitter.algorithm.version", "1",
          // Closing an HDFS file polls the NameNode, doubling the delay. Hadoop starts at 400 ms
          // and gives up after 12 s; this starts at 2 ms and gives up after 16 s.
          "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "2",
          "dfs.client.block.write.locateFollowingBlock.retries", "13",
          "io.file.buffer.size", "65536",
          "file.stream-buffer-size", "65536");

  private DroverDefaults() {}

  public static void apply(Configuration conf) {
    for (Map.Entry<String, String> entry : VALUES.entrySet()) {
      Configurations.setDefault(conf, entry.getKey(), entry.getValue());
    }
  }
}
