package dev.drover.client.provider;

import static dev.drover.bridge.configuration.Configurations.DEFAULT_SOURCE;

import dev.drover.bridge.configuration.Configurations;
import dev.drover.bridge.configuration.DroverDefaults;
import dev.drover.protocol.settings.Settings;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Adjusts a job's live configuration to Drover. */
final class ClientDefaults {
  private static final String MAX_COUNTERS = "1000";

  private ClientDefaults() {}

  static void apply(Configuration conf, boolean underLauncher) {
    // Drover's answer waits for the job's end, so Hadoop need not sleep between questions.
    conf.set(Job.COMPLETION_POLL_INTERVAL_KEY, "1", DEFAULT_SOURCE);
    conf.set(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, "1", DEFAULT_SOURCE);
    // A job that the JobTracker does not know will not turn up in a history server.
    conf.set(MRJobConfig.MR_CLIENT_JOB_MAX_RETRIES, "0", DEFAULT_SOURCE);
    // Workers have their own Hadoop, and their own cache.
    conf.unset(MRJobConfig.MAPREDUCE_APPLICATION_FRAMEWORK_PATH);
    conf.set(MRJobConfig.SHARED_CACHE_MODE, "disabled", DEFAULT_SOURCE);
    if (underLauncher) {
      // The launcher reports failed attempts itself.
      Configurations.setDefault(conf, Job.OUTPUT_FILTER, Job.TaskStatusFilter.NONE.name());
    }
    // Hadoop's 120 fails jobs late, and the engine's own counters take a third of it.
    Configurations.setDefault(conf, MRJobConfig.COUNTERS_MAX_KEY, MAX_COUNTERS);
    DroverDefaults.apply(conf);
  }

  /** A stock Hadoop client does not load drover-site.xml, whose settings for jobs still hold. */
  static void applySite(Configuration conf, Settings site) {
    for (Map.Entry<String, String> setting : site.values().entrySet()) {
      if (setting.getKey().startsWith("mapred")
          && Configurations.isDefault(conf, setting.getKey())) {
        conf.set(setting.getKey(), setting.getValue(), "drover-site.xml");
      }
    }
  }
}
