package dev.drover.client.submission;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.message.TaskSpec;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Refuses the settings that Drover cannot honour and that affect results or secrecy. */
final class UnsupportedSettings {
  private static final String CONTAINER_RUNTIME = "YARN_CONTAINER_RUNTIME_TYPE";

  /** These sort as Drover's collector does. */
  private static final Set<String> STOCK_COLLECTORS =
      Set.of(
          "org.apache.hadoop.mapred.MapTask$MapOutputBuffer",
          "org.apache.hadoop.mapred.nativetask.NativeMapOutputCollectorDelegator");

  private static final Set<String> STOCK_SHUFFLE =
      Set.of("org.apache.hadoop.mapreduce.task.reduce.Shuffle");

  private UnsupportedSettings() {}

  static void check(Configuration conf) {
    if (conf.getBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false)) {
      throw refusal(
          MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA,
          "true",
          "it does not encrypt map output on disk. Put the workers' scratch folders on an"
              + " encrypted disk and set this to false");
    }
    requireStock(conf, MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, STOCK_COLLECTORS, "collector");
    requireStock(conf, MRConfig.SHUFFLE_CONSUMER_PLUGIN, STOCK_SHUFFLE, "shuffle");
  }

  static void check(TaskSpec task) {
    for (Property variable : task.getEnvironmentList()) {
      if (variable.getName().equals(CONTAINER_RUNTIME) && !variable.getValue().equals("default")) {
        throw refusal(
            CONTAINER_RUNTIME,
            variable.getValue(),
            "it runs tasks directly on the worker, not in a container image. Remove the variable");
      }
    }
  }

  private static void requireStock(Configuration conf, String key, Set<String> stock, String part) {
    for (String className : conf.getTrimmedStrings(key)) {
      if (!stock.contains(className)) {
        throw refusal(key, className, "it always uses its own " + part + ". Remove the setting");
      }
    }
  }

  private static UserException refusal(String key, String value, String reason) {
    return new UserException("Drover cannot honour %s=%s: %s.".formatted(key, value, reason));
  }
}
